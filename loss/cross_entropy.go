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

// Evaluate implements [Loss]. For any class t, −log ŷᵢ = (zₜ − zᵢ) − log ŷₜ. It takes the likeliest,
// whose probability is never tiny.
func (c CrossEntropy) Evaluate(b *Batch) {
	output, logits := layer.Floats(b.Output), layer.Floats(b.Logits)
	target, gradient := layer.Floats(b.Target), layer.Floats(b.Gradient)
	width := b.Output.Shape()[1]
	kept, spread := float32(1-c.LabelSmoothing), float32(c.LabelSmoothing/float64(max(width, 2)))
	logTop := gradient[:len(b.Losses)] // borrowed, to take all the logarithms at once
	for r := range b.Losses {
		top := r*width + likeliest(output[r*width:][:width])
		topLogit, topProbability := logits[top], output[top]
		if width == 1 { // the other class has a logit of 0
			topLogit, topProbability = max(topLogit, 0), max(topProbability, 1-topProbability)
		}
		var sum, mass float32
		for i := r * width; i < (r+1)*width; i++ {
			y := target[i]*kept + spread
			sum += y * (topLogit - logits[i])
			mass += y
		}
		if width == 1 {
			sum += (1 - mass) * topLogit
		}
		b.Losses[r], logTop[r] = float64(sum), topProbability
	}
	kernel.Log(logTop, logTop)
	for r, logarithm := range logTop {
		b.Losses[r] -= float64(logarithm)
	}
	for i, y := range target {
		gradient[i] = output[i] - (y*kept + spread)
	}
}

// likeliest returns the index of the largest probability. Their bits sort as they do, and
// comparing those needs no branch, which would be mispredicted.
func likeliest(probabilities []float32) int {
	var best uint64
	for i, p := range probabilities {
		best = max(best, uint64(math.Float32bits(p))<<32|uint64(i))
	}
	return int(uint32(best))
}
