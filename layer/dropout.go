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

	random   *rand.Rand
	mask     []float32      // nil if nothing is dropped
	patterns [16][4]float32 // the stretch of mask that each four bits stand for
}

// Setup makes room for the mask.
func (l *Dropout) Setup(s *Setup, inputs int) (int, error) {
	if !s.Training() || *l.Rate == 0 {
		return inputs, nil
	}
	l.random, l.mask = s.Rand(), s.Scratch(inputs+1+63/s.MaxRows()) // room to finish the last 64 numbers
	for dropped := range l.patterns {
		for bit := range 4 {
			if dropped>>bit&1 == 0 {
				l.patterns[dropped][bit] = float32(1 / (1 - *l.Rate))
			}
		}
	}
	return inputs, nil
}

// Forward computes y = x · mask, where each number of a new mask is 0 or 1 / (1 − rate).
func (l *Dropout) Forward(x, y *tensor.Dense) {
	if l.mask != nil {
		l.drawMask(len(Floats(x)))
	}
	l.applyMask(Floats(y), Floats(x))
}

// Backward computes dx = dy · mask.
func (l *Dropout) Backward(_, _, dy, dx *tensor.Dense) { l.applyMask(Floats(dx), Floats(dy)) }

// Formula implements [Exportable].
func (l *Dropout) Formula(x *formula.Array) (*formula.Array, Layer) { return x, l }

func (l *Dropout) applyMask(to, from []float32) {
	if l.mask == nil {
		copy(to, from)
		return
	}
	kernel.Mul(to, from, l.mask)
}

func (l *Dropout) drawMask(size int) {
	rate := uint64(*l.Rate * (1 << 64))
	for start := 0; start < size; start += 64 {
		stretch, dropped := (*[64]float32)(l.mask[start:]), coinFlips(l.random, rate)
		for i := 0; i < 64; i, dropped = i+4, dropped>>4 {
			*(*[4]float32)(stretch[i:]) = l.patterns[dropped&15]
		}
	}
}

// coinFlips returns 64 bits, each set with probability chance / 2⁶⁴. It compares 64 random numbers
// with chance, digit by binary digit; a digit settles half of them, so about 7 draws settle all.
func coinFlips(random *rand.Rand, chance uint64) (below uint64) {
	for tied := ^uint64(0); tied != 0 && chance != 0; chance <<= 1 {
		differing := tied & random.Uint64()
		below |= differing * (chance >> 63)
		tied &^= differing
	}
	return below
}
