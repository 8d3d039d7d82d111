package layer_test

import (
	"math"
	"slices"
	"testing"

	"example.com/nnctl/internal/part"
	"example.com/nnctl/internal/parttest"
	"example.com/nnctl/layer"
)

const initInputs, initUnits = 100, 1100

// A spread is how numbers lie around 0. A limit of 0 means a bell curve.
type spread struct {
	std, limit float64
	zeroBiases bool
}

func evenly(limit float64, zeroBiases bool) spread {
	return spread{limit / math.Sqrt(3), limit, zeroBiases}
}

func TestInitialisersHaveTheirSpread(t *testing.T) {
	glorot := evenly(math.Sqrt(6.0/(initInputs+initUnits)), true)
	byDefault := map[string]spread{
		"uniform": evenly(0.1, false),
		"normal":  {std: 0.1},
		"glorot":  glorot,
		"he":      {std: math.Sqrt(0.02), zeroBiases: true},
		"zeros":   {zeroBiases: true},
	}
	parttest.Each(t, func(t *testing.T, init layer.Initializer) { wantSpread(t, init, byDefault[part.Name(init)]) })
	wantSpread(t, nil, glorot)
	wantSpread(t, layer.Uniform{Limit: 0.5}, evenly(0.5, false))
	wantSpread(t, layer.Normal{Std: 3}, spread{std: 3})
}

func wantSpread(t *testing.T, init layer.Initializer, want spread) {
	t.Helper()
	net := network(t, layer.Config{Inputs: initInputs, MaxRows: 1, Seed: 1}, &layer.Dense{Units: initUnits, Init: init})
	mean, std, largest := moments(net.Params[0].Numbers())
	if math.Abs(mean) > 0.02*want.std || math.Abs(std-want.std) > 0.01*want.std {
		t.Errorf("weights have mean %g and std %g, want 0 and %g", mean, std, want.std)
	}
	if want.limit > 0 && math.Abs(largest/want.limit-1) > 1e-3 || want.limit == 0 && largest < 3.5*want.std {
		t.Errorf("the largest weight is %g, want %+v", largest, want)
	}
	if want.zeroBiases {
		want.std = 0
	}
	if _, std, _ := moments(net.Params[1].Numbers()); math.Abs(std-want.std) > 0.1*want.std {
		t.Errorf("biases have std %g, want %g", std, want.std)
	}
}

func moments(numbers []float32) (mean, rootMeanSquare, largest float64) {
	var sum, squares float64
	for _, number := range numbers {
		x := float64(number)
		sum, squares, largest = sum+x, squares+x*x, max(largest, math.Abs(x))
	}
	count := float64(len(numbers))
	return sum / count, math.Sqrt(squares / count), largest
}

func TestGivenStartValuesJoinInputIToUnitJ(t *testing.T) {
	dense := &layer.Dense{Units: 2, Weights: [][]float64{{1, 2, 3}, {4, 5, 6}}, Biases: []float64{0.5, -1}}
	net := network(t, layer.Config{Inputs: 3, MaxRows: 1}, dense)
	parttest.Close(t, "y", output(net, []float32{100, 10, 1}), []float64{123.5, 455}, 0)
	parttest.Close(t, "weight", net.Params[0].Numbers(), slices.Concat(dense.Weights...), 0)
}

func TestBiasInitCoversOnlyBiases(t *testing.T) {
	net := network(t, layer.Config{Inputs: 3, MaxRows: 1}, &layer.Dense{Units: 2, Init: layer.Zeros{}, BiasInit: layer.Normal{}})
	if weights, biases := net.Params[0].Numbers(), net.Params[1].Numbers(); !slices.Equal(weights, make([]float32, 6)) || slices.Contains(biases, 0) {
		t.Errorf("weights %v, biases %v", weights, biases)
	}
}
