package optim_test

import (
	"fmt"

	"example.com/nnctl/optim"
)

// Gradient descent on (w − 3)², with a rate that halves after every two epochs of one step.
func Example() {
	sgd, schedule := &optim.SGD{LearningRate: 0.25}, optim.Step{Every: 2, Shrink: 0.5}
	s := &optim.Span{Weights: []float32{0}, Gradients: []float32{0}}
	for epoch := range 4 {
		s.Gradients[0] = 2 * (s.Weights[0] - 3)
		s.Step, s.RateFactor = epoch+1, schedule.Factor(&optim.Progress{Epoch: epoch})
		sgd.Update(s)
		fmt.Println(s.RateFactor, s.Weights[0])
	}
	// Output:
	// 1 1.5
	// 1 2.25
	// 0.5 2.4375
	// 0.5 2.578125
}
