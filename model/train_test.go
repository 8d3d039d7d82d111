package model_test

import (
	"bytes"
	"context"
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"example.com/nnctl/data"
	"example.com/nnctl/model"
)

func TestBestEpochIsWhatIsSaved(t *testing.T) {
	table, validation := madeUp(60, 1), madeUp(80, 2)
	for reason, rule := range map[model.StopReason]string{
		model.Patience:       `{"patience": 15}`,
		model.MaxEpochs:      `null`,
		model.TargetLoss:     `{"target_loss": 0.7}`,
		model.TargetAccuracy: `{"target_accuracy": 0.7}`,
	} {
		t.Run(string(reason), func(t *testing.T) {
			spec := smallSpec("training.max_epochs=150", "training.early_stopping="+rule, "data.split.train=1")
			m := must(model.Train(t.Context(), spec, table, model.Options{Validation: validation}))
			s, losses := m.Summary, m.Members[0].History.Validation["loss"]
			wantBest, wantEpochs := slices.Index(losses, slices.Min(losses))+1, 150
			switch reason {
			case model.Patience:
				wantEpochs = wantBest + 15
			case model.TargetLoss:
				wantEpochs = slices.IndexFunc(losses, func(x float64) bool { return x <= 0.7 }) + 1
			case model.TargetAccuracy:
				wantEpochs = slices.IndexFunc(m.Members[0].History.Validation["accuracy"], func(x float64) bool { return x >= 0.7 }) + 1
				wantBest = wantEpochs
			}
			if diff := cmp.Diff(model.Outcome{Epochs: wantEpochs, BestEpoch: wantBest, StopReason: reason}, s.Outcome); diff != "" {
				t.Fatal(diff)
			}
			again := must(must(model.Read(bytes.NewReader(saved(m)))).Evaluate(t.Context(), validation, 1)).Scores()
			if diff := cmp.Diff(s.Final[model.ValidationPart], again); diff != "" || again["loss"] != losses[wantBest-1] {
				t.Errorf("the saved model has the loss %g, and its epoch had %g\n%s", again["loss"], losses[wantBest-1], diff)
			}
		})
	}
}

func TestEarlyStoppingWatchesAnyMetric(t *testing.T) {
	for _, metric := range model.Metrics(data.Classification) {
		m := train(t, smallSpec("training.early_stopping.metric="+metric.Name), madeUp(200, 3))
		scores := m.Members[0].History.Validation[metric.Name]
		best := slices.Min(scores)
		if metric.HigherIsBetter {
			best = slices.Max(scores)
		}
		if got := m.Summary.Final[model.ValidationPart][metric.Name]; got != best {
			t.Errorf("%s is %g in the model, and %g at best", metric.Name, got, best)
		}
	}
	m := train(t, smallSpec(`training.early_stopping={"patience": 4, "min_delta": 10}`), madeUp(200, 3))
	if m.Summary.Epochs != 5 {
		t.Errorf("with no gain large enough, training ran %d epochs, want 5", m.Summary.Epochs)
	}
}

func TestTestRowsInfluenceNothing(t *testing.T) {
	run := func(test *data.Table) *model.Model {
		return must(model.Train(t.Context(), smallSpec(), madeUp(100, 1), model.Options{Test: test}))
	}
	a, b := run(madeUp(30, 2)), run(madeUp(500, 3))
	if !slices.Equal(weights(a), weights(b)) || a.Summary.Rows[model.TrainPart] != 85 {
		t.Errorf("the weights differ, or training did not get the test share: %v", a.Summary.Rows)
	}
}

func TestSameBytesWithAnyThreads(t *testing.T) {
	table := madeUp(1500, 1)
	wide := `layers=[{"type": "dense", "units": 200}, {"type": "relu"}, {"type": "dropout"}, {"type": "dense", "units": 190},
		{"type": "batch_norm"}, {"type": "silu"}, {"type": "dense", "units": 3}, {"type": "softmax"}]`
	for _, spec := range []model.Spec{smallSpec(wide, "training.batch_size=300", "training.max_epochs=3"), smallSpec("ensemble.folds=3")} {
		one := saved(must(model.Train(t.Context(), spec, table, model.Options{Threads: 1})))
		if !bytes.Equal(one, saved(train(t, spec, table))) {
			t.Error("the model depends on the threads")
		}
		if spec.Seed++; bytes.Equal(one, saved(train(t, spec, table))) {
			t.Error("the model does not depend on the seed")
		}
	}
}

