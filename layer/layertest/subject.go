package layertest

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"example.com/nnctl/layer"
)

const (
	maxRows = 64
	fewRows = 7 // less than the buffers hold, and no multiple of a vector's width
)

// A subject is the layer under test, with the numbers that every check starts from.
type subject struct {
	layer           layer.Layer
	inputs          int
	low, high       float64
	limited, biased bool

	values, x, dy []float32
}

func (s *subject) prepare() error {
	net, err := layer.NewNetwork([]layer.Layer{s.layer}, layer.Config{Inputs: s.inputs, MaxRows: maxRows, Seed: 1})
	if err != nil {
		return err
	}
	random := rand.New(rand.NewPCG(1, 2))
	draw := func(count int, low, high float64) []float32 {
		numbers := make([]float32, count)
		for i := range numbers {
			numbers[i] = float32(low + (high-low)*random.Float64())
		}
		return numbers
	}
	for _, p := range learnt(net) {
		for i, shift := range draw(p.Len(), -0.25, 0.25) {
			p.Value[p.Index(i)] += shift
		}
	}
	s.values, s.x, s.dy = net.Values, draw(maxRows*s.inputs, s.low, s.high), draw(maxRows*net.Outputs(), -1, 1)
	return nil
}

// A rig is a network of the one layer, with a batch in place.
type rig struct {
	*layer.Network
	pass         *layer.Pass
	x, y, dy, dx []float32
}

var (
	inference  = layer.Config{}
	training   = layer.Config{Training: true, InputGradient: true}
	firstLayer = layer.Config{Training: true} // dx is nil
)

// rig sets the layer up afresh, on its own copy of the subject's numbers.
func (s *subject) rig(config layer.Config, rows int) *rig {
	config.Values = slices.Clone(s.values)
	return s.rigOf(s.layer, config, rows)
}

func (s *subject) rigOf(l layer.Layer, config layer.Config, rows int) *rig {
	config.Inputs, config.MaxRows = s.inputs, maxRows
	net, err := layer.NewNetwork([]layer.Layer{l}, config)
	if err != nil {
		panic(fmt.Errorf("Setup must ask for the same parameters in every network: %w", err)) //nolint:staticcheck // a method's name
	}
	pass := net.Pass(rows)
	r := &rig{net, pass, layer.Floats(pass.Values[0]), layer.Floats(pass.Values[1]), layer.Floats(pass.Gradients[1]), layer.Floats(pass.Gradients[0])}
	copy(r.x, s.x)
	copy(r.dy, s.dy)
	return r
}

func (r *rig) forward() []float32 {
	r.pass.Forward(0, 1)
	return r.y
}

func (r *rig) step() *rig {
	r.forward()
	r.pass.Backward(1)
	return r
}

// compare holds all that a step computed to another rig's.
func (r *rig) compare(want *rig) error {
	if err := compare("y", r.y, want.y); err != nil {
		return err
	}
	wanted := learnt(want.Network)
	for i, p := range learnt(r.Network) {
		if err := compare(p.Name+" Grad", p.Grad, wanted[i].Grad); err != nil {
			return err
		}
	}
	return compare("dx", r.dx, want.dx)
}

func learnt(net *layer.Network) []*layer.Param {
	return slices.DeleteFunc(slices.Clone(net.Params), func(p *layer.Param) bool { return !p.Learnt })
}

// compare allows for rounding, and takes NaN as unlike anything.
func compare(name string, got, want []float32) error {
	for i, g := range got {
		w := float64(want[i])
		if !(math.Abs(float64(g)-w) <= 1e-5*(1+math.Abs(w))) {
			return fmt.Errorf("%s[%d] is %g, not %g", name, i, g, want[i])
		}
	}
	return nil
}

// explain adds the circumstances to an error, if there is one.
func explain(err error, circumstances string) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%w %s", err, circumstances)
}

func isNaN(x float32) bool { return math.IsNaN(float64(x)) }
