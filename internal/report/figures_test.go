package report

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"gonum.org/v1/plot"
	"pgregory.net/rapid"

	"example.com/nnctl/data"
	"example.com/nnctl/model"
)

// binary evaluates rows of two classes, given the probabilities of the second.
func binary(classes []int, probabilities []float32) *model.Evaluation {
	e := &model.Evaluation{TrueClasses: classes, Rows: make([]int, len(classes)), Labels: []string{"no", "yes"}}
	for _, p := range probabilities {
		e.Probabilities, e.Classes = append(e.Probabilities, 1-p, p), append(e.Classes, int(p+0.5))
	}
	return e
}

func TestROCByHand(t *testing.T) {
	got := roc(binary([]int{0, 0, 1, 1, 0, 1}, []float32{0.1, 0.4, 0.35, 0.8, 0.6, 0.6}), 2, 1)
	want := []point{{}, {Y: 1. / 3}, {X: 1. / 3, Y: 2. / 3}, {X: 2. / 3, Y: 2. / 3}, {X: 2. / 3, Y: 1}, {X: 1, Y: 1}}
	if diff := cmp.Diff(want, got, cmpopts.EquateApprox(0, 1e-12)); diff != "" {
		t.Error(diff)
	}
}

func TestROCEnclosesTheAUC(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n, levels := rapid.IntRange(2, 1200).Draw(t, "rows"), rapid.IntRange(1, 5000).Draw(t, "levels")
		classes, probabilities := make([]int, n), make([]float32, n)
		for i := range n {
			classes[i], probabilities[i] = i%2, float32((i*i*7919)%levels+i%2*levels/3)/float32(2*levels)
		}
		e, area := binary(classes, probabilities), 0.0
		curve := roc(e, 2, 1)
		for i, at := range curve[1:] {
			area += (at.X - curve[i].X) * (at.Y + curve[i].Y) / 2
		}
		if math.Abs(area-e.ClassAUC(1)) > 1e-3 || len(curve) > 1002 {
			t.Fatalf("%d points enclose %v, and the AUC is %v", len(curve), area, e.ClassAUC(1))
		}
	})
}

func TestCalibrationByHand(t *testing.T) {
	got := calibration(binary([]int{0, 1, 1, 1, 0}, []float32{0.125, 0.1875, 1, 0.9375, 0.9375}), 2)
	if diff := cmp.Diff([]bin{{2, 1, 0.3125}, {3, 2, 2.875}}, got, cmp.AllowUnexported(bin{})); diff != "" {
		t.Error(diff)
	}
	// The roots of (0.8 − p)² = 1.96² p (1 − p) / 10.
	if low, high := (bin{rows: 10, hits: 8}).interval(); math.Abs(low-0.4902) > 1e-4 || math.Abs(high-0.9433) > 1e-4 {
		t.Errorf("8 of 10 has the interval %v to %v", low, high)
	}
}

// fixed is a spec whose one dense layer keeps the given weights.
func fixed(weights, bias, last string) string {
	return `"data": {"scale": "none"}, "layers": [{"type": "dense", "units": 1, "weights": [` + weights + `], "biases": [` + bias + `]}` + last + `],
		"optimizer": {"type": "sgd", "learning_rate": 1e-12}, "training": {"max_epochs": 1}`
}

// Shuffling x in an exact y = w·x + … makes errors of w·(x − x′), whose RMSE is w·√(1/6) for x uniform from 0 to 1.
func TestImportanceOfALinearModel(t *testing.T) {
	table := read(t, "small,large,idle,y", madeUp(10000, 1, func(a, b float64) string { return fmt.Sprintf("%f,%f,%f,%f", a, b, a*b, a+3*b) }))
	r := scored(t, train(t, fixed("[1, 3, 0]", "0", ""), table), table)
	got := must(r.importances(t.Context(), r.shown.rows, 5))
	want := []importance{{column: "large", harm: 3 / math.Sqrt(6)}, {column: "small", harm: 1 / math.Sqrt(6)}, {column: "idle"}}
	if diff := cmp.Diff(want, got, cmp.AllowUnexported(importance{}), cmpopts.EquateApprox(0, 0.04)); diff != "" {
		t.Error(diff)
	}
}

