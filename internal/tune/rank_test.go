package tune

import (
	"math"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/nnctl/data"
	"example.com/nnctl/model"
)

// scored returns a finished study with these accuracies for each candidate. NaN is a failure.
func scored(accuracies ...[]float64) *Study {
	s := &Study{Plan: Plan{Repeats: len(accuracies[0])}, Metric: model.Metrics(data.Classification)[1]}
	for i, repeats := range accuracies {
		s.candidates = append(s.candidates, candidate{})
		for _, accuracy := range repeats {
			t := &trial{Validation: model.Scores{"rows": 250, "accuracy": accuracy, "log_loss": 1 / float64(i+1)}, TrainRows: 1000}
			if math.IsNaN(accuracy) {
				t = &trial{Failure: "it diverged"}
			}
			s.trials = append(s.trials, t)
		}
	}
	return s
}

func TestRanking(t *testing.T) {
	failed := math.NaN()
	ranked, err := scored(
		[]float64{failed, failed, failed},
		[]float64{1, failed, 1},
		[]float64{0.7, 0.9, 0.8},
		[]float64{0.8, 0.2, 0.5},  // far behind, though too unsteady for the test to tell
		[]float64{0.7, 0.8, 0.9},  // ties, and has the lower log loss
		[]float64{0.75, 0.7, 0.9}, // sometimes ahead
		[]float64{0.6, 0.7, 0.8},  // near, but behind in every repeat
	).Rank()
	if err != nil {
		t.Fatal(err)
	}
	type row struct {
		Index, Failed int
		WithinNoise   bool
	}
	var got []row
	for _, c := range ranked {
		got = append(got, row{c.index, c.Failed, c.WithinNoise})
	}
	want := []row{{4, 0, false}, {2, 0, true}, {5, 0, true}, {6, 0, false}, {3, 0, false}, {1, 1, false}, {0, 3, false}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if w := ranked[0]; math.Abs(w.Mean-0.8) > 1e-12 || math.Abs(*w.SD-0.1) > 1e-12 || w.BestRepeat != 3 {
		t.Errorf("the winner has %+v", w.Summary)
	}
	if steady, unsteady := ranked[3], ranked[4]; !steady.Beaten() || unsteady.Beaten() {
		t.Errorf("the steady loser has p = %g, and the unsteady one %g", *steady.P, *unsteady.P)
	}
	_, err = scored([]float64{failed}, []float64{failed}).Rank()
	wantError(t, err, "every trial failed, the first because it diverged")
}

// Student's t has closed forms for one and two degrees of freedom.
func TestPairedTest(t *testing.T) {
	corrected := 2 / math.Sqrt(1.0/3+0.25)
	for name, c := range map[string]struct{ got, want float64 }{
		"two pairs":       {pairedTest([]float64{1, 3}, 0, 0), 1 - 2/math.Pi*math.Atan(2)},
		"corrected":       {pairedTest([]float64{-1, -2, -3}, 0.25, 0), 1 - corrected/math.Sqrt(2+corrected*corrected)},
		"gaps that agree": {pairedTest([]float64{1, 1}, 0.5, 1), 0.5},
		"no gap":          {pairedTest([]float64{0, 0}, 0.5, 0), 1},
	} {
		if !(math.Abs(c.got-c.want) < 1e-9) {
			t.Errorf("%s: p is %g, want %g", name, c.got, c.want)
		}
	}
}
