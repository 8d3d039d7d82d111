package data_test

import (
	"encoding/json"
	"math"
	"slices"
	"testing"
	"time"

	"example.com/nnctl/data"
)

var recipe = data.Spec{Scale: data.Robust, Clip: 3, Bins: 16}

func TestScalings(t *testing.T) {
	// From scikit-learn's StandardScaler, MinMaxScaler and RobustScaler.
	for scale, want := range map[data.Scaling][]float32{
		data.Standard: {-0.97332853, -0.64888568, 0, 1.62221421},
		data.MinMax:   {0, 0.125, 0.375, 1},
		data.Robust:   {-0.57142857, -0.28571429, 0.28571429, 1.71428571},
	} {
		for _, shift := range []float64{0, 1e11} {
			p := problem(data.Spec{Scale: scale}, numbers("x", shift+1, shift+2, shift+4, shift+9), labels("y", "a|b|a|b"))
			near(t, inputs(fit(p), p.Table), want)
		}
	}
	p := problem(data.Spec{Scale: data.Unscaled, Clip: 3, Bins: 2}, numbers("x", 1, nan, 200), labels("y", "a|b|a"))
	equal(t, inputs(fit(p), p.Table), []float32{1, 100.5, 200})
}

func TestRecipeFollowsItsFormulas(t *testing.T) {
	e := fit(problem(data.Spec{Scale: data.Robust, Clip: 3, Bins: 2}, numbers("x", 0, 1, 2, 4, 10, nan), labels("y", "a|b|a|b|a|b")))
	equal(t, e.InputNames(), []string{"x", "x missing", "x rank"})
	equal(t, e.Ranks(), []int{2})
	// The median is 2, the quartiles 1 and 4, and the edges 0, 4 and 10.
	near(t, inputs(e, table(numbers("x", 11, nan, 1, -1e300))), []float32{
		3 / math.Sqrt2, 0, 1.2,
		0, 1, -0.5,
		float32(-3 / math.Sqrt(82)), 0, -0.75,
		-3, 0, -2,
	})
	sparse := fit(problem(data.Spec{Scale: data.Robust}, numbers("x", 0, 0, 0, 0, 8), labels("y", "a|b|a|b|a")))
	equal(t, sparse.Features[0].Number.Scale, data.Scale{Factor: 0.25})
}

func TestACommonValueLeavesTheBinsToTheOthers(t *testing.T) {
	x, y := make([]float64, 4000), make([]float64, 4000)
	for i := range 400 {
		x[i], y[i] = float64(i+1), 0.5
	}
	edges := fit(problem(recipe, numbers("x", x...), numbers("y", y...))).Features[0].Number.Edges
	equal(t, len(edges), 17)
	for i := 1; i < len(edges); i++ {
		if width := edges[i] - edges[i-1]; width < 12 || width > 28 {
			t.Errorf("bin %d of %v is far from even", i, edges)
		}
	}
}

func TestOnlyTrainingRowsAreFitted(t *testing.T) {
	encode := func(x, still float64, label string, y float64) string {
		p := problem(recipe, numbers("x", 1, 2, 4, x), numbers("still", 1, 1, 1, still), labels("c", "a|b|a|"+label), numbers("y", .1, .2, .3, y))
		e := must(data.FitInputs(p, everyRow(3)))
		must(0, e.FitTargets(p, everyRow(3), unbounded))
		return string(must(json.Marshal(e)))
	}
	equal(t, encode(nan, 2, "new", 1e6), encode(3, 1e9, "a", 0))
}

func TestWeightOfTwoIsARepeatedRow(t *testing.T) {
	weighted := problem(data.Spec{Weight: "w"}, numbers("x", 1, 5, 6, 50), numbers("y", .5, 2, 9, 1), numbers("w", 2, 1, 1, 0))
	repeated := fit(problem(data.Spec{}, numbers("x", 1, 1, 5, 6), numbers("y", .5, .5, 2, 9)))
	near(t, fit(weighted).Features[0].Number.Scale, repeated.Features[0].Number.Scale)
	near(t, fit(weighted).TargetScales, repeated.TargetScales)
	noted(t, weighted.Notes, "1 row with a weight of 0", true)
}

