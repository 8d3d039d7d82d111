package layer

import (
	"gorgonia.org/tensor"

	"example.com/nnctl/internal/kernel"
	"example.com/nnctl/layer/formula"
)

func init() { Register("tanh", "the hyperbolic tangent, from −1 to 1", Tanh{}) }

// Tanh squashes each number to between −1 and 1.
type Tanh struct{ SameWidth }

// Forward computes y = tanh x.
func (Tanh) Forward(x, y *tensor.Dense) { kernel.Tanh(Floats(y), Floats(x)) }

// Backward computes dx = dy · (1 − y²).
func (Tanh) Backward(_, y, dy, dx *tensor.Dense) { kernel.TanhGrad(Floats(dx), Floats(dy), Floats(y)) }

// Formula implements [Exportable].
func (l Tanh) Formula(x *formula.Array) (*formula.Array, Layer) { return x.Tanh(), l }

// Range implements [Bounded].
func (Tanh) Range() (low, high float64) { return -1, 1 }

func (Tanh) rowwise() {}

func (Tanh) activation() kernel.Activation { return kernel.TanhActivation }
