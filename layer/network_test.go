package layer_test

import (
	"slices"
	"strings"
	"sync"
	"testing"

	"example.com/nnctl/internal/parttest"
	"example.com/nnctl/layer"
)

func TestNetworksThatCannotBeAreRefused(t *testing.T) {
	small := layer.Config{Inputs: 2, MaxRows: 1}
	spec := func(text string) []layer.Layer { return parttest.Decode[[]layer.Layer](t, text) }
	loop := &layer.Residual{}
	loop.Layers = []layer.Layer{loop}
	relus := slices.Repeat([]layer.Layer{layer.ReLU{}}, layer.MaxLayers)
	for _, c := range []struct {
		layers []layer.Layer
		config layer.Config
		want   string
	}{
		{nil, small, "needs at least one layer"},
		{relus[:1], layer.Config{MaxRows: 1}, "a network takes 1 to 1048576 inputs"},
		{relus[:1], layer.Config{Inputs: layer.MaxWidth + 1, MaxRows: 1}, "a network takes 1 to 1048576 inputs"},
		{relus[:1], layer.Config{Inputs: 1}, "at least one row"},
		{[]layer.Layer{nil}, small, "layers.0: must not be nil"},
		{[]layer.Layer{struct{ layer.ReLU }{}}, small, "is not registered"},
		{[]layer.Layer{&layer.Dense{}}, small, "layers.0.units: the key is missing"},
		{[]layer.Layer{&layer.Dense{Units: -1}}, small, "layers.0.units: must be at least 1"},
		{[]layer.Layer{loop}, small, "contains itself"},
		{[]layer.Layer{&layer.Residual{Layers: relus}}, small, "layers.0.layers: the network has more than 1000 layers"},
		{spec(`[{"type": "dense", "units": 1048576}, {"type": "dense", "units": 1048576}]`), small, "layers.1 (dense): the network has more than 100000000 parameters"},
		{spec(`["layer_norm"]`), layer.Config{Inputs: 1 << 20, MaxRows: 1 << 30}, "layers.0 (layer_norm): a batch of 1073741824 rows needs more than the limit of 4 GB"},
		{spec(`[{"type": "dense", "units": 1}, "softmax"]`), small, "layers.1 (softmax): the softmax of one unit"},
		{spec(`[{"type": "dense", "units": 1}, "layer_norm"]`), small, "layers.1 (layer_norm): a row of one number"},
		{spec(`[{"type": "dense", "units": 2, "weights": [[1, 2]]}]`), small, "weights has 1 rows, but units is 2"},
		{spec(`[{"type": "dense", "units": 1, "weights": [[1]]}]`), small, "weights.0 has 1 numbers, but the layer gets 2 inputs"},
		{spec(`[{"type": "dense", "units": 1, "biases": [1, 2]}]`), small, "biases has 2 numbers, but units is 1"},
		{spec(`[{"type": "dense", "units": 1, "biases": [1], "bias": false}]`), small, "but bias is false"},
		{spec(`[{"type": "residual", "layers": []}]`), small, "layers.0 (residual): layers is empty"},
		{
			spec(`["relu", {"type": "residual", "layers": [{"type": "residual", "layers": [{"type": "dense", "units": 3}]}]}]`), small,
			"layers.1.layers.0 (residual): its layers give 3 outputs, which cannot be added to its 2 inputs; end them with a dense layer of 2 units",
		},
		{spec(`["scale"]`), layer.Config{Inputs: 2, MaxRows: 1, Values: []float32{1}}, "values, not 1"},
	} {
		if _, err := layer.NewNetwork(c.layers, c.config); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
	network(t, small, relus...) // the limit itself is allowed
}

func mixedLayers(t *testing.T) []layer.Layer {
	return parttest.Decode[[]layer.Layer](t, `["tanh", "batch_norm", {"type": "dense", "units": 200}, "dropout",
		{"type": "residual", "layers": ["layer_norm", {"type": "low_rank", "rank": 90}]}, {"type": "dense", "units": 3}]`)
}

// step returns all that one training step on a fixed batch leaves behind.
func step(net *layer.Network, rows int) []float32 {
	pass, top := forward(net, wave(rows*net.Inputs())), len(net.Layers)
	copy(layer.Floats(pass.Gradients[top]), wave(rows*net.Outputs()))
	pass.Backward(top)
	return slices.Concat(layer.Floats(pass.Values[top]), net.Gradients, net.Values)
}

func TestOnlyTheSeedDecidesAStep(t *testing.T) {
	with := func(seed uint64, threads, maxRows int) []float32 {
		config := layer.Config{Inputs: 100, MaxRows: maxRows, Training: true, Seed: seed, Threads: threads}
		return step(network(t, config, mixedLayers(t)...), 130)
	}
	first := with(1, 1, 130)
	if !slices.Equal(first, with(1, 3, 200)) {
		t.Error("threads or spare rows changed the result")
	}
	if slices.Equal(first, with(2, 1, 130)) {
		t.Error("another seed gave the same result")
	}
}

func TestLearntValuesComeFirstAndMatchTheGradients(t *testing.T) {
	net := network(t, layer.Config{Inputs: 5, MaxRows: 2, Training: true}, mixedLayers(t)...)
	owner := map[int]string{}
	for _, p := range net.Params {
		if p.Learnt != (p.Start < len(net.Gradients)) || p.Learnt != (p.Grad != nil) {
			t.Errorf("%s (learnt: %t) starts at %d, and %d values are learnt", p.Name, p.Learnt, p.Start, len(net.Gradients))
		}
		for i := range p.Len() {
			at := p.Start + p.Index(i)
			if owner[at] != "" || &p.Value[p.Index(i)] != &net.Values[at] || p.Learnt && &p.Grad[p.Index(i)] != &net.Gradients[at] {
				t.Fatalf("number %d of %s does not have place %d to itself", i, p.Name, at)
			}
			owner[at] = p.Name
		}
	}
	step(net, 2)
	for at, gradient := range net.Gradients {
		if owner[at] == "" && (gradient != 0 || net.Values[at] != 0) {
			t.Fatalf("the padding at %d is not 0", at)
		}
	}
}

func TestBackpropagationStopsAtTheFirstLayerThatLearns(t *testing.T) {
	net := network(t, layer.Config{Inputs: 5, MaxRows: 2, Training: true}, mixedLayers(t)...)
	for i, gradient := range net.Pass(2).Gradients {
		if needed := i > 1; (gradient != nil) != needed {
			t.Errorf("gradient %d is there: %t", i, !needed)
		}
	}
}

func TestNetworksOnTheSameValuesPredictAtOnce(t *testing.T) {
	layers, x := mixedLayers(t), wave(4*5)
	config := layer.Config{Inputs: 5, MaxRows: 4, Seed: 1}
	first := network(t, config, layers...)
	want := output(first, x)
	config.Seed, config.Values = 2, first.Values
	var group sync.WaitGroup
	for range 4 {
		net := network(t, config, layers...)
		group.Go(func() {
			if got := output(net, x); !slices.Equal(got, want) {
				t.Errorf("got %v, want %v", got, want)
			}
		})
	}
	group.Wait()
}

func TestReseedRepeatsAStream(t *testing.T) {
	net := network(t, layer.Config{Inputs: 1, MaxRows: 1, Seed: 1}, layer.ReLU{})
	if a, b, again := net.Reseed(1).Uint64(), net.Reseed(2).Uint64(), net.Reseed(1).Uint64(); a == b || a != again {
		t.Errorf("streams 1, 2 and 1 start with %d, %d and %d", a, b, again)
	}
}
