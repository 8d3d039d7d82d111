package layer

import (
	"math"

	"gorgonia.org/tensor"

	"example.com/nnctl/internal/kernel"
	"example.com/nnctl/layer/formula"
)

func init() {
	Register("gelu", "x · Φ(x), a smooth ReLU; Φ is the normal distribution function", GELU{})
}

// GELU is the Gaussian error linear unit of Hendrycks and Gimpel (2016), not its tanh approximation.
type GELU struct{ SameWidth }

// Forward computes y = x · Φ(x).
func (GELU) Forward(x, y *tensor.Dense) { kernel.GELU(Floats(y), Floats(x)) }

// Backward computes dx = dy · (Φ(x) + xφ(x)).
func (GELU) Backward(x, _, dy, dx *tensor.Dense) { kernel.GELUGrad(Floats(dx), Floats(dy), Floats(x)) }

// Formula implements [Exportable].
func (l GELU) Formula(x *formula.Array) (*formula.Array, Layer) {
	return x.Mul(x.Div(formula.Const(math.Sqrt2)).Erf().Add(formula.Const(1))).Div(formula.Const(2)), l
}

func (GELU) rowwise() {}