func TestImportanceFindsAFewColumnsAmongMany(t *testing.T) {
	const width = 3 * mostRankedColumns
	random, weights, y := rand.New(rand.NewPCG(1, 1)), slices.Repeat([]string{"0"}, width), make([]float64, 100)
	var columns []*data.Column
	for i := range width {
		weight, x := map[int]float64{0: 1, 700: 3, width - 1: 9}[i], make([]float64, len(y))
		for row := range x {
			x[row] = random.Float64()
			y[row] += weight * x[row]
		}
		weights[i], columns = fmt.Sprint(weight), append(columns, data.NumericColumn(fmt.Sprint("x", i), x))
	}
	table := must(data.NewTable(append(columns, data.NumericColumn("y", y))...))
	r := scored(t, train(t, fixed("["+strings.Join(weights, ",")+"]", "0", ""), table), table)
	got := must(r.importances(t.Context(), r.shown.rows, 1))
	if len(got) > mostRankedColumns || got[0].column != "x1499" || got[1].column != "x700" || got[2].column != "x0" {
		t.Errorf("%d columns are ranked, the first being %v", len(got), got[:3])
	}
}

func TestBoundaryOfALinearModel(t *testing.T) {
	table := read(t, "a,b,y", madeUp(200, 1, twoClasses))
	m := train(t, fixed("[4, 8]", "-5", `, {"type": "sigmoid"}`), table)
	p := must(newPlane(table, "a", "b"))
	border := slices.Concat(classRegions(m.Encoding.Classes, must(m.PredictTable(t.Context(), p.grid(), 1)), nil).borders(p)...)
	if len(border) < gridSide {
		t.Fatalf("the border has %d points", len(border))
	}
	for _, at := range border {
		if sum := 4*at.X + 8*at.Y - 5; math.Abs(sum) > 1e-3 {
			t.Fatalf("%v is on the border, but its sum is %v", at, sum)
		}
	}
}

func TestDiagramJoinsEachWeightToItsUnits(t *testing.T) {
	table := read(t, "a,b,y", madeUp(20, 1, func(a, b float64) string { return fmt.Sprintf("%f,%f,%f", a, b, a-b) }))
	m := train(t, `"layers": [{"type": "dropout", "rate": 0.1}, {"type": "dense", "units": 2, "weights": [[1, 2], [-3, 4]]}, {"type": "dense", "units": 1, "weights": [[5, 6]]}],
		"optimizer": {"type": "sgd", "learning_rate": 1e-12}, "training": {"max_epochs": 1}`, table)
	var got []string
	for _, e := range scored(t, m, table).network().Figures[0].Diagram.Edges {
		got = append(got, e.Tip)
	}
	want := []string{"a → unit 1: 1.000", "b → unit 1: 2.000", "a → unit 2: -3.000", "b → unit 2: 4.000", "unit 1 → y: 5.000", "unit 2 → y: 6.000"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestThinKeepsSpikesAndEnds(t *testing.T) {
	line := make([]point, 100_000)
	for i := range line {
		line[i] = point{X: float64(i), Y: math.Sin(float64(i))}
	}
	line[777].Y, line[54_321].Y = 9, -9
	kept := thin(line, 150)
	for _, i := range []int{0, 777, 54_321, 99_999} {
		if !slices.Contains(kept, line[i]) || len(kept) > 302 {
			t.Errorf("point %d is lost, or %d are too many", i, len(kept))
		}
	}
}

func TestTicksAreDistinctAndInRange(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		low := rapid.Float64Range(-1, 1).Draw(t, "low") * math.Pow10(rapid.IntRange(-20, 20).Draw(t, "size"))
		axis := plot.Axis{Min: low, Max: low + rapid.Float64Range(0, 1).Draw(t, "reach")*math.Pow10(rapid.IntRange(-20, 20).Draw(t, "scale"))}
		widen(&axis)
		ticks := roundTicks(axis.Min, axis.Max)
		for i, tick := range ticks {
			if slack := (axis.Max - axis.Min) / 100; tick.Value < axis.Min-slack || tick.Value > axis.Max || i > 0 && tick.Label == ticks[i-1].Label {
				t.Fatalf("from %v to %v: %v", axis.Min, axis.Max, ticks)
			}
		}
		if len(ticks) == 0 {
			t.Fatalf("no ticks from %v to %v", axis.Min, axis.Max)
		}
	})
}
