package layer

import (
	"gorgonia.org/tensor"

	"example.com/nnctl/internal/kernel"
	"example.com/nnctl/layer/formula"
)

func init() { Register("sigmoid", "1 / (1 + e^−x), from 0 to 1", Sigmoid{}) }

// Sigmoid squashes each number to between 0 and 1.
type Sigmoid struct{ SameWidth }

// Forward computes y = 1 / (1 + e^−x).
func (Sigmoid) Forward(x, y *tensor.Dense) { kernel.Sigmoid(Floats(y), Floats(x)) }

// Backward computes dx = dy · y(1 − y).
func (Sigmoid) Backward(_, y, dy, dx *tensor.Dense) {
	kernel.SigmoidGrad(Floats(dx), Floats(dy), Floats(y))
}

// Formula implements [Exportable].
func (l Sigmoid) Formula(x *formula.Array) (*formula.Array, Layer) { return x.Sigmoid(), l }

// Range implements [Bounded].
func (Sigmoid) Range() (low, high float64) { return 0, 1 }

// SumsToOne implements [Probabilistic].
func (Sigmoid) SumsToOne() bool { return false }

func (Sigmoid) rowwise() {}

func (Sigmoid) activation() kernel.Activation { return kernel.SigmoidActivation }
