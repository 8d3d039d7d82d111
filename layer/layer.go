// Package layer holds the building blocks of a network, and runs them forward and backward.
//
// A layer is a struct that implements [Layer]. Its exported fields are its options in a spec; see
// [Register]. [Dense] and [Sigmoid] are the ones to read first.
//
// To add a layer, ask [Setup] for parameters, state and scratch space, multiply with
// [Setup.MatMul], and test the result with [example.com/nnctl/layer/layertest.Check]. Layers run
// in a [Network], which copies them and gives zero fields their defaults.
package layer

import (
	"unsafe"

	"gorgonia.org/tensor"

	"example.com/nnctl/internal/part"
)

// A Layer maps a batch of rows to another. Every tensor is float32, contiguous, has one row for
// each example, and belongs to the caller, so that a step allocates nothing.
type Layer interface {
	// Setup asks s for the layer's parameters and scratch space, and returns its output width.
	// Every network has its own copy of a layer, so Setup may keep what it gets in private fields.
	Setup(s *Setup, inputs int) (outputs int, err error)
	// Forward computes y from x.
	Forward(x, y *tensor.Dense)
	// Backward follows a Forward of the same x and y. From dy, the gradient of the loss with respect
	// to y, it overwrites dx and the Grad of each parameter. For the first layer that has
	// parameters dx is nil, as nothing before it can learn.
	Backward(x, y, dy, dx *tensor.Dense)
}

// SameWidth is the Setup of a layer that has no parameters and as many outputs as inputs. Embed it.
type SameWidth struct{}

// Setup implements [Layer].
func (SameWidth) Setup(_ *Setup, inputs int) (int, error) { return inputs, nil }

// Bounded is a layer whose outputs lie in a range. Targets are scaled into the last layer's.
type Bounded interface {
	Range() (low, high float64)
}

// Probabilistic is a layer that turns logits into probabilities.
type Probabilistic interface {
	// SumsToOne reports whether a row's outputs are one distribution, or each a probability apart.
	SumsToOne() bool
}

// Preset is a layer that can be given its start weights. Where one is, each numeric column of the
// table is exactly one input, so that the weights meet the inputs they were written for.
type Preset interface {
	HasStartValues() bool
}

var layers = part.NewFamily[Layer]("layer")

// Register makes the type of example available to specs and saved models as {"type": name}. Call it
// from an init function. It panics if the name is taken.
//
// The struct's exported fields are the layer's options, described by these tags:
//
//	json:"units"         the key
//	doc:"…"              a line for `nnctl parts` and for editors
//	default:"0.5"        the value of an absent key or a zero field; use a pointer if zero is a valid choice
//	required:"true"      the key must be given
//	example:"16"         a typical value of a required key, for `nnctl parts`
//	enum:"a,b"           the allowed strings
//	min, max, above, below  bounds on a number
func Register(name, doc string, example Layer) { layers.Register(name, doc, example) }

// Floats returns the elements of a tensor that a layer or a loss was given, row after row, or nil
// for a nil tensor. Use it in place of the tensor's Data method, which can crash the collector.
func Floats(t *tensor.Dense) []float32 {
	if t == nil {
		return nil
	}
	n := len(t.Raw) / 4
	return (*(*[]float32)(unsafe.Pointer(&t.Raw)))[:n:n] // unsafe.Slice's checks would slow a one-row step
}

// Rows returns the number of rows in a batch.
func Rows(t *tensor.Dense) int { return t.Shape()[0] }

// Row returns one row of a batch.
func Row(t *tensor.Dense, row int) []float32 {
	width := t.Shape()[1]
	return Floats(t)[row*width:][:width]
}
