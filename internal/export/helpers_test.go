package export

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"testing"
	"time"

	"gorgonia.org/tensor"

	"example.com/nnctl/data"
	"example.com/nnctl/layer"
	"example.com/nnctl/layer/formula"
	"example.com/nnctl/model"
)

func init() { layer.Register("mirror", "sin x, in reverse order", Mirror{}) }

// Mirror is an outside layer that opts in, with the operations that no built-in layer needs.
type Mirror struct{ layer.SameWidth }

func (Mirror) Forward(x, y *tensor.Dense) {
	for r := range layer.Rows(x) {
		for i, v := range layer.Row(x, r) {
			layer.Row(y, r)[x.Shape()[1]-1-i] = float32(math.Sin(float64(v)))
		}
	}
}

func (Mirror) Backward(x, _, dy, dx *tensor.Dense) {
	for r := range layer.Rows(x) {
		for i, v := range layer.Row(x, r) {
			layer.Row(dx, r)[i] = layer.Row(dy, r)[x.Shape()[1]-1-i] * float32(math.Cos(float64(v)))
		}
	}
}

func (l Mirror) Formula(x *formula.Array) (*formula.Array, layer.Layer) {
	places := make([]int, x.Width)
	for i := range places {
		places[i] = x.Width - 1 - i
	}
	return x.Pick(places...).Sin(), l
}

// Lacking ends a test that needs another program, which only CI must have.
func Lacking(t *testing.T, what string) {
	t.Helper()
	if os.Getenv("NNCTL_TEST_ALL") != "" {
		t.Fatal("this test needs", what)
	}
	t.Skip("this test needs", what)
}

// A row is given by column name, as Model.Predict takes it.
type row = map[string]any

var towns = []string{"Oslo", "US", "us", "a*", "=1+1", "New  York", "<b>&_x0041_"}

// madeUpTable has every kind of column, missing values, and a target for each task.
func madeUpTable(t *testing.T) *data.Table {
	const rows = 600
	random := rand.New(rand.NewPCG(1, 2))
	numbers, labels, dates := map[string][]float64{}, map[string][]string{}, make([]time.Time, rows)
	for i := range rows {
		size, serial, town, shop, member := random.NormFloat64(), random.Float64(), random.IntN(len(towns)), random.IntN(40), random.IntN(2)
		score := size + 2*serial + float64(town%2+shop%3+member) - 3
		if dates[i] = time.Unix(1.6e9+random.Int64N(1e8), 0); i%10 == 0 {
			size = math.NaN()
		}
		for name, x := range map[string]float64{"size": size, "serial": 1e11 + 100*serial, "cost": 1e9 + score, "weight": score * score} {
			numbers[name] = append(numbers[name], x)
		}
		for name, label := range map[string]string{
			"town": towns[town], "shop": fmt.Sprint(shop), "member": []string{"no", "yes", ""}[max(member, 2-i%9*2)],
			"passed": fmt.Sprint(score > 0), "grade": []string{"=LOW()", "007", "high"}[int(min(max(score+1.5, 0), 2))],
		} {
			labels[name] = append(labels[name], label)
		}
	}
	columns := []*data.Column{data.DateColumn("when", dates)}
	for _, name := range []string{"size", "serial", "cost", "weight"} {
		columns = append(columns, data.NumericColumn(name, numbers[name]))
	}
	for _, name := range []string{"town", "shop", "passed", "grade", "member"} {
		columns = append(columns, data.CategoricalColumn(name, labels[name]))
	}
	columns[len(columns)-1].Kind = data.Boolean
	return must(data.NewTable(columns...))(t)
}

// newRows have between them each way in which a cell can differ from those of training.
var newRows = []row{
	{"when": time.Unix(1.65e9, 0), "size": 0.7, "serial": 1e11 + 12.25, "town": "=1+1", "shop": "3", "member": "yes"},
	{"when": nil, "size": nil, "serial": nil, "town": nil, "shop": nil, "member": nil},
	{"when": time.Unix(-1e7, 0), "size": -30.0, "serial": 1e11 + 99, "town": " oSLo ", "shop": 38.0, "member": true},
	{"when": time.Unix(1.7e9, 0), "size": 0.0, "serial": 1e11, "town": "ab", "shop": "new", "member": "N"},
	{"when": time.Unix(1.61e9, 0), "size": 2.0, "serial": 1e11 + 50, "town": "Us", "shop": "7.0", "member": "NA"},
	{"when": time.Unix(1.62e9, 0), "size": -1.0, "serial": 1e11 + 70, "town": "us ", "shop": "Na", "member": 1.0},
	{"when": time.Unix(1.63e9, 0), "size": 1.0, "serial": 1e11 + 30, "town": "new York", "shop": "?", "member": "no"},
}

// train takes a spec's keys other than data, and the targets as a JSON list.
func train(t *testing.T, targets, keys string) *model.Model {
	t.Helper()
	ignored := map[string]string{
		`["grade"]`: `"passed", "cost", "weight"`, `["passed"]`: `"grade", "cost", "weight"`, `["weight", "cost"]`: `"grade", "passed"`,
	}[targets]
	spec := must(model.ParseSpec(fmt.Appendf(nil, `{"data": {"target": %s, "ignore": [%s], "max_categories": 10, "bins": 3}, %s}`, targets, ignored, keys)))(t)
	spec.Training.MaxEpochs = 3
	return must(model.Train(t.Context(), spec, madeUpTable(t), model.Options{Threads: 1}))(t)
}

// models has one of each way to make a prediction from outputs.
func models(t *testing.T) map[string]*model.Model {
	const squared = `"loss": "half_squared_error", `
	return map[string]*model.Model{
		"recipe":       train(t, `["grade"]`, `"ensemble": {"folds": 2}`),
		"two targets":  train(t, `["weight", "cost"]`, `"layers": [{"type": "dense", "units": 2}]`),
		"one unit":     train(t, `["passed"]`, `"layers": [{"type": "dense", "units": 1}, "sigmoid"], "training": {"calibrate": true}`),
		"one raw unit": train(t, `["passed"]`, squared+`"layers": [{"type": "dense", "units": 1}]`),
		"raw units":    train(t, `["grade"]`, squared+`"layers": [{"type": "dense", "units": 3}]`),
		"below zero":   train(t, `["grade"]`, squared+`"layers": [{"type": "dense", "units": 3, "biases": [-90, -80, -70]}]`),
	}
}

// wantPrediction holds a class and its probabilities, or a regression's numbers, to the model's own.
func wantPrediction(t *testing.T, m *model.Model, r row, label string, numbers []float64) {
	t.Helper()
	want := must(m.Predict(r))(t)
	wanted := append(floats(want.Probabilities), want.Numbers...)
	same := label == want.Label && len(numbers) == len(wanted)
	for i := 0; same && i < len(wanted); i++ {
		same = math.Abs(numbers[i]-wanted[i]) < 1e-4
	}
	if !same {
		t.Errorf("%v gives %q %v, want %q %v", r, label, numbers, want.Label, wanted)
	}
}

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}
