package layer

import (
	"gorgonia.org/tensor"

	"example.com/nnctl/internal/kernel"
	"example.com/nnctl/layer/formula"
)

func init() { Register("silu", "x · sigmoid(x), a smooth ReLU", SiLU{}) }

// SiLU is a smooth ReLU, also called swish.
type SiLU struct{ SameWidth }

// Forward computes y = x · σ(x).
func (SiLU) Forward(x, y *tensor.Dense) { kernel.SiLU(Floats(y), Floats(x)) }

// Backward computes dx = dy · σ(x)(1 + x(1 − σ(x))).
func (SiLU) Backward(x, _, dy, dx *tensor.Dense) { kernel.SiLUGrad(Floats(dx), Floats(dy), Floats(x)) }

// Formula implements [Exportable].
func (l SiLU) Formula(x *formula.Array) (*formula.Array, Layer) { return x.Mul(x.Sigmoid()), l }

func (SiLU) rowwise() {}
