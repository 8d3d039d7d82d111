package trace

import (
	"fmt"
	"slices"
	"strings"

	"example.com/nnctl/layer"
)

// A notation names a network's numbers as textbooks do. Inputs are x, targets y and outputs ŷ.
// Neurons are numbered from the first layer to the last: neuron 3 has the sum z3, the bias b3, the
// activation a3, and δ3 = ∂E/∂z3. Weights are numbered in the same order.
type notation struct {
	values  [][]string // the inputs, then each layer's outputs
	targets []string
	deltas  map[string]string // by the name of a neuron's sum
	neurons map[int][]neuron  // by layer
	weights []weight
}

// A neuron holds the names of its weights, and of its bias if it has one.
type neuron struct {
	weights []string
	bias    string
}

// A weight is one learnt number. That of a neuron joins an input to an output of its layer.
type weight struct {
	name          string
	param         *layer.Param
	index         int
	layer, output int    // the layer is -1 if the weight is no neuron's
	input         string // "1" for a bias
}

func newNotation(n *network) *notation {
	names := &notation{
		values: [][]string{series("x", n.Inputs())}, targets: series("y", n.Outputs()),
		deltas: map[string]string{}, neurons: map[int][]neuron{},
	}
	first, next, numbered := 0, 1, 0
	for i, l := range n.Layers {
		width := n.Widths[i+1]
		weighted, sums := own[layer.Weighted](l)
		if activates := !sums && names.neurons[i-1] != nil && width == n.Widths[i]; !activates {
			first, next = next, next+width
		}
		switch {
		case i == len(n.Layers)-1:
			names.values = append(names.values, series("ŷ", width))
		case sums:
			names.values = append(names.values, numbers("z", first, width))
		default:
			names.values = append(names.values, numbers("a", first, width))
		}
		if sums {
			numbered += names.addNeurons(i, weighted, first, numbered+1)
		} else {
			numbered += names.addParams(n.Params, fmt.Sprintf("layers.%d.", i), numbered+1)
		}
	}
	return names
}

// addNeurons names the parts of layer i's neurons, and returns how many w's that took.
func (names *notation) addNeurons(i int, l layer.Weighted, firstNeuron, firstWeight int) int {
	weights, biases := l.Neurons()
	inputs := names.values[i]
	for j, sum := range names.values[i+1] {
		names.deltas[sum] = fmt.Sprint("δ", firstNeuron+j)
		unit := neuron{weights: numbers("w", firstWeight+j*len(inputs), len(inputs))}
		for k, name := range unit.weights {
			names.weights = append(names.weights, weight{name, weights, j*len(inputs) + k, i, j, inputs[k]})
		}
		if biases != nil {
			unit.bias = fmt.Sprint("b", firstNeuron+j)
			names.weights = append(names.weights, weight{unit.bias, biases, j, i, j, "1"})
		}
		names.neurons[i] = append(names.neurons[i], unit)
	}
	return weights.Len()
}

// addParams names the learnt numbers under a path, and returns how many there are.
func (names *notation) addParams(params []*layer.Param, path string, first int) (count int) {
	for _, p := range params {
		if p.Learnt && strings.HasPrefix(p.Name, path) {
			for index, name := range numbers("w", first+count, p.Len()) {
				names.weights = append(names.weights, weight{name: name, param: p, index: index, layer: -1})
			}
			count += p.Len()
		}
	}
	return count
}

// gradient names the derivative of the error with respect to a value.
func (names *notation) gradient(value string) string {
	if delta, ok := names.deltas[value]; ok {
		return delta
	}
	return partial("E", value)
}

func partial(of, by string) string { return "∂" + of + "/∂" + by }

func numbers(letter string, first, count int) (names []string) {
	for i := range count {
		names = append(names, fmt.Sprint(letter, first+i))
	}
	return names
}

// series numbers things from 1, unless there is only one.
func series(letter string, count int) []string {
	if count == 1 {
		return []string{letter}
	}
	return numbers(letter, 1, count)
}

// place writes where the i-th number of a parameter is, as in layers.0.weight[1][0].
func place(p *layer.Param, i int) string {
	indexes := ""
	for _, side := range slices.Backward(p.Shape) {
		indexes, i = fmt.Sprint("[", i%side, "]", indexes), i/side
	}
	return p.Name + indexes
}
