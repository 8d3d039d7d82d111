package layer

import (
	"math"

	"gorgonia.org/tensor"

	"example.com/nnctl/internal/kernel"
	"example.com/nnctl/layer/formula"
)

func init() { Register("elu", "x, or alpha · (e^x − 1) below 0", ELU{}) }

// ELU is the exponential linear unit of Clevert, Unterthiner and Hochreiter (2016).
type ELU struct {
	SameWidth
	Alpha float64 `json:"alpha" default:"1" above:"0" doc:"how far below 0 the output can go"`
}

// Forward computes y = x, or α(e^x − 1) below 0.
func (l ELU) Forward(x, y *tensor.Dense) { kernel.ELU(Floats(y), Floats(x), float32(l.Alpha), 1) }

// Backward computes dx = dy where x is positive, and dy · αe^x elsewhere.
func (l ELU) Backward(x, _, dy, dx *tensor.Dense) {
	kernel.ELUGrad(Floats(dx), Floats(dy), Floats(x), float32(l.Alpha), 1)
}

// Formula implements [Exportable].
func (l ELU) Formula(x *formula.Array) (*formula.Array, Layer) {
	below := x.Exp().Sub(formula.Const(1)).Mul(formula.Const(l.Alpha))
	return x.IfLess(formula.Const(0), below, x), l
}

// Range implements [Bounded].
func (l ELU) Range() (low, high float64) { return -l.Alpha, math.Inf(1) }

func (ELU) rowwise() {}
