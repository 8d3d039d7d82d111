package kernel

import (
	"math"
	"slices"
	"testing"
)

// An activation with the textbook formula that it must follow.
type activation struct {
	name       string
	forward    func(y, x []float32)
	backward   func(dx, dy, at []float32)
	fromOutput bool
	truth      func(x float64) float64
}

var activations = []activation{
	{"Exp", Exp, nil, false, math.Exp},
	{"Sigmoid", Sigmoid, SigmoidGrad, true, func(x float64) float64 { return 0.5 + math.Tanh(x/2)/2 }},
	{"Tanh", Tanh, TanhGrad, true, func(x float64) float64 { return 1 - 2/(math.Exp(2*x)+1) }},
	{"ReLU", ReLU, ReLUGrad, true, func(x float64) float64 { return (x + math.Abs(x)) / 2 }},
	{"SiLU", SiLU, SiLUGrad, false, func(x float64) float64 { return x * (0.5 + math.Tanh(x/2)/2) }},
	{"GELU", GELU, GELUGrad, false, func(x float64) float64 { return x * (1 + math.Erf(x/math.Sqrt2)) / 2 }},
	{"Softplus", Softplus, SoftplusGrad, false, func(x float64) float64 {
		if x > 100 {
			return x
		}
		return math.Log(1 + math.Exp(x))
	}},
	{
		"LeakyReLU", func(y, x []float32) { LeakyReLU(y, x, 0.125) }, func(dx, dy, x []float32) { LeakyReLUGrad(dx, dy, x, 0.125) },
		false, func(x float64) float64 { return max(x, x/8) },
	},
	{
		"ELU", func(y, x []float32) { ELU(y, x, 1.75, 1.125) }, func(dx, dy, x []float32) { ELUGrad(dx, dy, x, 1.75, 1.125) },
		false, func(x float64) float64 {
			if x > 0 {
				return 1.125 * x
			}
			return 1.125 * 1.75 * (math.Exp(x) - 1)
		},
	},
}

// samples covers -110 to 110 evenly, and sizes from 1e-3 to 1e4 by ratio.
func samples() []float32 {
	x := []float32{nan, 1e4, -1e4}
	for v := -110.0; v < 110; v += 0.00731 {
		x = append(x, float32(v))
	}
	for v := 1e-3; v < 1e4; v *= 1.001 {
		x = append(x, float32(v), float32(-v))
	}
	return x
}

func eachActivation(t *testing.T, test func(*testing.T, activation)) {
	eachPath(t, func(t *testing.T) {
		for _, a := range activations {
			t.Run(a.name, func(t *testing.T) { test(t, a) })
		}
	})
}

func TestActivationsFollowTheirFormulas(t *testing.T) {
	x := append(samples(), 0, 1e-42, 1e-30, -1e-30, 3e37, -3e37, float32(math.Inf(1)))
	eachActivation(t, func(t *testing.T, a activation) {
		y := guarded(t, x)
		a.forward(y, y)
		for i, got := range y {
			if want := a.truth(float64(x[i])); !near(got, want, 1e-6) || isDenormal(got) && got != x[i] {
				t.Fatalf("at %v: got %v, want %v", x[i], got, want)
			}
		}
	})
}

func TestSlopesMatchFiniteDifferences(t *testing.T) {
	x := samples()
	eachActivation(t, func(t *testing.T, a activation) {
		if a.backward == nil {
			return
		}
		at, dx := guarded(t, x), guarded(t, slices.Repeat([]float32{-0.75}, len(x)))
		if a.fromOutput {
			a.forward(at, x)
		}
		a.backward(dx, dx, at)
		for i, got := range dx {
			const h = 1e-5
			want := -0.75 * (a.truth(float64(x[i])+h) - a.truth(float64(x[i])-h)) / (2 * h)
			if !near(got, want, 1e-6) || isDenormal(got*got) {
				t.Fatalf("at %v: got %v, want %v", x[i], got, want)
			}
		}
	})
}

