package layer

import (
	"gorgonia.org/tensor"

	"example.com/nnctl/internal/kernel"
	"example.com/nnctl/layer/formula"
)

func init() {
	Register("scale", "multiplies each input by a learnt factor, which starts at 1", &Scale{})
}

// Scale lets a network turn each input up or down as a whole.
type Scale struct {
	factor *Param
}

// Setup adds the parameter "factor".
func (l *Scale) Setup(s *Setup, inputs int) (int, error) {
	l.factor = s.Param("factor", Fill(1), inputs)
	return inputs, nil
}

// Forward computes y = x · factor.
func (l *Scale) Forward(x, y *tensor.Dense) {
	for r := range Rows(x) {
		kernel.Mul(Row(y, r), Row(x, r), l.factor.Value)
	}
}

// Backward computes ∂E/∂factor = Σ dy · x and dx = dy · factor.
func (l *Scale) Backward(x, _, dy, dx *tensor.Dense) {
	clear(l.factor.Grad)
	for r := range Rows(x) {
		kernel.MulAdd(l.factor.Grad, Row(dy, r), Row(x, r))
	}
	if dx != nil {
		l.Forward(dy, dx)
	}
}

// Formula implements [Exportable].
func (l *Scale) Formula(x *formula.Array) (*formula.Array, Layer) { return x.Mul(l.factor.Const()), l }