func TestRegressionInTheTargetsUnits(t *testing.T) {
	for _, last := range []string{``, `, {"type": "sigmoid"}`, `, {"type": "tanh"}`} {
		spec := must(smallSpec(regression...).Set(`layers=[{"type": "dense", "units": 8}, {"type": "tanh"}, {"type": "dense", "units": 1}` + last + `]`))
		// The noise has a deviation of 500, around 1e9.
		if rmse := train(t, spec, madeUp(600, 1)).Summary.Final[model.TestPart]["rmse"]; rmse < 400 || rmse > 700 {
			t.Errorf("ending in %q, the RMSE is %g", last, rmse)
		}
	}
}

func TestOutOfFoldRowsAreScoredByTheMemberThatHeldThemOut(t *testing.T) {
	table := madeUp(120, 1)
	m := train(t, smallSpec("ensemble.folds=4"), table)
	roles, _, _ := m.Fingerprint.Match(m.Encoding.Schema, table)
	hits := 0.0
	for member := range m.Members {
		var rows []int
		for row, role := range roles {
			if fold, _ := role.Fold(); fold == member {
				rows = append(rows, row)
			}
		}
		hits += must(m.Only(m.Members[member]).EvaluateRows(t.Context(), table, rows, 1)).Scores()["accuracy"] * float64(len(rows))
	}
	if diff := cmp.Diff(hits/120, m.Summary.Final[model.OutOfFoldPart]["accuracy"], cmpopts.EquateApprox(0, 1e-9)); diff != "" {
		t.Error(diff)
	}
}

func TestInterruptionKeepsTheBestSoFar(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	m, err := model.Train(ctx, smallSpec(), madeUp(100, 1), model.Options{OnEpoch: func(e model.Epoch) {
		if e.Number == 5 {
			cancel()
		}
	}})
	if !errors.Is(err, context.Canceled) || m.Summary.Epochs != 5 || m.Summary.StopReason != model.Interrupted {
		t.Fatalf("got %v and %+v", err, m.Summary.Outcome)
	}
	if got, want := m.Summary.Final[model.ValidationPart]["loss"], slices.Min(m.Members[0].History.Validation["loss"]); got != want {
		t.Errorf("the loss is %g, want %g", got, want)
	}
}

func TestSpecsThatCannotWorkAreRefused(t *testing.T) {
	for words, assignments := range map[string][]string{
		"needs a last layer that is a softmax": {"loss.type=cross_entropy", "layers.3.type=relu"},
		"needs one unit, not 3":                {"loss.type=cross_entropy", "layers.3.type=sigmoid"},
		"3 classes":                            {"layers.2.units=4"},
		"but the task is regression":           {"data.target=size", "data.ignore=class"},
		"no weights to learn":                  {`layers=[{"type": "softmax"}]`, `data.ignore=["size", "a", "b"]`},
		"no parameter matches":                 {`training.groups=[{"match": "wieght"}]`},
		`no class "hi"`:                        {`training.class_weights={"hi": 2}`},
		"needs all":                            {`optimizer={"type": "rprop"}`},
		"rmse is for regression":               {"training.early_stopping.metric=rmse"},
		"which is the limit":                   {"layers.0.units=1000000", "layers.2.units=1000000"},
		"training diverged":                    slices.Concat(regression, []string{`optimizer={"type": "sgd", "learning_rate": 1e6}`}),
		"data.scale":                           slices.Concat(regression, []string{"data.scale=none", `layers=[{"type": "dense", "units": 1}, {"type": "sigmoid"}]`}),
	} {
		_, err := model.Train(t.Context(), smallSpec(assignments...), madeUp(100, 1), model.Options{})
		wantError(t, err, words)
	}
}

func TestBaselineIsTheBlindGuess(t *testing.T) {
	table := must(data.NewTable(data.NumericColumn("x", []float64{1, 2, 3, 5}), data.NumericColumn("y", []float64{0.5, 1.5, 2.5, 7.5})))
	m := train(t, must(model.ParseSpec([]byte(`{"data": {"split": {"train": 1}}, "layers": [{"type": "dense", "units": 1}]}`))), table)
	if got, want := m.Summary.Baseline[model.TrainPart]["rmse"], math.Sqrt((6.25+2.25+0.25+20.25)/4); math.Abs(got-want) > 1e-12 {
		t.Errorf("always guessing 3 has the RMSE %g, want %g", got, want)
	}
}
