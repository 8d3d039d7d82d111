package model

import "example.com/nnctl/internal/kernel"

// averageEvery is the number of steps between two looks at the weights, which change little in one.
const averageEvery = 4

// An average is a running mean of a network's weights. It has less of the batches' noise than the
// weights of any one step, so an epoch can be judged while the learning rate is still high.
type average struct {
	values []float32 // nil if there is no averaging
	steps  float64   // how far back it reaches
}

func newAverage(start []float32, steps float64) average {
	if steps <= averageEvery {
		return average{}
	}
	a := average{kernel.Alloc(len(start)), steps}
	copy(a.values, start)
	return a
}

// follow takes in the weights after a step. Early on it reaches back over a third of the steps so
// far, so that the start values are soon forgotten.
func (a *average) follow(weights []float32, step int) {
	if step > averageEvery && step%averageEvery != 0 {
		return
	}
	share := float32(min(1, averageEvery/min(a.steps, float64(step)/3)))
	kernel.Scale(a.values, a.values, 1-share)
	kernel.AddScaled(a.values, weights, share)
}
