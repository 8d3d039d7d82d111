package model_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"example.com/nnctl/model"
)

func classified(truth, predicted []int, eighths ...float32) *model.Evaluation {
	for i := range eighths {
		eighths[i] /= 8
	}
	return &model.Evaluation{
		Rows: make([]int, len(truth)), TrueClasses: truth, Labels: make([]string, len(eighths)/len(truth)),
		Predictions: model.Predictions{Classes: predicted, Probabilities: eighths},
	}
}

// The wanted scores are those of scikit-learn 1.9, with its macro F1 and one-against-rest AUC for three classes.
func TestMetricsMatchScikitLearn(t *testing.T) {
	for name, c := range map[string]struct {
		evaluation *model.Evaluation
		want       model.Scores
	}{
		"two classes": {
			classified([]int{0, 1, 1, 0, 1, 0, 0}, []int{0, 1, 0, 0, 1, 1, 0}, 7, 1, 2, 6, 6, 2, 6, 2, 3, 5, 1, 7, 5, 3),
			model.Scores{"accuracy": 0.7142857143, "balanced_accuracy": 0.7083333333, "f1": 0.6666666667, "auc": 0.625, "log_loss": 0.7306626713},
		},
		"three classes": {
			classified([]int{0, 1, 2, 2, 1, 0, 2}, []int{0, 1, 2, 0, 2, 1, 2}, 4, 3, 1, 2, 5, 1, 1, 2, 5, 4, 2, 2, 1, 3, 4, 2, 5, 1, 1, 1, 6),
			model.Scores{"accuracy": 0.5714285714, "balanced_accuracy": 0.5555555556, "f1": 0.5555555556, "auc": 0.8388888889, "log_loss": 0.8106077838},
		},
		"numbers": {
			&model.Evaluation{Rows: make([]int, 4), TrueNumbers: []float64{3, -0.5, 2, 7}, Predictions: model.Predictions{Numbers: []float64{2.5, 0, 2, 8}}},
			model.Scores{"rmse": 0.6123724357, "mae": 0.5, "r2": 0.9486081370},
		},
	} {
		c.want["rows"], c.want["loss"] = float64(len(c.evaluation.Rows)), 0
		if diff := cmp.Diff(c.want, c.evaluation.Scores(), cmpopts.EquateApprox(0, 1e-9)); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
	}
}

func TestUnseenClassCountsAsWrong(t *testing.T) {
	m, table := train(t, smallSpec(), madeUp(200, 1)), madeUp(50, 2)
	class := table.Columns[4]
	class.Levels[0] = "new"
	e := must(m.Evaluate(t.Context(), table, 1))
	want := model.ClassScore{Label: "new", Rows: class.Counts()[0]}
	if got := e.ByClass()[3]; got != want || len(e.Rows) != 50 || e.Scores()["accuracy"] > 1-float64(want.Rows)/50 {
		t.Errorf("got %+v and %v, want %+v", got, e.Scores(), want)
	}
}
