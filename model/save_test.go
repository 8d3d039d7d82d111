package model_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"example.com/nnctl/internal/safetensors"
	"example.com/nnctl/model"
)

func TestSavedModelComesBackWhole(t *testing.T) {
	table := madeUp(300, 1)
	for _, spec := range []model.Spec{
		smallSpec("training.class_weights=balanced", "layers.1.type=batch_norm"),
		smallSpec(regression...),
		smallSpec("layers=null", "optimizer=null", "training.max_epochs=2"),
	} {
		m, path := train(t, spec, table), t.TempDir()+"/model.safetensors"
		loaded := must(model.Load(must(path, m.Save(path))))
		if !bytes.Equal(saved(m), saved(loaded)) {
			t.Error("saved again, the model has other bytes")
		}
		if diff := cmp.Diff(must(m.Evaluate(t.Context(), table, 0)), must(loaded.Evaluate(t.Context(), table, 0))); diff != "" {
			t.Error(diff)
		}
	}
}

// Each version of the format has a model in testdata, beside rows and what it then predicted for them.
func TestModelsOfEveryVersionStillOpen(t *testing.T) {
	now := must(safetensors.Read(bytes.NewReader(saved(train(t, smallSpec(), madeUp(50, 1))))))
	for version := range must(strconv.Atoi(now.Metadata["format_version"])) {
		path := fmt.Sprintf("testdata/v%d", version+1)
		var rows []struct {
			Values map[string]any
			Want   model.Prediction
		}
		if err := json.Unmarshal(must(os.ReadFile(path+".json")), &rows); err != nil || len(rows) == 0 {
			t.Fatal(path, err)
		}
		m := must(model.Load(path + ".safetensors"))
		for _, row := range rows {
			if diff := cmp.Diff(row.Want, must(m.Predict(row.Values)), cmpopts.EquateApprox(0, 1e-5), cmpopts.EquateEmpty()); diff != "" {
				t.Errorf("%s, %v:\n%s", path, row.Values, diff)
			}
		}
		if m.Summary.Epochs == 0 || len(m.Members[0].History.TrainLoss) == 0 || len(m.Fingerprint.Roles) == 0 {
			t.Errorf("%s has lost its summary, history or fingerprint", path)
		}
	}
}

// edited returns a model file with one entry of its metadata changed, under a right checksum.
func edited(file []byte, key string, edit func(string) string) *bytes.Buffer {
	f, out := must(safetensors.Read(bytes.NewReader(file))), &bytes.Buffer{}
	f.Metadata[key] = edit(f.Metadata[key])
	return must(out, safetensors.Write(out, f, slices.Sorted(maps.Keys(f.Tensors))))
}

func TestDamagedAndForeignFilesAreRefused(t *testing.T) {
	file := saved(train(t, smallSpec("training.max_epochs=1"), madeUp(30, 1)))
	for at := 0; at < len(file); at += 7 {
		flipped := slices.Clone(file)
		flipped[at] ^= 4
		for _, damaged := range [][]byte{flipped, file[:at]} {
			if _, err := model.Read(bytes.NewReader(damaged)); err == nil {
				t.Fatalf("damage at byte %d went unseen", at)
			}
		}
	}
	_, err := model.Read(strings.NewReader("x1,x2,class\n1,2,0\n"))
	wantError(t, err, "not a file that nnctl saved")
	for _, c := range [][4]string{
		{"format_version", "", "9", "use a newer nnctl"},
		{"spec", "tanh", "gate", `the layer type "gate", which this program lacks`},
		{"spec", "8", "9", "damaged"},
		{"history", `"epochs":1`, `"epochs":2`, "damaged"},
	} {
		_, err := model.Read(edited(file, c[0], func(s string) string { return strings.Replace(s, c[1], c[2], 1) }))
		wantError(t, err, c[3])
	}
}
