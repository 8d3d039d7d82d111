package model_test

import (
	"bytes"
	"context"
	"errors"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"example.com/nnctl/model"
)

func TestResumedRunGivesTheSameBytes(t *testing.T) {
	table := madeUp(150, 1)
	stateful := `layers=[{"type": "dense", "units": 8}, {"type": "batch_norm"}, {"type": "dropout"}, {"type": "dense", "units": 3}, {"type": "softmax"}]`
	for name, spec := range map[string]model.Spec{
		"adam":     smallSpec(stateful, `training.schedule={"type": "plateau", "patience": 1}`, "training.early_stopping.patience=12"),
		"momentum": smallSpec(`optimizer={"type": "sgd", "learning_rate": 0.1, "momentum": 0.9}`, "data.split.train=1"),
		"rprop":    smallSpec(`optimizer={"type": "rprop"}`, "training.batch_size=null"),
		"ensemble": smallSpec("ensemble.folds=3", "training.schedule.type=cosine", "training.calibrate=true", "training.average_epochs=2"),
	} {
		t.Run(name, func(t *testing.T) {
			options := model.Options{Checkpoint: filepath.Join(t.TempDir(), "checkpoint"), Threads: 1}
			synctest.Test(t, func(t *testing.T) { // where each epoch can take a second at no cost
				ctx, cancel := context.WithCancel(t.Context())
				defer cancel()
				options.OnEpoch = func(e model.Epoch) {
					if time.Sleep(time.Second); e.Done == 9 {
						cancel()
					}
				}
				if _, err := model.Train(ctx, spec, table, options); !errors.Is(err, context.Canceled) {
					t.Fatal(err)
				}
			})
			first := 0
			options.Threads, options.OnEpoch = 0, func(e model.Epoch) {
				if first == 0 {
					first = e.Done
				}
			}
			resumed := must(model.Train(t.Context(), spec, table, options))
			want := 9
			if spec.Ensemble != nil {
				want = 10 // the ninth ends an epoch of all three members
			}
			if first != want || !bytes.Equal(saved(resumed), saved(train(t, spec, table))) {
				t.Errorf("the run went on with epoch %d, want %d, or its model differs", first, want)
			}

			_, err := model.Train(t.Context(), spec, madeUp(150, 2), options)
			wantError(t, err, "it is from other data")
			_, err = model.Load(options.Checkpoint)
			wantError(t, err, `its format is "nnctl checkpoint"`)
		})
	}
}
