package trace_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"gorgonia.org/tensor"
	"pgregory.net/rapid"

	"example.com/nnctl/data"
	"example.com/nnctl/internal/trace"
	"example.com/nnctl/layer"
)

var hidden = []string{
	`"sigmoid"`, `"tanh"`, `"relu"`, `"leaky_relu"`, `"elu"`, `"selu"`, `"gelu"`, `"silu"`, `"softplus"`, `"scale"`,
	`"dropout"`, `"batch_norm"`, `"drifting"`, `{"type": "residual", "layers": ["scale", "tanh"]}`,
}

// endings are a target, the last layers and a loss.
var endings = [][3]string{
	{`"y"`, `{"type": "dense", "units": 1}`, `"mean_absolute_error"`},
	{`"y"`, `{"type": "dense", "units": 1}, "sigmoid"`, `"half_squared_error"`},
	{`["y", "b"]`, `{"type": "dense", "units": 2}, "tanh"`, `"mean_squared_error"`},
	{`["y", "b"]`, `{"type": "dense", "units": 2}`, `{"type": "huber", "delta": 0.7}`},
	{`"two"`, `{"type": "dense", "units": 1}, "sigmoid"`, `"cross_entropy"`},
	{`"two"`, `{"type": "dense", "units": 1}, "sigmoid"`, `{"type": "cross_entropy", "label_smoothing": 0.1}`},
	{`"three"`, `{"type": "dense", "units": 3}, "softmax"`, `{"type": "cross_entropy", "label_smoothing": 0.1}`},
	{`"three"`, `{"type": "dense", "units": 3}, "softmax"`, `"half_squared_error"`},
}

func anyStep(t *rapid.T) trace.Step {
	var layers []string
	for range rapid.IntRange(0, 3).Draw(t, "depth") {
		layers = append(layers, fmt.Sprintf(`{"type": "dense", "units": %d, "bias": %v, "init": {"type": "uniform", "limit": 0.6}}`,
			rapid.IntRange(1, 3).Draw(t, "units"), rapid.Bool().Draw(t, "bias")))
		layers = append(layers, rapid.SliceOfN(rapid.SampledFrom(hidden), 0, 2).Draw(t, "after")...)
	}
	ending := rapid.SampledFrom(endings).Draw(t, "ending")
	spec := fmt.Sprintf(`{"data": {"target": %s}, "layers": [%s], "loss": %s, "optimizer": {"type": "sgd", "learning_rate": 0.1}, "seed": %d}`,
		ending[0], strings.Join(append(layers, ending[1]), ", "), ending[2], rapid.Uint32().Draw(t, "seed"))
	table := must(data.NewTable(
		data.NumericColumn("a", []float64{1200.5, -300, 710, 55}), data.NumericColumn("b", []float64{0.1, 0.5, 0.2, 0.9}),
		data.NumericColumn("y", []float64{3.5, 1.25, -2, 8}), data.CategoricalColumn("two", []string{"p", "q", "q", "p"}),
		data.CategoricalColumn("three", []string{"r", "s", "t", "s"}),
	))
	return run(spec, table, trace.Options{Rows: []int{rapid.IntRange(1, 4).Draw(t, "row")}, Full: true}).Steps[0]
}

func near(a, b, tolerance float64) bool { return math.Abs(a-b) <= tolerance*(1+math.Abs(b)) }

func TestEveryLineWorksOutByHand(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := anyStep(t)
		for _, stage := range append(s.Forward, s.Backward...) {
			for _, e := range stage.Equations {
				tolerance := 2e-5
				if strings.Contains(e.Numbers, "ln(") {
					tolerance = 2e-3 // a small probability shows few digits
				}
				if e.Numbers != "" && !near(calculate(e.Numbers), float64(e.Value), tolerance) {
					t.Fatalf("%+v works out as %v", e, calculate(e.Numbers))
				}
			}
		}
		for _, g := range append(s.Inputs, s.Targets...) {
			if g.Scaling != "" && !near(calculate(strings.Replace(g.Scaling, "cell", g.Cell, 1)), float64(g.Value), 1e-5) {
				t.Fatalf("%+v does not work out", g)
			}
		}
	})
}

