package layertest

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"

	"example.com/nnctl/layer"
)

// buffersAreOverwritten takes a step in a network that has been used, with litter where results go.
func buffersAreOverwritten(s *subject) error {
	const litter = 1000
	fresh, used := s.rig(training, fewRows), s.rig(training, fewRows).step()
	copy(used.Values, s.values)
	for _, buffer := range [][]float32{used.y, used.dx} {
		for i := range buffer {
			buffer[i] = litter
		}
	}
	for _, p := range learnt(used.Network) {
		for i := range p.Len() {
			p.Grad[p.Index(i)] = litter
		}
	}
	fresh.Reseed(1)
	used.Reseed(1)
	return explain(used.step().compare(fresh.step()), "in a second step; overwrite every number of y, dx, Grad and scratch space")
}

func argumentsAreLeftAlone(s *subject) error {
	r := s.rig(training, fewRows)
	y := slices.Clone(r.forward())
	r.pass.Backward(1)
	learnt := r.Values[:len(r.Gradients)]
	return explain(errors.Join(compare("x", r.x, s.x), compare("y", r.y, y), compare("dy", r.dy, s.dy), compare("Values", learnt, s.values)),
		"after a step, which may only read it")
}

func seedDecides(s *subject) error {
	seeded := training
	seeded.Seed = 5
	return explain(s.rigOf(s.layer, seeded, fewRows).step().compare(s.rigOf(s.layer, seeded, fewRows).step()),
		"in a second network of the same seed; draw from Setup.Rand")
}

func copesWithExtremes(s *subject) error {
	for _, config := range []layer.Config{inference, training} {
		r := s.rig(config, fewRows)
		for i := 0; i < len(r.x) && !s.limited; i++ {
			r.x[i] = float32(math.Copysign(1e4, float64(r.x[i])))
		}
		if r.forward(); config.Training {
			r.pass.Backward(1)
		}
		if slices.ContainsFunc(slices.Concat(r.y, r.dx, r.Gradients, r.Values), isNaN) {
			return errors.New("an output, a gradient or the state is NaN; if the layer needs small inputs, pass layertest.InputRange")
		}
		if bounded, ok := r.Layers[0].(layer.Bounded); ok {
			low, high := bounded.Range()
			if least, most := slices.Min(r.y), slices.Max(r.y); float64(least) < low-1e-5 || float64(most) > high+1e-5 {
				return fmt.Errorf("outputs go from %g to %g, but Range says %g to %g", least, most, low, high)
			}
		}
	}
	return nil
}

func passesNaNOn(s *subject) error {
	for _, config := range []layer.Config{inference, training} {
		r := s.rig(config, fewRows)
		for i := range s.inputs {
			r.x[i] = float32(math.NaN())
		}
		if y := r.forward()[:r.Outputs()]; !slices.ContainsFunc(y, isNaN) {
			return fmt.Errorf("a row of NaN gives %v, which would hide that training has diverged", y)
		}
	}
	return nil
}

func allocatesNothing(s *subject) error {
	learning, inferring := s.rig(training, fewRows), s.rig(inference, fewRows)
	if count := testing.AllocsPerRun(20, func() { learning.step(); inferring.forward() }); count > 0 {
		return fmt.Errorf("a step and a prediction allocate %g times; get room from Setup.Scratch, and use layer.Floats", count)
	}
	return nil
}
