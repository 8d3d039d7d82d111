// Package optim holds the rules that turn gradients into changes of the weights, and the schedules
// of their learning rate. Updates and defaults are those of PyTorch.
//
// To add one, implement [Optimizer] or [Schedule], and call [Register] or [RegisterSchedule].
// Training gives a zero field its default; a caller of Update or Factor sets every field itself.
package optim

import "example.com/nnctl/internal/part"

// An Optimizer keeps nothing between steps itself: training holds its memory, so that any
// optimizer can be checkpointed and shared among threads.
type Optimizer interface {
	// Memory returns how many numbers the optimizer remembers for each weight.
	Memory() int
	// Update takes one step on a span of the weights.
	Update(s *Span)
}

// A Span is a stretch of a network's flat vectors. Its slices are all of one length.
// Among the weights is padding, whose gradient is always 0.
type Span struct {
	Weights, Gradients []float32
	// Memory starts at 0, and is as the last Update left it.
	Memory [][]float32
	// Step counts the updates, from 1.
	Step int
	// RateFactor multiplies the learning rate, and DecayFactor the weight decay. They come from
	// the schedule and from training.groups, and are otherwise 1.
	RateFactor, DecayFactor float64
}

// FullBatch is an optimizer that works only if each step sees all the training rows.
type FullBatch interface {
	Optimizer
	FullBatch()
}

var optimizers = part.NewFamily[Optimizer]("optimizer")

// Register makes the type of example available to specs. Its fields take the tags of layer.Register.
func Register(name, doc string, example Optimizer) { optimizers.Register(name, doc, example) }