func TestFactorsAndEstimatesGiveTheGradient(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := anyStep(t)
		values := byName(s)
		for _, w := range s.Weights {
			product := 1.0
			for _, f := range w.Factors {
				if shown, ok := values[f.Name]; ok && shown != f.Value {
					t.Fatalf("%+v is %v elsewhere", f, shown)
				}
				product *= float64(f.Value)
			}
			switch gradient := float64(w.Gradient); {
			case w.Joins != "" && math.Abs(product-gradient) > 1e-5*math.Abs(gradient)+1e-7:
				t.Fatalf("the factors of %+v give %v", w, product)
			case w.Verdict == trace.Differs, w.Verdict == trace.Agrees && !near(float64(w.Estimate), gradient, 0.02):
				t.Fatalf("%+v is not its estimate", w)
			case !near(float64(w.Change), -0.1*gradient, 1e-6) || w.New-w.Old != w.Change:
				t.Fatalf("%+v is not a step of SGD", w)
			}
		}
	})
}

func TestEstimatesNearACorner(t *testing.T) {
	for bias, want := range map[float64]trace.Verdict{0: trace.Corner, 0.01: trace.Agrees, -0.01: trace.Agrees} {
		spec := fmt.Sprintf(`{"layers": [{"type": "dense", "units": 1, "weights": [[0]], "biases": [%v]}, "relu"]}`, bias)
		for _, w := range run(spec, oneRow(2, 1), trace.Options{}).Steps[0].Weights {
			if w.Verdict != want || want == trace.Agrees && !near(float64(w.Estimate), float64(w.Gradient), 1e-4) {
				t.Errorf("with a sum of %v, %s has %+v, want %s", bias, w.Name, w.Check, want)
			}
		}
	}
}

func TestEstimatesWithALargeInput(t *testing.T) {
	const spec = `{"layers": [{"type": "dense", "units": 1, "weights": [[0.0001]]}, "sigmoid"]}`
	if w := run(spec, oneRow(5000, 1), trace.Options{}).Steps[0].Weights[0]; !near(float64(w.Estimate), float64(w.Gradient), 1e-5) {
		t.Errorf("%+v is not its estimate", w)
	}
}

// drifting adds a number that grows with each forward pass of training.
type drifting struct{ offset *layer.Param }

func (d *drifting) Setup(s *layer.Setup, inputs int) (int, error) {
	d.offset = s.State("offset", layer.Fill(0), 1)
	return inputs, nil
}

func (d *drifting) Forward(x, y *tensor.Dense) {
	d.offset.Value[0] += 0.125
	for i, value := range layer.Floats(x) {
		layer.Floats(y)[i] = value + d.offset.Value[0]
	}
}

func (d *drifting) Backward(_, _, dy, dx *tensor.Dense) { copy(layer.Floats(dx), layer.Floats(dy)) }

// mistaken is a sigmoid whose Backward is 1% too steep.
type mistaken struct{ layer.Sigmoid }

func (m mistaken) Backward(x, y, dy, dx *tensor.Dense) {
	m.Sigmoid.Backward(x, y, dy, dx)
	layer.Floats(dx)[0] *= 1.01
}

func init() {
	layer.Register("drifting", "for tests", &drifting{})
	layer.Register("mistaken", "for tests", mistaken{})
}

func TestOutsideLayer(t *testing.T) {
	const dense = `{"type": "dense", "units": 1, "bias": false, "weights": [[0.5]]}`
	traced := run(`{"layers": [`+dense+`, "mistaken", `+dense+`]}`, oneRow(1, 1), trace.Options{})
	var text strings.Builder
	traced.WriteText(&text)
	words := strings.Join(strings.Fields(text.String()), " ")
	for _, want := range []string{
		"mistaken takes z1 = 0.5 mistaken gives a1 = 0.622459",
		"mistaken takes ∂E/∂a1 = -0.344385 mistaken gives δ1 = -0.081741",
		"It DIFFERS from the gradient of w1: ",
		"It agrees with every other gradient",
	} {
		if !strings.Contains(words, want) {
			t.Errorf("there is no %q in\n%s", want, &text)
		}
	}
}

func TestStateMovesOnceInAStep(t *testing.T) {
	for i, s := range run(`{"layers": ["drifting", {"type": "dense", "units": 1}]}`, oneRow(1, 1), trace.Options{Steps: 3}).Steps {
		checkValues(t, s, 0, map[string]float64{"a1": 1 + 0.125*float64(i+1)})
	}
}
