package loss_test

import (
	"fmt"

	"gorgonia.org/tensor"

	"example.com/nnctl/layer"
	"example.com/nnctl/loss"
)

// Huber's gradient stops growing at delta, so the outlier in the second row pulls no harder than that.
func Example() {
	column := func(numbers ...float32) *tensor.Dense {
		return tensor.New(tensor.WithShape(len(numbers), 1), tensor.WithBacking(numbers))
	}
	b := &loss.Batch{Output: column(1.5, 2), Target: column(1, 100), Gradient: column(0, 0), Losses: make([]float64, 2)}
	for _, l := range []loss.Loss{loss.HalfSquaredError{}, loss.Huber{Delta: 1}} {
		l.Evaluate(b)
		fmt.Println("losses", b.Losses, "gradient", layer.Floats(b.Gradient))
	}
	// Output:
	// losses [0.125 4802] gradient [0.5 -98]
	// losses [0.125 97.5] gradient [0.5 -1]
}
