package data_test

import (
	"encoding/json"
	"errors"
	"math"
	"slices"
	"testing"

	"example.com/nnctl/data"
)

func TestFind(t *testing.T) {
	columns := table(numbers("Año", 1), numbers("size", 1), numbers("SIZE", 1), numbers("1", 1), numbers("weight", 1))
	for given, want := range map[string]string{
		" An\u0303o ": "Año", "AÑO": "Año", "SIZE": "SIZE", "1": "1", "2": "size", "Weight": "weight",
	} {
		equal(t, must(columns.Find(given)).Name, want)
	}
	for given, want := range map[string]string{"Size": "no column", "wieght": `did you mean "weight"?`, "6": "1 to 5", "0": "1 to 5"} {
		_, err := columns.Find(given)
		refused(t, err, want)
	}
}

func TestNewTableRefuses(t *testing.T) {
	_, err := data.NewTable(numbers("a", 1), numbers("b", 1, 2))
	refused(t, err, `"b" has 2 rows`)
	_, err = data.NewTable(numbers("a", 1), numbers("a ", 1))
	refused(t, err, "two columns")
}

func TestSummaryKeepsTheDigitsOfLargeNumbers(t *testing.T) {
	c := numbers("x", 1e11+1, nan, 1e11+3)
	equal(t, c.Summary(), data.Summary{Count: 2, Mean: 1e11 + 2, Deviation: 1, Min: 1e11 + 1, Max: 1e11 + 3})
	equal(t, c.Missing(), 1)
}

func TestNamesInJSON(t *testing.T) {
	for text, want := range map[string]string{`"a"`: `"a"`, `3`: `"3"`, `["a",2]`: `["a","2"]`, `["a"]`: `"a"`} {
		var names data.Names
		must(0, json.Unmarshal([]byte(text), &names))
		equal(t, string(must(json.Marshal(names))), want)
	}
	refused(t, json.Unmarshal([]byte(`[true]`), new(data.Names)), "name or position")
}

func TestTaskIsInferred(t *testing.T) {
	for _, c := range []struct {
		about, name string
		first       float64
		counts      []int // of first, first+1, …
		want        data.Task
	}{
		{"rare positives", "y", 0, []int{980, 20}, data.Classification},
		{"XOR", "y", 0, []int{2, 2}, data.Classification},
		{"minus one and one", "y", -1, []int{9, 0, 9}, data.Classification},
		{"three species", "y", 1, []int{50, 50, 50}, data.Classification},
		{"digits", "y", 0, slices.Repeat([]int{180}, 10), data.Classification},
		{"uneven codes", "y", 1, []int{70, 76, 17, 0, 13, 9, 29}, data.Classification},
		{"a hundred codes", "y", 0, slices.Repeat([]int{20}, 100), data.Classification},
		{"named as classes", "Class_ID", 1, []int{300, 200, 100, 50, 20, 10, 5}, data.Classification},
		{"a score", "y", 3, []int{10, 53, 681, 638, 199, 18}, data.Regression},
		{"a count", "y", 0, []int{400, 300, 150, 60, 20, 5, 1, 2}, data.Regression},
		{"a long count", "y", 1, []int{1, 15, 57, 115, 259, 391, 568, 689, 634, 487, 267, 203, 126, 9}, data.Regression},
		{"ages", "y", 18, slices.Repeat([]int{20}, 50), data.Regression},
		{"a short table", "y", 1, []int{1, 1, 1, 2, 1}, data.Regression},
		{"fractions", "y", 0.5, []int{10, 10, 10}, data.Regression},
	} {
		var y []float64
		for i, count := range c.counts {
			y = append(y, slices.Repeat([]float64{c.first + float64(i)}, count)...)
		}
		p := problem(data.Spec{}, noise("x", len(y), seeded(1)), numbers(c.name, y...))
		if p.Spec.Task != c.want {
			t.Errorf("%s: %q", c.about, p.Notes)
		}
		noted(t, p.Notes, "the task is "+string(p.Spec.Task), true)
	}
}

