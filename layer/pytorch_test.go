package layer_test

import (
	"slices"
	"testing"

	"example.com/nnctl/internal/parttest"
	"example.com/nnctl/layer"
	"example.com/nnctl/layer/layertest"
)

type recording struct {
	Inputs int
	Start  map[string][]float32
	Passes []struct {
		Training         bool
		X, DY            []float32
		Y, DX            []float64
		Gradients, State map[string][]float64
	}
}

func TestLayersMatchPyTorch(t *testing.T) {
	parttest.Recorded(t, "layers", replay, map[string]func(*testing.T){
		"dropout":  testDropout,
		"curves":   testCurves,
		"low_rank": func(t *testing.T) { layertest.Check(t, &LowRank{Rank: 1}) }, // the package's example
	})
}

func replay(t *testing.T, l layer.Layer, want recording) {
	const tolerance = 5e-6
	config := layer.Config{Inputs: want.Inputs, MaxRows: 8, Training: true, InputGradient: true}
	learning := network(t, config, l)
	config.Training, config.Values = false, learning.Values
	nets := map[bool]*layer.Network{true: learning, false: network(t, config, l)}
	for name, numbers := range want.Start {
		p := param(t, learning, name)
		for i, number := range numbers {
			p.Value[p.Index(i)] = number
		}
	}
	for _, step := range want.Passes {
		pass := forward(nets[step.Training], step.X)
		parttest.Close(t, "y", layer.Floats(pass.Values[1]), step.Y, tolerance)
		if !step.Training {
			continue
		}
		copy(layer.Floats(pass.Gradients[1]), step.DY)
		pass.Backward(1)
		parttest.Close(t, "dx", layer.Floats(pass.Gradients[0]), step.DX, tolerance)
		for _, p := range learning.Params {
			if p.Learnt {
				gradient := *p
				gradient.Value = p.Grad
				parttest.Close(t, "gradient of "+p.Name, gradient.Numbers(), step.Gradients[p.Name], tolerance)
			} else {
				parttest.Close(t, p.Name, p.Numbers(), step.State[p.Name], tolerance)
			}
		}
	}
}

func network(t testing.TB, config layer.Config, layers ...layer.Layer) *layer.Network {
	t.Helper()
	net, err := layer.NewNetwork(layers, config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(net.Close)
	return net
}

func param(t *testing.T, net *layer.Network, name string) *layer.Param {
	t.Helper()
	i := slices.IndexFunc(net.Params, func(p *layer.Param) bool { return p.Name == name })
	if i < 0 {
		t.Fatalf("no parameter is called %s", name)
	}
	return net.Params[i]
}

func forward(net *layer.Network, x []float32) *layer.Pass {
	pass := net.Pass(len(x) / net.Inputs())
	copy(layer.Floats(pass.Values[0]), x)
	pass.Forward(0, len(net.Layers))
	return pass
}

func output(net *layer.Network, x []float32) []float32 {
	return slices.Clone(layer.Floats(forward(net, x).Values[len(net.Layers)]))
}
