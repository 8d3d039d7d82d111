package model_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/nnctl/internal/safetensors"
	"example.com/nnctl/model"
)

// FuzzRead changes the metadata under a right checksum, since any other change stops there.
func FuzzRead(f *testing.F) {
	table := madeUp(20, 1)
	file := saved(must(model.Train(f.Context(), smallSpec("training.max_epochs=1", "ensemble.folds=2", "data.bins=2"), table, model.Options{})))
	for key, text := range must(safetensors.Read(bytes.NewReader(file))).Metadata {
		f.Add(key, text)
	}
	f.Fuzz(func(t *testing.T, key, text string) {
		m, err := model.Read(edited(file, key, func(string) string { return text }))
		if err != nil {
			return
		}
		if e, err := m.Evaluate(t.Context(), table, 1); err == nil && e.Scores()["rows"] == 0 {
			t.Error("a model that opened scored no rows")
		}
		if _, err := model.Read(bytes.NewReader(saved(m))); err != nil {
			t.Errorf("a model that opened does not open again: %v", err)
		}
	})
}

func FuzzParseSpec(f *testing.F) {
	for _, path := range must(filepath.Glob("../examples/*/spec.json")) {
		f.Add(must(os.ReadFile(path)))
	}
	table := madeUp(20, 1)
	f.Add(must(smallSpec().JSON()))
	f.Add(must(must(model.NewJob(model.Spec{}, table)).Spec.JSON()))
	f.Fuzz(func(t *testing.T, text []byte) {
		spec, err := model.ParseSpec(text)
		if err != nil {
			return
		}
		printed := must(spec.JSON())
		if again := must(must(model.ParseSpec(printed)).JSON()); !bytes.Equal(printed, again) {
			t.Errorf("%s reads back as %s", printed, again)
		}
		if job, err := model.NewJob(spec, table); err == nil {
			_, _ = job.Untrained() // it may fail, but not panic
		}
	})
}

func TestHugeSpecsAreRefused(t *testing.T) {
	nested := strings.Repeat(`{"type": "residual", "layers": [`, 1000) + `{"type": "relu"}` + strings.Repeat("]}", 1000)
	for layers, words := range map[string]string{`{"type": "dense", "units": 1000000000}`: "layers.0.units", nested: "nest",
		strings.Repeat(`"relu",`, 200_000) + `"relu"`: "the limit"} {
		_, err := model.ParseSpec([]byte(`{"layers": [` + layers + `]}`))
		wantError(t, err, words)
	}
}
