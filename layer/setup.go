package layer

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"example.com/nnctl/internal/kernel"
)

// Limits on a network, far above what a table needs.
const (
	MaxLayers     = 1000
	MaxWidth      = 1 << 20
	MaxParameters = 100_000_000
	// MaxScratch bounds the numbers held for one batch: outputs, gradients and scratch space.
	MaxScratch = 1 << 30
)

// Setup is what a network gives a layer to work with. A request past a limit fails the network
// once the layer's Setup returns, so layers need not check.
type Setup struct {
	net  *Network
	path string
	err  error
}

// Training reports whether the network learns. If not, Backward is never called, and Forward must
// treat each row on its own and leave parameters and state alone: other goroutines share them.
func (s *Setup) Training() bool { return s.net.config.Training }

// Rand returns the network's seeded random source, for use in Setup and while training.
func (s *Setup) Rand() *rand.Rand { return s.net.random }

// MaxRows returns the number of rows in the largest batch.
func (s *Setup) MaxRows() int { return s.net.config.MaxRows }

// Ranks lists the layer's inputs that are the ranks of numeric columns, which run evenly from −1 to 1.
// It is nil if that is not known: for any layer but the first, and without data.bins.
func (s *Setup) Ranks() []int {
	if s.path != "layers.0" {
		return nil
	}
	return s.net.config.Ranks
}

// Scratch returns room for width numbers in each row of the largest batch.
func (s *Setup) Scratch(width int) []float32 {
	if !s.reserve(width) {
		return nil
	}
	return kernel.Alloc(width * s.MaxRows())
}

func (s *Setup) reserve(width int) bool {
	if s.err != nil {
		return false // the network has failed, so further requests need no memory
	}
	if width < 0 || width > (MaxScratch-s.net.scratch)/s.MaxRows() {
		s.err = fmt.Errorf("a batch of %d rows needs more than the limit of %d GB; use fewer units or a smaller training.batch_size",
			s.MaxRows(), MaxScratch>>28)
		return false
	}
	s.net.scratch += width * s.MaxRows()
	return true
}

// Param adds an array that the optimizer learns. Start gives the first value of its i-th number;
// see [Fill] and [Setup.Draw].
func (s *Setup) Param(name string, start func(i int) float64, shape ...int) *Param {
	return s.add(&Param{Name: name, Shape: shape, Learnt: true, start: start})
}

// State adds an array that is saved, and restored with the best epoch, but that only the layer changes.
func (s *Setup) State(name string, start func(i int) float64, shape ...int) *Param {
	return s.add(&Param{Name: name, Shape: shape, start: start})
}

// Fill starts every number of a parameter at the same value.
func Fill(value float64) func(int) float64 { return func(int) float64 { return value } }

// Draw starts a parameter from an initialiser.
func (s *Setup) Draw(init Initializer, site Site) func(int) float64 {
	return func(int) float64 { return init.Draw(s.Rand(), site) }
}

func (s *Setup) add(p *Param) *Param {
	p.Name = s.path + "." + p.Name
	size := 1.0
	for _, side := range p.Shape {
		size *= float64(max(side, 0))
	}
	switch {
	case size == 0 || p.start == nil:
		s.err = fmt.Errorf("parameter %s needs start values and a shape of positive sizes, not %v", p.Name, p.Shape)
	case size > float64(MaxParameters-s.net.size):
		s.err = fmt.Errorf("the network has more than %d parameters, which is the limit; use fewer units", MaxParameters)
	case slices.ContainsFunc(s.net.Params, func(q *Param) bool { return q.Name == p.Name }):
		s.err = fmt.Errorf("two parameters are called %s", p.Name)
	default:
		s.net.size += p.room()
		s.net.Params = append(s.net.Params, p)
	}
	return p
}
