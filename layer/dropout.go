package layer

import (
	"math/rand/v2"

	"gorgonia.org/tensor"

	"example.com/nnctl/internal/kernel"
	"example.com/nnctl/layer/formula"
)

func init() {
	Register("dropout", "zeroes inputs at random while training, and scales the rest up to match", &Dropout{})
}

// Dropout keeps units from relying on one another. Outside training it passes its input on.
type Dropout struct {
	Rate *float64 `json:"rate" default:"0.5" min:"0" below:"1" doc:"the chance that an input is zeroed"`

	random *rand.Rand // nil if nothing is dropped
	seed   uint32     // decides the present mask
}

// Setup takes the random source.
func (l *Dropout) Setup(s *Setup, inputs int) (int, error) {
	if s.Training() && *l.Rate > 0 {
		l.random = s.Rand()
	}
	return inputs, nil
}

// Forward computes y = x · mask, where each number of a new mask is 0 or 1 / (1 − rate).
func (l *Dropout) Forward(x, y *tensor.Dense) {
	if l.random != nil {
		l.seed = l.random.Uint32()
	}
	l.applyMask(Floats(y), Floats(x))
}

// Backward computes dx = dy · mask.
func (l *Dropout) Backward(_, _, dy, dx *tensor.Dense) { l.applyMask(Floats(dx), Floats(dy)) }

// Formula implements [Exportable].
func (l *Dropout) Formula(x *formula.Array) (*formula.Array, Layer) { return x, l }

func (l *Dropout) applyMask(to, from []float32) {
	if l.random == nil {
		copy(to, from)
		return
	}
	kernel.Dropout(to, from, l.seed, *l.Rate)
}
