package loss

import (
	"math"

	"example.com/nnctl/internal/kernel"
	"example.com/nnctl/layer"
)

func init() {
	Register("cross_entropy", "−log of the true class's probability; follows a softmax, or a sigmoid of one unit", CrossEntropy{})
}

// CrossEntropy is E = −Σ y log ŷ, whose derivative with respect to the logits is ŷ − y.
type CrossEntropy struct {
	LabelSmoothing float64 `json:"label_smoothing" min:"0" below:"1" doc:"the share of each target that is spread evenly over all classes"`
}

// OnLogits implements [OnLogits].
func (CrossEntropy) OnLogits() {}

// Evaluate implements [Loss].
func (c CrossEntropy) Evaluate(b *Batch) {
	output, logits := layer.Floats(b.Output), layer.Floats(b.Logits)
	target, gradient := layer.Floats(b.Target), layer.Floats(b.Gradient)
	width := b.Output.Shape()[1]
	kept, spread := float32(1-c.LabelSmoothing), float32(c.LabelSmoothing/float64(max(width, 2)))
	if width > 1 {
		kernel.CrossEntropy(b.Losses, gradient, output, logits, target, width, kept, spread)
		return
	}
	// One unit stands for two classes, the other with a logit of 0. Then
	// E = max(z, 0) − y·z + log(1 + e^−|z|), in which nothing overflows.
	tail := gradient // borrowed, to take all the logarithms at once
	for r, z := range logits {
		tail[r] = -float32(math.Abs(float64(z)))
	}
	kernel.Softplus(tail, tail)
	for r, z := range logits {
		y := target[r]*kept + spread
		b.Losses[r] = float64(max(z, 0) - y*z + tail[r])
		gradient[r] = output[r] - y
	}
}