// A log loss needs the leading digits of small probabilities.
func TestSmallValuesKeepTheirDigits(t *testing.T) {
	eachPath(t, func(t *testing.T) {
		for x := -40.0; x < 0; x += 0.125 {
			in, y := []float32{float32(x)}, make([]float32, 2)
			Exp(y[:1], in)
			Sigmoid(y[1:], in)
			if e := math.Exp(x); !near(y[0]/float32(e), 1, 1e-6) || !near(y[1]/float32(e/(1+e)), 1, 1e-6) {
				t.Fatalf("exp and sigmoid at %v: %v", x, y)
			}
		}
	})
}

func TestAnElementIsTheSameAnywhere(t *testing.T) {
	eachActivation(t, func(t *testing.T, a activation) {
		rng := newRand()
		for _, n := range lengths {
			x, dy := normals(t, rng, n), normals(t, rng, n)
			run := func(out []float32, start, end int) {
				a.forward(out[start:end], x[start:end])
				if a.backward != nil {
					a.backward(out[n+start:n+end], dy[start:end], x[start:end])
				}
			}
			together, alone := guarded(t, make([]float32, 2*n)), guarded(t, make([]float32, 2*n))
			run(together, 0, n)
			for i := range n {
				run(alone, i, i+1)
			}
			if !sameBits(together, alone) {
				t.Fatalf("together %v, alone %v", together, alone)
			}
		}
	})
}

func sameBits(a, b []float32) bool {
	return slices.EqualFunc(a, b, func(a, b float32) bool { return math.Float32bits(a) == math.Float32bits(b) })
}

func TestSoftmax(t *testing.T) {
	const rows = 5
	eachPath(t, func(t *testing.T) {
		rng := newRand()
		for _, width := range lengths[1:] {
			x, dy := normals(t, rng, rows*width), normals(t, rng, rows*width)
			AddScaled(x[:width], slices.Repeat([]float32{1}, width), -1e4)
			x[width+rng.IntN(width)] = 1e4
			x[2*width+rng.IntN(width)] = nan
			y, dx := guarded(t, x), guarded(t, dy)
			Softmax(y, y, width)
			SoftmaxGrad(dx, dx, y, width)
			for start := 0; start < len(x); start += width {
				wantY, wantDX := trueSoftmax(x[start:][:width], dy[start:])
				for j := range width {
					if i := start + j; !near(y[i], wantY[j], 1e-6) || !near(dx[i], wantDX[j], 1e-6) {
						t.Fatalf("width %d, element %d: got %v and %v, want %v and %v", width, i, y[i], dx[i], wantY[j], wantDX[j])
					}
				}
			}
		}
	})
}

func TestCrossEntropy(t *testing.T) {
	const rows, kept, spread = 4, 0.75, 0.125
	eachPath(t, func(t *testing.T) {
		rng := newRand()
		for _, width := range lengths[1:] {
			x, y, gradient, target := normals(t, rng, rows*width), normals(t, rng, rows*width), normals(t, rng, rows*width), normals(t, rng, rows*width)
			Sigmoid(target, target)
			x[rng.IntN(width)], x[width+rng.IntN(width)] = -500, nan
			Softmax(y, x, width)
			losses := make([]float64, rows)
			CrossEntropy(losses, gradient, y, x, target, width, kept, spread)
			for r, got := range losses {
				p, _ := trueSoftmax(x[r*width:][:width], y)
				var want, mass float64
				for j := range width {
					smoothed := kept*float64(target[r*width+j]) + spread
					want, mass = want-smoothed*math.Log(p[j]), mass+smoothed
					if g := gradient[r*width+j]; !near(g, p[j]-smoothed, 1e-6) {
						t.Fatalf("width %d, row %d: gradient %v, want %v", width, r, g, p[j]-smoothed)
					}
				}
				want += (mass - 1) * math.Log(slices.Max(p)) // these targets do not sum to 1
				if !near(float32(got), want, 1e-5) {
					t.Fatalf("width %d, row %d: loss %v, want %v", width, r, got, want)
				}
			}
		}
	})
}

// trueSoftmax works through the whole Jacobian.
func trueSoftmax(x, dy []float32) (y, dx []float64) {
	for _, own := range x {
		var total float64
		for _, other := range x {
			total += math.Exp(float64(other) - float64(own))
		}
		y = append(y, 1/total)
	}
	for i := range x {
		dx = append(dx, y[i]*float64(dy[i]))
		for j := range x {
			dx[i] -= y[i] * y[j] * float64(dy[j])
		}
	}
	return y, dx
}
