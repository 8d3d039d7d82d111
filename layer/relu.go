package layer

import (
	"math"

	"gorgonia.org/tensor"

	"example.com/nnctl/internal/kernel"
	"example.com/nnctl/layer/formula"
)

func init() { Register("relu", "max(x, 0)", ReLU{}) }

// ReLU zeroes negative numbers.
type ReLU struct{ SameWidth }

// Forward computes y = max(x, 0).
func (ReLU) Forward(x, y *tensor.Dense) { kernel.ReLU(Floats(y), Floats(x)) }

// Backward computes dx = dy where y is positive, and 0 elsewhere.
func (ReLU) Backward(_, y, dy, dx *tensor.Dense) { kernel.ReLUGrad(Floats(dx), Floats(dy), Floats(y)) }

// Formula implements [Exportable].
func (l ReLU) Formula(x *formula.Array) (*formula.Array, Layer) { return x.Max(formula.Const(0)), l }

// Range implements [Bounded].
func (ReLU) Range() (low, high float64) { return 0, math.Inf(1) }

func (ReLU) rowwise() {}

func (ReLU) activation() kernel.Activation { return kernel.ReLUActivation }
