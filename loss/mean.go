package loss

import "example.com/nnctl/layer"

// averageOverOutputs evaluates a loss that is the mean, over a row's outputs, of a cost of ŷ − y.
func averageOverOutputs(b *Batch, costOf func(gap float64) (cost, slope float64)) {
	output, target, gradient := layer.Floats(b.Output), layer.Floats(b.Target), layer.Floats(b.Gradient)
	width := b.Output.Shape()[1]
	share := 1 / float64(width)
	for r := range b.Losses {
		sum := 0.0
		for i := r * width; i < (r+1)*width; i++ {
			cost, slope := costOf(float64(output[i]) - float64(target[i]))
			gradient[i] = float32(slope * share)
			sum += cost
		}
		b.Losses[r] = sum * share
	}
}
