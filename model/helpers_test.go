package model_test

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"example.com/nnctl/data"
	"example.com/nnctl/model"
)

// must ends the tests at an error that none of them expects.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// smallSpec is a network for madeUp tables.
func smallSpec(assignments ...string) model.Spec {
	return must(must(model.ParseSpec([]byte(`{
		"data": {"target": "class", "ignore": "size"},
		"layers": [{"type": "dense", "units": 8}, {"type": "tanh"}, {"type": "dense", "units": 3}, {"type": "softmax"}],
		"optimizer": {"type": "adam", "learning_rate": 0.03},
		"training": {"batch_size": 16, "max_epochs": 20},
		"seed": 7}`))).Set(assignments...))
}

// regression turns smallSpec to the numeric target.
var regression = []string{"data.target=size", "data.ignore=class", `layers=[{"type": "dense", "units": 8}, {"type": "tanh"}, {"type": "dense", "units": 1}]`}

// madeUp returns a table whose "class" and "size" follow, with noise, from two numbers and a colour.
func madeUp(rows int, seed uint64) *data.Table {
	random := rand.New(rand.NewPCG(seed, 0))
	a, b, size := make([]float64, rows), make([]float64, rows), make([]float64, rows)
	colour, class := make([]string, rows), make([]string, rows)
	for i := range rows {
		shade := random.IntN(3)
		a[i], b[i], colour[i] = random.NormFloat64(), 100+20*random.NormFloat64(), []string{"red", "green", "blue"}[shade]
		z := a[i] + (b[i]-100)/20 + float64(shade-1) + 0.5*random.NormFloat64()
		size[i], class[i] = 1e9+1000*z, []string{"low", "middle", "top"}[min(max(int(math.Round(z/1.5))+1, 0), 2)]
	}
	return must(data.NewTable(data.NumericColumn("a", a), data.NumericColumn("b", b), data.CategoricalColumn("colour", colour),
		data.NumericColumn("size", size), data.CategoricalColumn("class", class)))
}

func train(t *testing.T, spec model.Spec, table *data.Table) *model.Model {
	t.Helper()
	m, err := model.Train(t.Context(), spec, table, model.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func saved(m *model.Model) []byte {
	var file bytes.Buffer
	return must(&file, m.Write(&file)).Bytes()
}

// weights lists a model's parameters, layer by layer and row by row.
func weights(m *model.Model) (all []float64) {
	for _, p := range m.Members[0].Params {
		for _, x := range p.Numbers() {
			all = append(all, float64(x))
		}
	}
	return all
}

func wantError(t *testing.T, err error, words string) {
	t.Helper()
	if !strings.Contains(fmt.Sprint(err), words) {
		t.Errorf("got the error %q, want one with %q", fmt.Sprint(err), words)
	}
}
