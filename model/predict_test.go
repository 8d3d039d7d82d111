package model_test

import (
	"math"
	"slices"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"gorgonia.org/tensor"

	"example.com/nnctl/data"
	"example.com/nnctl/model"
)

func rowOf(t *data.Table, row int) map[string]any {
	return map[string]any{"a": t.Columns[0].Numbers[row], "b": t.Columns[1].Numbers[row], "colour": t.Columns[2].Text(row)}
}

func TestARowAloneMatchesItsBatchOnManyGoroutines(t *testing.T) {
	table := madeUp(400, 1)
	for _, spec := range []model.Spec{smallSpec(), smallSpec(regression...), smallSpec("layers=null", "optimizer=null", "training.max_epochs=2")} {
		m := train(t, spec, table)
		batch, classes := must(m.PredictTable(t.Context(), table, 0)), len(m.Encoding.Classes)
		var goroutines sync.WaitGroup
		for first := range 8 {
			goroutines.Go(func() {
				for row := first; row < table.Len(); row += 8 {
					want := model.Prediction{Probabilities: batch.Probabilities[row*classes:][:classes]}
					if classes > 0 {
						want.Label = m.Encoding.Classes[batch.Classes[row]]
					} else {
						want.Numbers = batch.Numbers[row : row+1]
					}
					if diff := cmp.Diff(want, must(m.Predict(rowOf(table, row))), cmpopts.EquateEmpty()); diff != "" {
						t.Errorf("row %d:\n%s", row, diff)
						return
					}
				}
			})
		}
		goroutines.Wait()
	}
}

func TestPredictNamesWhatIsWrong(t *testing.T) {
	m := train(t, smallSpec(), madeUp(50, 1))
	_, err := m.Predict(map[string]any{"a": 1, "colour": "red"})
	wantError(t, err, `"b"`)
	_, err = m.Predict(map[string]any{"a": math.Inf(1), "b": 1, "colour": "red"})
	wantError(t, err, `"a"`)
}

func TestTensorViewsAreReadAsTheyLook(t *testing.T) {
	matrix := func(rows, columns int, numbers ...float32) *tensor.Dense {
		return tensor.New(tensor.WithShape(rows, columns), tensor.WithBacking(numbers))
	}
	x := matrix(3, 2, 1, 2, 3, 5, 7, 11)
	spec := must(model.ParseSpec([]byte(`{"data": {"task": "regression", "split": {"train": 1}}, "layers": [{"type": "dense", "units": 1}]}`)))
	m := must(model.TrainTensors(t.Context(), spec, x, tensor.New(tensor.WithBacking([]float64{1, 4, 2})), model.Options{}))
	want := must(m.PredictTensor(t.Context(), x)).Numbers

	transposed := matrix(2, 3, 1, 3, 7, 2, 5, 11)
	sliced := must(matrix(3, 3, 0, 1, 2, 0, 3, 5, 0, 7, 11).Slice(nil, tensor.S(1, 3))).(*tensor.Dense)
	for _, view := range []*tensor.Dense{must(transposed, transposed.T()), sliced} {
		if got := must(m.PredictTensor(t.Context(), view)).Numbers; !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
	oneRow := must(x.Slice(tensor.S(1))).(*tensor.Dense) // it has lost a dimension
	if got := must(m.PredictTensor(t.Context(), oneRow)).Numbers; !slices.Equal(got, want[1:2]) {
		t.Errorf("got %v, want %v", got, want[1])
	}
	_, err := m.PredictTensor(t.Context(), matrix(2, 3, 1, 2, 3, 4, 5, 6))
	wantError(t, err, "takes 2 columns")
	_, err = m.PredictTensor(t.Context(), tensor.New(tensor.WithBacking([]bool{true, false})))
	wantError(t, err, "must hold float32")
}
