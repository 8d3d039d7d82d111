package layer

import (
	"math"

	"gorgonia.org/tensor"

	"example.com/nnctl/internal/kernel"
	"example.com/nnctl/layer/formula"
)

func init() { Register("softplus", "log(1 + e^x), a smooth ReLU that stays above 0", Softplus{}) }

// Softplus makes every number positive.
type Softplus struct{ SameWidth }

// Forward computes y = log(1 + e^x).
func (Softplus) Forward(x, y *tensor.Dense) { kernel.Softplus(Floats(y), Floats(x)) }

// Backward computes dx = dy · σ(x).
func (Softplus) Backward(x, _, dy, dx *tensor.Dense) {
	kernel.SoftplusGrad(Floats(dx), Floats(dy), Floats(x))
}

// Formula implements [Exportable].
func (l Softplus) Formula(x *formula.Array) (*formula.Array, Layer) {
	minusSize := x.Min(x.Mul(formula.Const(-1))) // e^−|x| cannot overflow
	return x.Max(formula.Const(0)).Add(minusSize.Exp().Add(formula.Const(1)).Log()), l
}

// Range implements [Bounded].
func (Softplus) Range() (low, high float64) { return 0, math.Inf(1) }

func (Softplus) rowwise() {}
