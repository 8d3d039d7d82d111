package layer

import (
	"math"

	"gorgonia.org/tensor"

	"example.com/nnctl/internal/kernel"
	"example.com/nnctl/layer/formula"
)

func init() { Register("selu", "an elu scaled to keep signals at mean 0 and variance 1", SELU{}) }

const (
	seluAlpha = 1.6732632423543772
	seluScale = 1.0507009873554805
)

// SELU is the self-normalising unit of Klambauer and others (2017). It suits [Normal] start weights.
type SELU struct{ SameWidth }

// Forward computes y = λx, or λα(e^x − 1) below 0.
func (SELU) Forward(x, y *tensor.Dense) { kernel.ELU(Floats(y), Floats(x), seluAlpha, seluScale) }

// Backward computes dx = dy · λ where x is positive, and dy · λαe^x elsewhere.
func (SELU) Backward(x, _, dy, dx *tensor.Dense) {
	kernel.ELUGrad(Floats(dx), Floats(dy), Floats(x), seluAlpha, seluScale)
}

// Formula implements [Exportable].
func (l SELU) Formula(x *formula.Array) (*formula.Array, Layer) {
	y, _ := ELU{Alpha: seluAlpha}.Formula(x)
	return y.Mul(formula.Const(seluScale)), l
}

// Range implements [Bounded].
func (SELU) Range() (low, high float64) { return -seluScale * seluAlpha, math.Inf(1) }

func (SELU) rowwise() {}
