package model_test

import (
	"slices"
	"testing"

	"example.com/nnctl/data"
	"example.com/nnctl/model"
)

func TestFurtherGoesOnFromTheWeights(t *testing.T) {
	table := madeUp(100, 1)
	spec := smallSpec(`optimizer={"type": "sgd", "learning_rate": 0.1}`, "data.split.train=1", "training.shuffle=false", "training.max_epochs=3")
	half := train(t, spec, table)
	before := weights(half)
	twice := must(must(half.Further(half.Spec, table)).Run(t.Context(), model.Options{}))
	spec.Training.MaxEpochs = 6
	if !slices.Equal(weights(twice), weights(train(t, spec, table))) || !slices.Equal(before, weights(half)) {
		t.Error("3 epochs and 3 more differ from 6, or the first model has changed")
	}
}

func TestFurtherKeepsTheStartUnlessItGains(t *testing.T) {
	m := train(t, smallSpec(), madeUp(1000, 1))
	further := must(must(m.Further(must(m.Spec.Set("optimizer.learning_rate=30")), madeUp(200, 2))).Run(t.Context(), model.Options{}))
	if further.Summary.BestEpoch != 0 || !slices.Equal(weights(m), weights(further)) {
		t.Errorf("a ruinous rate kept epoch %d", further.Summary.BestEpoch)
	}
}

func TestFurtherNeverScoresOnRowsAlreadyTrainedOn(t *testing.T) {
	old, all := madeUp(100, 1), madeUp(200, 1) // the first 100 rows are the same
	for _, spec := range []model.Spec{smallSpec("data.split.train=1"), smallSpec("ensemble.folds=4")} {
		m := train(t, spec, old)
		job := must(m.Further(must(m.Spec.Set(`data.split={"train": 0.5, "test": 0.5}`)), all))
		further := must(job.Run(t.Context(), model.Options{}))
		if test := job.Parts.Test; len(test) < 30 || test[0] < 100 || len(test)+len(job.Parts.Train) != 200 {
			t.Errorf("the test rows are %v", test)
		}
		if s := further.Summary; spec.Ensemble != nil && int(s.Final[model.OutOfFoldPart]["rows"]) > s.Rows[model.TrainPart]-50 {
			t.Errorf("out of fold are %v of %v", s.Final[model.OutOfFoldPart], s.Rows)
		}
		again := must(must(further.Further(further.Spec, madeUp(50, 9))).Run(t.Context(), model.Options{}))
		if roles, _, _ := again.Fingerprint.Match(again.Encoding.Schema, old); slices.Min(roles) < data.Trained {
			t.Error("the first rows pass as unseen")
		}
	}
}

func TestFurtherRefusesAnotherModel(t *testing.T) {
	table := madeUp(50, 1)
	m := train(t, smallSpec(), table)
	_, err := m.Further(must(m.Spec.Set("data.scale=minmax")), table)
	wantError(t, err, "keeps its columns")
	_, err = must(m.Further(must(m.Spec.Set("layers.0.units=9")), table)).Run(t.Context(), model.Options{})
	wantError(t, err, "keeps the shapes")
	table.Columns[4].Levels[0] = "new"
	_, err = m.Further(m.Spec, table)
	wantError(t, err, `no class "new"`)
}
