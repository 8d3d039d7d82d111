package layer

import (
	"gorgonia.org/tensor"

	"example.com/nnctl/internal/kernel"
	"example.com/nnctl/layer/formula"
)

func init() { Register("leaky_relu", "x, or slope · x below 0", LeakyReLU{}) }

// LeakyReLU is a ReLU that lets a little of a negative number through, so that no unit dies.
type LeakyReLU struct {
	SameWidth
	Slope *float64 `json:"slope" default:"0.01" min:"0" doc:"the slope below 0"`
}

// Forward computes y = x, or slope · x below 0.
func (l LeakyReLU) Forward(x, y *tensor.Dense) {
	kernel.LeakyReLU(Floats(y), Floats(x), float32(*l.Slope))
}

// Backward computes dx = dy where x is positive, and dy · slope elsewhere.
func (l LeakyReLU) Backward(x, _, dy, dx *tensor.Dense) {
	kernel.LeakyReLUGrad(Floats(dx), Floats(dy), Floats(x), float32(*l.Slope))
}

// Formula implements [Exportable].
func (l LeakyReLU) Formula(x *formula.Array) (*formula.Array, Layer) {
	return x.IfLess(formula.Const(0), x.Mul(formula.Const(*l.Slope)), x), l
}

func (LeakyReLU) rowwise() {}
