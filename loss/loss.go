// Package loss holds the measures of error that training makes small.
//
// Where PyTorch has the same loss, the definition is PyTorch's. To add one, implement [Loss] and
// call [Register]; [HalfSquaredError] is the one to read first. Training gives a zero field its
// default; a caller of Evaluate sets every field itself.
package loss

import (
	"gorgonia.org/tensor"

	"example.com/nnctl/internal/part"
)

// A Loss says how wrong each row of a batch is. Training weights the rows and averages them.
type Loss interface {
	// Evaluate fills b.Losses and b.Gradient. It may be called from several goroutines at once.
	Evaluate(b *Batch)
}

// A Batch holds float32 tensors of one shape, with a row for each example.
type Batch struct {
	Output, Target *tensor.Dense
	// Logits is the input of the last layer.
	Logits *tensor.Dense
	// Gradient takes the derivative of each row's loss with respect to its Output.
	Gradient *tensor.Dense
	// Losses takes each row's loss.
	Losses []float64
}

// OnLogits is a loss that needs a [layer.Probabilistic] last layer and stands in for its Backward:
// the Gradient that it gives is with respect to Logits. That stays exact where probabilities round to 0 or 1.
type OnLogits interface {
	Loss
	OnLogits()
}

var losses = part.NewFamily[Loss]("loss")

// Register makes the type of example available to specs, in the way of [layer.Register].
func Register(name, doc string, example Loss) { losses.Register(name, doc, example) }
