package layer

import (
	"gorgonia.org/tensor"

	"example.com/nnctl/internal/kernel"
)

// A Pass is a chain's buffers, seen as a batch of a given number of rows.
type Pass struct {
	Rows int
	// Values holds the input, which the caller fills, then each layer's output.
	Values []*tensor.Dense
	// Gradients holds the gradient of the loss with respect to each of Values. It is nil where
	// nothing needs it.
	Gradients []*tensor.Dense

	steps []step
	first int
}

// A step is a layer with its tensors.
type step struct {
	layer        Layer
	x, y, dy, dx *tensor.Dense
	// If set, these do the work of this layer and the next, or of this one and the one before.
	withNext, withPrevious *kernel.Fused
}

// Forward runs layers from..to-1.
func (p *Pass) Forward(from, to int) {
	steps := p.steps[from:to]
	for i := 0; i < len(steps); i++ {
		if s := &steps[i]; s.withNext != nil && i+1 < len(steps) {
			s.withNext.Forward()
			i++
		} else {
			s.layer.Forward(s.x, s.y)
		}
	}
}

// Backward is backpropagation: it carries Gradients[top], which the caller fills, down through
// the layers below it.
func (p *Pass) Backward(top int) {
	for i := top - 1; i >= p.first; i-- {
		if s := &p.steps[i]; s.withPrevious != nil {
			s.withPrevious.Backward()
			i--
		} else {
			s.layer.Backward(s.x, s.y, s.dy, s.dx)
		}
	}
}