func TestCategoriesAndBooleans(t *testing.T) {
	e := fit(problem(data.Spec{}, labels("port", "S|C|S|"), ofKind(data.Boolean, labels("paid", "yes|no|Yes|yes")), labels("y", "a|b|a|b")))
	equal(t, e.InputNames(), []string{"port=C", "port=S", "port missing", "paid=true"})
	equal(t, e.Features[1].Category.Spellings, []string{"Yes", "no", "yes"})
	later := table(labels("PAID", "FALSE|TRUE||0"), numbers("extra", 1, 2, 3, 4), labels("port", " s|Q|?|C"))
	equal(t, inputs(e, later), []float32{0, 1, 0, 0, 0, 0, 0, 1, 0, 0, 1, 1, 1, 0, 0, 0})

	var sum data.Tally
	sum.Add(must(e.Bind(later)).Tally...)
	sum.Add(must(e.Bind(later)).Tally...)
	equal(t, sum, data.Tally{
		{Column: "port", Cause: data.UnseenCategory, Rows: 2, Examples: []string{"Q"}},
		{Column: "paid", Cause: data.MissingInput, Rows: 2},
	})
	noted(t, sum.Notes(), `column "port": 2 rows with a category that the model does not know ("Q")`, true)
}

func TestLetterCaseMatchesOnlyWhereOneFits(t *testing.T) {
	e := fit(problem(data.Spec{}, labels("unit", "mW|MW"), numbers("a", 1, 2), numbers("A", 1, 2), labels("y", "a|b")))
	equal(t, inputs(e, table(labels("Unit", "mW|mw"), numbers("A", 1, 1), numbers("a", 2, 2))), []float32{0, 1, 1, -1, 0, 0, 1, -1})
	_, err := e.Bind(table(labels("unit", "mW"), numbers("a", 1)))
	refused(t, err, `lacks the model's input column "A"`)
	_, err = e.Bind(table(labels("units", "mW"), numbers("a", 1), numbers("A", 1)))
	refused(t, err, `did you mean "units"?`)
}

func TestThousandsOfLabelsStayNarrowAndUseful(t *testing.T) {
	const rows, levels = 30000, 3000
	random := seeded(1)
	shifts, y := noise("", levels, random).Numbers, noise("y", rows, random)
	for row := range rows {
		y.Numbers[row] += shifts[row%levels]
	}
	p := problem(data.Spec{}, numbered("telling", rows, func(row int) int { return row % levels }),
		numbered("idle", rows, func(int) int { return random.IntN(levels) }), y)
	e := fit(p)
	if e.Width() > 2*(129+1) {
		t.Errorf("%d inputs", e.Width())
	}
	var squares float64
	for level, row := range slices.Collect(slices.Chunk(inputs(e, p.Table), e.Width()))[:levels] {
		squares += math.Pow(float64(row[129])-shifts[level], 2)
	}
	if squares/levels > 0.12 { // ten rows a level leave 1/11
		t.Errorf("the effects miss the true shifts by a mean square of %v", squares/levels)
	}
}

func TestDatesHaveATrendAndTheSeasonsThatTheyCover(t *testing.T) {
	start := time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC)
	encode := func(rows int, step time.Duration) (*data.Encoding, [][]float32) {
		dates := data.DateColumn("d", generate(rows, func(row int) time.Time { return start.Add(time.Duration(row) * step) }))
		p := problem(data.Spec{}, dates, noise("y", rows, seeded(1)))
		e := fit(p)
		return e, slices.Collect(slices.Chunk(inputs(e, p.Table), e.Width()))
	}
	const day = 24 * time.Hour
	for step, waves := range map[time.Duration]int{time.Minute: 0, time.Hour: 6, day: 5, 7 * day: 2} {
		e, _ := encode(500, step)
		equal(t, len(e.Features[0].Number.Periods), waves)
	}
	e, rows := encode(800, day)
	equal(t, e.InputNames()[5], "d sin 7 d")
	near(t, rows[3][5:], rows[3+70][5:])
	near(t, rows[1][5:7], []float32{0, 1}) // a Thursday, as was 1 January 1970
	near(t, rows[0][0], -rows[799][0])
}

