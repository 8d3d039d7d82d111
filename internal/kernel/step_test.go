package kernel

import (
	"math"
	"slices"
	"testing"
)

// An optimizer step on weights, gradients and two slices of state, with its
// formula for one weight.
type optimizer struct {
	name  string
	step  func(w, g, a, b []float32)
	truth func(w, g, a, b float64) (newW, newA, newB float64)
}

var optimizers = []optimizer{
	{
		"SGD", func(w, g, _, _ []float32) { SGD(w, g, 0.5, 0.25) },
		func(w, g, a, b float64) (_, _, _ float64) { return w - 0.5*(g+0.25*w), a, b },
	}, {
		"Momentum", func(w, g, a, _ []float32) { Momentum(w, g, a, &MomentumStep{0.5, 0.25, 0.7, false}) },
		func(w, g, a, b float64) (_, _, _ float64) {
			a = 0.7*a + g + 0.25*w
			return w - 0.5*a, a, b
		},
	}, {
		"Nesterov", func(w, g, a, _ []float32) { Momentum(w, g, a, &MomentumStep{0.5, 0.25, 0.7, true}) },
		func(w, g, a, b float64) (_, _, _ float64) {
			g += 0.25 * w
			a = 0.7*a + g
			return w - 0.5*(g+0.7*a), a, b
		},
	}, {
		"Adam", func(w, g, a, b []float32) { Adam(w, g, a, b, &AdamStep{0.01, 0.8, 0.7, 0.1, 1.5, 0.25, 0.9}) },
		func(w, g, a, b float64) (_, _, _ float64) {
			g += 0.25 * w
			a, b = 0.8*a+0.2*g, 0.7*b+0.3*g*g
			return 0.9*w - 0.01*a/(1.5*math.Sqrt(b)+0.1), a, b
		},
	}, {
		"RMSProp", func(w, g, _, b []float32) { RMSProp(w, g, b, nil, &RMSPropStep{0.01, 0.8, 0.1, 0.25, 0}) },
		func(w, g, a, b float64) (_, _, _ float64) {
			g += 0.25 * w
			b = 0.8*b + 0.2*g*g
			return w - 0.01*g/(math.Sqrt(b)+0.1), a, b
		},
	}, {
		"RMSPropMomentum", func(w, g, a, b []float32) { RMSProp(w, g, b, a, &RMSPropStep{0.01, 0.8, 0.1, 0.25, 0.7}) },
		func(w, g, a, b float64) (_, _, _ float64) {
			g += 0.25 * w
			b = 0.8*b + 0.2*g*g
			a = 0.7*a + g/(math.Sqrt(b)+0.1)
			return w - 0.01*a, a, b
		},
	}, {
		"Rprop", func(w, g, a, b []float32) { Rprop(w, g, a, b, &RpropStep{0.5, 1.2, 0.1, 1.5}) },
		func(w, g, a, b float64) (_, _, _ float64) {
			if g*a < 0 {
				g, b = 0, b*0.5
			} else if g*a > 0 {
				b *= 1.2
			}
			b = min(max(b, 0.1), 1.5)
			if g != 0 {
				w -= g / math.Abs(g) * b
			}
			return w, g, b
		},
	},
}

func eachOptimizer(t *testing.T, test func(*testing.T, optimizer)) {
	eachPath(t, func(t *testing.T) {
		for _, o := range optimizers {
			t.Run(o.name, func(t *testing.T) { test(t, o) })
		}
	})
}

func TestStepsFollowTheirFormulas(t *testing.T) {
	eachOptimizer(t, func(t *testing.T, o optimizer) {
		rng := newRand()
		for _, n := range lengths {
			w, g, a, b := normals(t, rng, n), normals(t, rng, n), normals(t, rng, n), normals(t, rng, n)
			Mul(b, b, b)
			if n > 3 {
				g[0], a[1], g[2] = 0, 0, nan
			}
			w0, a0, b0 := slices.Clone(w), slices.Clone(a), slices.Clone(b)
			o.step(w, g, a, b)
			for i := range n {
				wantW, wantA, wantB := o.truth(float64(w0[i]), float64(g[i]), float64(a0[i]), float64(b0[i]))
				if !near(w[i], wantW, 1e-6) || !near(a[i], wantA, 1e-6) || !near(b[i], wantB, 1e-6) {
					t.Fatalf("element %d of %d: got %v %v %v, want %v %v %v", i, n, w[i], a[i], b[i], wantW, wantA, wantB)
				}
			}
		}
	})
}

// With no gradient, as behind a dead unit, everything decays toward 0. The
// first element stands for padding.
func TestIdleWeightsSkipTheDenormals(t *testing.T) {
	eachOptimizer(t, func(t *testing.T, o optimizer) {
		w, g, a, b := []float32{0, 1}, []float32{0, 0}, []float32{0, 1}, []float32{0, 1}
		for step := range 5000 {
			o.step(w, g, a, b)
			if w[0] != 0 || slices.ContainsFunc(slices.Concat(w, a, b), isDenormal) {
				t.Fatalf("step %d: %v %v %v", step, w, a, b)
			}
		}
	})
}
