package layer_test

import (
	"fmt"
	"log"

	"example.com/nnctl/layer"
)

// One step of backpropagation through one input, one hidden neuron and one output.
func Example() {
	net, err := layer.NewNetwork([]layer.Layer{
		&layer.Dense{Units: 1, Bias: new(false), Weights: [][]float64{{0.4}}}, layer.Sigmoid{},
		&layer.Dense{Units: 1, Bias: new(false), Weights: [][]float64{{0.7}}}, layer.Sigmoid{},
	}, layer.Config{Inputs: 1, MaxRows: 1, Training: true})
	if err != nil {
		log.Fatal(err)
	}
	const x, target = 0.5, 1
	pass, top := net.Pass(1), len(net.Layers)
	layer.Floats(pass.Values[0])[0] = x
	pass.Forward(0, top)
	output := layer.Floats(pass.Values[top])[0]
	layer.Floats(pass.Gradients[top])[0] = output - target // the slope of ½ (target − output)²
	pass.Backward(top)

	fmt.Printf("output %.4f\n", output)
	for _, p := range net.Params {
		fmt.Printf("∂E/∂%s %.4f\n", p.Name, p.Grad[0])
	}
	// Output:
	// output 0.5951
	// ∂E/∂layers.0.weight -0.0085
	// ∂E/∂layers.2.weight -0.0537
}
