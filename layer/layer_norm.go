package layer

import (
	"errors"
	"slices"

	"gorgonia.org/tensor"

	"example.com/nnctl/internal/kernel"
	"example.com/nnctl/layer/formula"
)

func init() {
	Register("layer_norm", "standardises each row, then applies a learnt factor and bias to each input", &LayerNorm{})
}

// LayerNorm is the layer normalisation of Ba, Kiros and Hinton (2016).
type LayerNorm struct { //nolint:revive // its name everywhere, and Norm could be either kind
	Epsilon float64 `json:"epsilon" default:"1e-5" min:"1e-30" doc:"added to the variance, to keep the divisor above 0"`

	norm
	ones       []float32
	inverseStd []float32 // of each row
}

// Setup adds the parameters "weight" and "bias".
func (l *LayerNorm) Setup(s *Setup, inputs int) (int, error) {
	if inputs < 2 {
		return 0, errors.New("a row of one number is always standardised to 0; put this layer after a wider one")
	}
	l.norm, l.inverseStd, l.ones = newNorm(s, inputs), s.Scratch(1), slices.Repeat([]float32{1}, inputs)
	return inputs, nil
}

// Forward computes x̂ = (x − mean) / √(variance + ε) over each row, and y = x̂ · weight + bias.
func (l *LayerNorm) Forward(x, y *tensor.Dense) {
	for r := range Rows(x) {
		standard := l.row(r)
		copy(standard, Row(x, r))
		l.centre(standard)
		l.inverseStd[r] = inverseStd(kernel.SumSquares(standard)/float64(l.width), l.Epsilon)
		kernel.Scale(standard, standard, l.inverseStd[r])
	}
	l.forward(y)
}

// Backward computes dx = (g − mean(g) − x̂ · mean(g · x̂)) / √(variance + ε), where g = dy · weight.
func (l *LayerNorm) Backward(_, _, dy, dx *tensor.Dense) {
	l.backward(dy)
	if dx == nil {
		return
	}
	for r := range Rows(dy) {
		g, standard := Row(dx, r), l.row(r)
		kernel.Mul(g, Row(dy, r), l.weight.Value)
		along := kernel.Dot(g, standard) / float32(l.width)
		l.centre(g)
		kernel.AddScaled(g, standard, -along)
		kernel.Scale(g, g, l.inverseStd[r])
	}
}

// Formula implements [Exportable].
func (l *LayerNorm) Formula(x *formula.Array) (*formula.Array, Layer) {
	width := formula.Const(float64(l.width))
	centred := x.Sub(x.Sum().Div(width).Named("mean")).Named("x − mean")
	variance := centred.Mul(centred).Named("squared").Sum().Div(width).Named("variance")
	return l.describe(centred, variance, l.Epsilon), l
}

func (l *LayerNorm) centre(row []float32) {
	kernel.AddScaled(row, l.ones, -kernel.Sum(row)/float32(l.width))
}