func TestClassesAreOrderedAndKeepTheirSpelling(t *testing.T) {
	x, spec := numbers("x", 1, 2, 3, 4), data.Spec{Task: data.Classification}
	spelt := numbers("y", 10, 2, nan, -1)
	spelt.Spellings = map[float64]string{2: "2.0"}
	p := problem(spec, x, spelt)
	equal(t, p.Classes, []string{"-1", "2.0", "10"})
	equal(t, p.Rows, []int{0, 1, 3})
	equal(t, []int{p.Class(0), p.Class(1), p.Class(3)}, []int{2, 1, 0})
	noted(t, p.Notes, "1 row with no target", true)
	equal(t, problem(spec, x, labels("y", "10|2|b| 2.0")).Classes, []string{"10", "2", "b"})
}

func uses(p *data.Problem) []data.Use {
	return generate(len(p.Schema), func(i int) data.Use { return p.Schema[i].Use })
}

func TestColumnsAreLeftOutUnlessExact(t *testing.T) {
	columns := table(
		ofKind(data.Identifier, numbers("id", 1, 2, 3)), ofKind(data.Text, labels("name", "a|b|c")),
		numbers("same", 7, 7, 7), numbers("none", nan, nan, nan), numbers("x", 1, nan, 3),
		labels("y", "a|b|a"), numbers("note", 1, 2, 3))
	spec := data.Spec{Ignore: data.Names{"7"}, Bins: 4}
	p := must(data.NewProblem(columns, spec, false))
	equal(t, uses(p), []data.Use{"unused", "unused", "unused", "unused", "input", "target", "unused"})
	equal(t, slices.Concat(p.Spec.Target, p.Spec.Ignore), data.Names{"y", "note"})
	for _, note := range []string{`identifiers: "id"`, `free text: "name"`, `constant: "same"`, `empty: "none"`, `last column, "y"`} {
		noted(t, p.Notes, note, true)
	}
	equal(t, fit(must(data.NewProblem(columns, spec, true))).InputNames(), []string{"id", "same", "none", "x"})
	equal(t, columns.Columns[0].Kind, data.Identifier)
}

func TestOneRowMakesAProblem(t *testing.T) {
	for task, want := range map[data.Task][]string{"": nil, data.Classification: {"0", "1"}} {
		p := problem(data.Spec{Task: task, Scale: data.Unscaled}, numbers("x", 0.5), numbers("y", 1))
		e := must(data.FitInputs(p, must(p.Split(data.Split{Train: 1}, 1)).Train))
		must(0, e.FitTargets(p, p.Rows, data.Output{Width: 1, High: 1}))
		target := make([]float32, 1)
		e.EncodeTargets(target, &p.Truth, p.Rows)
		equal(t, p.Classes, want)
		equal(t, slices.Concat(inputs(e, p.Table), target), []float32{0.5, 1})
	}
}

