package loss

import (
	"math"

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
	for r := range b.Losses {
		// −log ŷᵢ = (top logit − zᵢ) − log(top probability), and the top probability is never tiny.
		topLogit, topProbability := float32(math.Inf(-1)), float32(0)
		if width == 1 {
			topLogit, topProbability = 0, 1-output[r] // the other class, whose logit is 0
		}
		for i := r * width; i < (r+1)*width; i++ {
			topLogit, topProbability = max(topLogit, logits[i]), max(topProbability, output[i])
		}
		var sum, mass float32
		for i := r * width; i < (r+1)*width; i++ {
			y := target[i]*kept + spread
			gradient[i] = output[i] - y
			sum += y * (topLogit - logits[i])
			mass += y
		}
		if width == 1 {
			sum += (1 - mass) * topLogit
		}
		b.Losses[r] = float64(sum) - math.Log(float64(topProbability))
	}
}
