package layer

import (
	"errors"

	"gorgonia.org/tensor"

	"example.com/nnctl/internal/kernel"
	"example.com/nnctl/layer/formula"
)

func init() { Register("softmax", "turns a row into probabilities that sum to 1", Softmax{}) }

// Softmax turns each row of logits into a probability distribution.
type Softmax struct{}

// Setup refuses a single input, whose softmax is always 1.
func (Softmax) Setup(_ *Setup, inputs int) (int, error) {
	if inputs < 2 {
		return 0, errors.New("the softmax of one unit is always 1; use a unit for each class, or a sigmoid")
	}
	return inputs, nil
}

// Forward computes yᵢ = e^xᵢ / Σ e^xⱼ.
func (Softmax) Forward(x, y *tensor.Dense) { kernel.Softmax(Floats(y), Floats(x), x.Shape()[1]) }

// Backward computes dxᵢ = yᵢ (dyᵢ − Σ dyⱼ yⱼ).
func (Softmax) Backward(_, y, dy, dx *tensor.Dense) {
	kernel.SoftmaxGrad(Floats(dx), Floats(dy), Floats(y), y.Shape()[1])
}

// Formula implements [Exportable].
func (l Softmax) Formula(x *formula.Array) (*formula.Array, Layer) {
	powers := x.Sub(x.Largest().Named("largest")).Exp().Named("e^(x − largest)")
	return powers.Div(powers.Sum().Named("sum")), l
}

// Range implements [Bounded].
func (Softmax) Range() (low, high float64) { return 0, 1 }

// SumsToOne implements [Probabilistic].
func (Softmax) SumsToOne() bool { return true }

func (Softmax) rowwise() {}