func TestProblemsAreRefused(t *testing.T) {
	x, y := numbers("x", 1, 2, 3), labels("y", "a|b|a")
	faulty := numbers("x", 1, 2, 3)
	faulty.Fault = errors.New("a stray word")
	many := 2 * (data.MaxClasses + 1)
	type columns = []*data.Column
	for want, c := range map[string]struct {
		spec    data.Spec
		columns columns
	}{
		"no rows":                   {data.Spec{}, columns{numbers("x")}},
		"at least one other":        {data.Spec{}, columns{y}},
		"no column to learn from":   {data.Spec{}, columns{numbers("x", 1, 1, 1), y}},
		"a single class":            {data.Spec{}, columns{x, numbers("y", -1, -1, nan)}},
		"nothing to learn":          {data.Spec{}, columns{x, numbers("y", .5, .5, .5)}},
		"no row to learn from":      {data.Spec{}, columns{x, numbers("y", nan, nan, nan)}},
		"too many for classes":      {data.Spec{}, columns{noise("x", many, seeded(1)), numbered("y", many, func(row int) int { return row / 2 })}},
		"a stray word":              {data.Spec{}, columns{faulty, y}},
		"holds dates":               {data.Spec{}, columns{x, ofKind(data.Date, numbers("y", 1, 2, 3))}},
		`row 2, column "x": the va`: {data.Spec{}, columns{numbers("x", 1, math.Inf(1), 3), y}},
		`"a" is not a number`:       {data.Spec{Task: data.Regression}, columns{x, y}},
		"takes one target":          {data.Spec{Task: data.Classification, Target: data.Names{"y", "z"}}, columns{x, y, labels("z", "a|b|b")}},
		"is the target already":     {data.Spec{Target: data.Names{"y"}, Ignore: data.Names{"2"}}, columns{x, y}},
		"data.target: the table":    {data.Spec{Target: data.Names{"z"}}, columns{x, y}},
		"a weight must be":          {data.Spec{Weight: "w"}, columns{x, y, numbers("w", 1, -1, 1)}},
		"data.scale":                {data.Spec{Scale: "log"}, columns{x, y}},
	} {
		_, err := data.NewProblem(table(c.columns...), c.spec, false)
		refused(t, err, want)
	}
	if _, err := data.NewProblem(table(faulty, numbers("z", 1, 2, 3), y), data.Spec{Ignore: data.Names{"x"}}, false); err != nil {
		t.Errorf("a fault in an ignored column: %v", err)
	}
}

func TestSlipsArePointedOutAndKeptApart(t *testing.T) {
	p := problem(data.Spec{}, labels("grade", "A|A-|A+|<5|>5|-5"), labels("y", "Yes|yes|no|yes.|no|Yes"))
	equal(t, p.Classes, []string{"Yes", "no", "yes", "yes."})
	noted(t, p.Notes, `"Yes" (rows 1, 6) and "yes" (row 2) and "yes." (row 4) look alike`, true)
	noted(t, p.Notes, `"grade"`, false)
}

func TestGiveawayIsPointedOut(t *testing.T) {
	const rows = 5000
	random := seeded(1)
	x, z := noise("x", rows, random), noise("z", rows, random)
	slices.Sort(x.Numbers) // a file in the target's order must not make every column look telling
	sign := func(row int) int { return int(math.Copysign(1, x.Numbers[row])) }
	coarse := numbered("coarse", rows, func(int) int { return random.IntN(2) })
	blurred := numbers("blurred", generate(rows, func(row int) float64 { return x.Numbers[row] + z.Numbers[row]/2 })...)
	for _, target := range []*data.Column{numbered("y", rows, sign), numbers("y", x.Numbers...)} {
		noted(t, problem(data.Spec{}, z, coarse, blurred, target).Notes, "gives away", false)
		noted(t, problem(data.Spec{}, z, coarse, x, target).Notes, `gives away the target "y": "x";`, true)
	}
	noted(t, problem(data.Spec{}, z, numbered("after", rows, sign), numbered("y", rows, sign)).Notes, `"y": "after";`, true)
}

func TestAddedRowsInfluenceNothing(t *testing.T) {
	own := table(numbers("x", 1, 3, 5), labels("c", "a|b|a"), labels("skip", "p|q|r"), numbers("w", 1, 2, 1), numbers("y", 0, 1, 0))
	p := must(data.NewProblem(own, data.Spec{Ignore: data.Names{"skip"}, Weight: "w"}, false))
	before := must(json.Marshal(fit(p)))
	rows := must(p.Add(table(labels("y", "1.0|NA|2"), labels("C", "B|a|new"), numbers("x", 3, 0, 1e6))))
	equal(t, rows, []int{3, 5})
	equal(t, string(must(json.Marshal(fit(p)))), string(before))
	equal(t, []any{p.Class(3), p.Class(5), p.Weight(1), p.Weight(5), own.Len()}, []any{1, -1, 2.0, 1.0, 3})
	noted(t, p.Notes, `a class that the model does not know ("2")`, true)
	all := inputs(fit(p), p.Table)
	equal(t, all[3*3:4*3], all[1*3:2*3])
}
