package loss

import "example.com/nnctl/layer"

func init() {
	Register("half_squared_error", "½ Σ (y − ŷ)² over a row's outputs, as in the textbooks", HalfSquaredError{})
}

// HalfSquaredError is E = ½ Σ (y − ŷ)², whose derivative is ŷ − y.
type HalfSquaredError struct{}

// Evaluate implements [Loss].
func (HalfSquaredError) Evaluate(b *Batch) {
	output, target, gradient := layer.Floats(b.Output), layer.Floats(b.Target), layer.Floats(b.Gradient)
	width := b.Output.Shape()[1]
	for r := range b.Losses {
		sum := 0.0
		for i := r * width; i < (r+1)*width; i++ {
			gap := output[i] - target[i]
			gradient[i] = gap
			sum += float64(gap) * float64(gap)
		}
		b.Losses[r] = sum / 2
	}
}
