package layertest_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gorgonia.org/tensor"

	"example.com/nnctl/layer"
	"example.com/nnctl/layer/formula"
	"example.com/nnctl/layer/layertest"
)

func init() { layer.Register("faulty", "factor · |x|, with one mistake", &faulty{}) }

// faulty computes y = factor · |x|, which has a kink, and makes the mistake that Fault names.
type faulty struct {
	Fault string `json:"fault"`

	private       float32
	setup         *layer.Setup
	factor, calls *layer.Param
	unsaved       float32
	garbage       []float32
}

func (l *faulty) Setup(s *layer.Setup, inputs int) (int, error) {
	l.setup, l.factor, l.calls = s, s.Param("factor", layer.Fill(1), inputs), s.State("calls", layer.Fill(0), 1)
	l.unsaved = s.Rand().Float32()
	return inputs, nil
}

func (l *faulty) Range() (low, high float64) {
	if l.Fault == "leaves its range" {
		return 0, 1
	}
	return math.Inf(-1), math.Inf(1)
}

func (l *faulty) Forward(x, y *tensor.Dense) {
	in, out := layer.Floats(x), layer.Floats(y)
	for i, v := range in {
		right := l.factor.Value[i%len(l.factor.Value)] * max(v, -v)
		out[i] = l.spoil(right, out[i], v, in)
	}
	switch l.Fault {
	case "counts in inference":
		l.calls.Value[0]++
	case "allocates":
		l.garbage = make([]float32, len(in))
	}
}

func (l *faulty) spoil(y, old, x float32, batch []float32) float32 {
	training := l.setup.Training()
	switch {
	case l.Fault == "adds to y":
		return old + y
	case l.Fault == "looks at other rows" && !training:
		return y + batch[0]
	case l.Fault == "differs in training" && training:
		return y + 1
	case l.Fault == "drops without scaling" && training:
		return y * float32(l.setup.Rand().IntN(2))
	case l.Fault == "ignores the seed" && training:
		return y + rand.Float32()
	case l.Fault == "keeps an unsaved number":
		return y + l.unsaved
	case l.Fault == "overflows":
		e := float32(math.Exp(float64(x)))
		return y * e / e
	case l.Fault == "swallows NaN" && math.IsNaN(float64(x)):
		return 0
	}
	return y
}

func (l *faulty) Backward(x, _, dy, dx *tensor.Dense) {
	if dx == nil && l.Fault == "gives up without dx" {
		return
	}
	if l.Fault != "adds to Grad" {
		clear(l.factor.Grad)
	}
	for i, v := range layer.Floats(x) {
		column, g := i%len(l.factor.Grad), layer.Floats(dy)[i]
		if l.Fault != "skips the last row" || i < len(layer.Floats(x))-len(l.factor.Grad) {
			l.factor.Grad[column] += g * max(v, -v)
		}
		if dx != nil || l.Fault == "needs dx" {
			layer.Floats(dx)[i] = g * l.slope(v, l.factor.Value[column])
		}
	}
	if l.Fault == "clears dy" {
		clear(layer.Floats(dy))
	}
}

func (l *faulty) Formula(x *formula.Array) (*formula.Array, layer.Layer) {
	y := x.Max(x.Mul(formula.Const(-1))).Mul(l.factor.Const())
	switch l.Fault {
	case "describes a ceiling":
		y = y.Min(formula.Const(6))
	case "describes one number":
		y = y.Sum()
	}
	return y, l
}

func (l *faulty) slope(x, factor float32) float32 {
	switch l.Fault {
	case "forgets the factor":
		factor = 1
	case "is 1% off":
		factor *= 1.01
	case "has a NaN gradient":
		factor = float32(math.NaN())
	case "misplaces the kink":
		x -= 0.3
	}
	if x < 0 {
		return -factor
	}
	return factor
}

// A witness collects what Check reports.
type witness struct {
	testing.TB
	reports []string
}

func (w *witness) Errorf(format string, args ...any) {
	w.reports = append(w.reports, fmt.Sprintf(format, args...))
}

func wantReport(t *testing.T, l layer.Layer, want string, options ...layertest.Option) {
	t.Helper()
	w := &witness{TB: t}
	layertest.Check(w, l, options...)
	if !slices.ContainsFunc(w.reports, func(report string) bool { return strings.Contains(report, want) }) {
		t.Errorf("no report has %q; got %q", want, w.reports)
	}
}

func TestEachMistakeIsNamed(t *testing.T) {
	for fault, want := range map[string]string{
		"forgets the factor":      "gradients: dx[",
		"is 1% off":               "gradients: dx[",
		"has a NaN gradient":      "gradients: dx[",
		"misplaces the kink":      "gradients: dx[",
		"skips the last row":      "gradients: layers.0.factor Grad[",
		"gives up without dx":     "when dx is nil",
		"needs dx":                "gradients: panic",
		"adds to Grad":            "buffers: layers.0.factor Grad[",
		"adds to y":               "buffers: y[",
		"clears dy":               "read-only arguments: dy[",
		"ignores the seed":        "seed: y[",
		"looks at other rows":     "single rows:",
		"counts in inference":     "shared values:",
		"differs in training":     "training against inference: y[",
		"drops without scaling":   "training against inference: the mean output in training is 50% off",
		"keeps an unsaved number": "save and load:",
		"describes a ceiling":     "formula: y[",
		"describes one number":    "formula: layers.0 (faulty): its Formula gives 1 numbers",
		"overflows":               "extreme inputs: an output",
		"leaves its range":        "but Range says 0 to 1",
		"swallows NaN":            "NaN: a row of NaN",
		"allocates":               "allocation:",
	} {
		t.Run(fault, func(t *testing.T) { wantReport(t, &faulty{Fault: fault}, want) })
	}
	wantReport(t, &faulty{private: 2}, "options: field private")
	wantReport(t, struct{ layer.ReLU }{}, "is not registered")
	wantReport(t, layer.Softmax{}, "setup: layers.0 (softmax)", layertest.Inputs(1))
}

func TestRightLayersPass(t *testing.T) {
	layertest.Check(t, &faulty{})
	t.Run("with every input near the kink", func(t *testing.T) {
		layertest.Check(t, &faulty{}, layertest.InputRange(-0.01, 0.01))
	})
	t.Run("with every input on the kink", func(t *testing.T) {
		layertest.Check(t, &faulty{}, layertest.InputRange(0, 0))
	})
	t.Run("within the range that it can take", func(t *testing.T) {
		layertest.Check(t, &faulty{Fault: "overflows"}, layertest.InputRange(-1, 1))
	})
}