func TestNumbersThatOverflowAreRefused(t *testing.T) {
	y := labels("y", "a|b")
	e := fit(problem(data.Spec{}, numbers("x", 1, 2), y))
	for want, x := range map[string]float64{"1e+39 is too large": 1e39, "the value is infinite": math.Inf(-1)} {
		_, err := e.Bind(table(numbers("x", 0, x)))
		refused(t, err, `row 2, column "x": `+want)
		refused(t, e.Row(make([]float32, 1), map[string]any{"x": x}), want)
	}
	_, err := data.FitInputs(problem(data.Spec{}, numbers("x", nan, 1, 1e300), labels("y", "a|b|a")), everyRow(3))
	refused(t, err, `row 3, column "x": 1e+300 is too large`)
}

func TestClassTargets(t *testing.T) {
	p := problem(data.Spec{}, numbers("x", 1, 2), ofKind(data.Boolean, labels("y", "yes|no")))
	e := fit(p)
	truth := must(e.Truth(table(labels("y", "TRUE|maybe||No"))))
	equal(t, truth.Rows, []int{0, 1, 3})
	equal(t, []any{truth.Class(1), truth.Label(1), len(truth.Tally)}, []any{-1, "maybe", 2})
	for width, want := range map[int][]float32{1: {1, 0, 0}, 2: {0, 1, 0, 0, 1, 0}} {
		must(0, e.FitTargets(p, p.Rows, data.Output{Width: width, High: 1}))
		got := slices.Repeat([]float32{9}, len(want))
		e.EncodeTargets(got, truth, truth.Rows)
		equal(t, got, want)
	}
	refused(t, e.FitTargets(p, p.Rows, data.Output{Width: 3, High: 1}), "give it 1 or 2 units")
}

func TestNumericTargetsFitTheLastLayer(t *testing.T) {
	columns := []*data.Column{numbers("x", 1, 2), numbers("y", 1e9+0.5, 1e9+4.5)}
	p := problem(data.Spec{}, columns...)
	e := fit(p)
	for out, want := range map[data.Output][]float32{
		unbounded:                     {-1, 1},
		{Width: 1, High: 1}:           {0.1, 0.9},
		{Width: 1, Low: -1, High: 1}:  {-0.8, 0.8},
		{Width: 1, High: math.Inf(1)}: {0.1, 2.1},
	} {
		must(0, e.FitTargets(p, p.Rows, out))
		got := make([]float32, 2)
		e.EncodeTargets(got, &p.Truth, p.Rows)
		near(t, got, want)
		near(t, e.Decode(0, got[1]), 1e9+4.5)
	}
	refused(t, e.FitTargets(p, p.Rows, data.Output{Width: 2}), "2 units for 1 numeric target")
	p = problem(data.Spec{Scale: data.Unscaled}, columns...)
	refused(t, fit(p).FitTargets(p, p.Rows, data.Output{Width: 1, High: 1}), "cannot reach 1000000000.5")
}

func TestSeveralTargetsKeepTheSpecsOrder(t *testing.T) {
	p := problem(data.Spec{Target: data.Names{"b", "a"}, Scale: data.Unscaled}, numbers("a", 1, 2, 3), numbers("x", 1, 2, 3), numbers("b", 4, nan, 6))
	e, got := fit(p), make([]float32, 4)
	truth := must(e.Truth(p.Table))
	e.EncodeTargets(got, truth, truth.Rows)
	equal(t, got, []float32{4, 1, 6, 3})
}
