package kernel

import (
	"math"
	"math/rand/v2"
	"testing"
	"unsafe"
)

var nan = float32(math.NaN())

// lengths has every tail after none, one and several whole vectors.
var lengths = []int{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 12, 15, 16, 17, 23, 31, 32, 33, 63, 64, 65, 100, 1001}

// guarded returns a copy of values between two runs of NaN, which spoil the
// result of a stray read. The test fails at its end if they were overwritten.
func guarded(t testing.TB, values []float32) []float32 {
	const margin, mark = mostStripCols + 1, 0x7fc0beef
	buffer := make([]float32, len(values)+2*margin)
	for i := range buffer {
		buffer[i] = math.Float32frombits(mark)
	}
	t.Cleanup(func() {
		for i := range margin {
			if math.Float32bits(buffer[i]) != mark || math.Float32bits(buffer[len(buffer)-1-i]) != mark {
				t.Fatalf("written outside a slice of %d", len(values))
			}
		}
	})
	copy(buffer[margin:], values)
	return buffer[margin : margin+len(values) : margin+len(values)]
}

func newRand() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

// normals returns n guarded draws from the standard normal distribution.
func normals(t testing.TB, rng *rand.Rand, n int) []float32 {
	values := make([]float32, n)
	for i := range values {
		values[i] = float32(rng.NormFloat64())
	}
	return guarded(t, values)
}

// near reports whether got is within tolerance of want, or of its size if that is above 1.
func near(got float32, want, tolerance float64) bool {
	if math.IsNaN(want) {
		return math.IsNaN(float64(got))
	}
	return got == float32(want) || math.Abs(float64(got)-want) <= tolerance*max(1, min(math.Abs(want), math.MaxFloat32))
}

func isDenormal(x float32) bool { return x != 0 && math.Abs(float64(x)) < 0x1p-126 }

// otherPaths switch to the routines that this CPU can run, but does not choose.
var otherPaths = map[string]func(testing.TB){"plain": usePlainGo}

// eachPath runs test on the routines chosen for this CPU, and on the others.
func eachPath(t *testing.T, test func(*testing.T)) {
	t.Run("chosen", test)
	for name, use := range otherPaths {
		t.Run(name, func(t *testing.T) {
			use(t)
			test(t)
		})
	}
}

func swap[F any](t testing.TB, routine *F, twin F) {
	chosen := *routine
	*routine = twin
	t.Cleanup(func() { *routine = chosen })
}

func TestAllocIsAlignedAndExact(t *testing.T) {
	for _, n := range lengths[1:] {
		s := Alloc(n)
		if address := uintptr(unsafe.Pointer(&s[0])); len(s) != n || cap(s) != n || address%64 != 0 {
			t.Errorf("Alloc(%d): len %d, cap %d, at %#x", n, len(s), cap(s), address)
		}
	}
}

func TestPadded(t *testing.T) {
	for n, want := range map[int]int{0: 0, 1: 8, 8: 8, 9: 16, 100: 104} {
		if got := Padded(n); got != want {
			t.Errorf("Padded(%d) = %d, want %d", n, got, want)
		}
	}
}

func usePlainGo(t testing.TB) {
	swap(t, &add, addGo)
	swap(t, &sub, subGo)
	swap(t, &mul, mulGo)
	swap(t, &mulAdd, mulAddGo)
	swap(t, &scale, scaleGo)
	swap(t, &addScaled, addScaledGo)
	swap(t, &sum, sumGo)
	swap(t, &dot, dotGo)
	swap(t, &sumSquares, sumSquaresGo)
	swap(t, &exp, expGo)
	swap(t, &sigmoid, sigmoidGo)
	swap(t, &sigmoidGrad, sigmoidGradGo)
	swap(t, &tanh, tanhGo)
	swap(t, &tanhGrad, tanhGradGo)
	swap(t, &relu, reluGo)
	swap(t, &reluGrad, reluGradGo)
	swap(t, &leakyReLU, leakyReLUGo)
	swap(t, &leakyReLUGrad, leakyReLUGradGo)
	swap(t, &elu, eluGo)
	swap(t, &eluGrad, eluGradGo)
	swap(t, &silu, siluGo)
	swap(t, &siluGrad, siluGradGo)
	swap(t, &gelu, geluGo)
	swap(t, &geluGrad, geluGradGo)
	swap(t, &softplus, softplusGo)
	swap(t, &softplusGrad, softplusGradGo)
	swap(t, &subtractMax, subtractMaxGo)
	swap(t, &normalize, normalizeGo)
	swap(t, &softmaxGrad, softmaxGradGo)
	swap(t, &crossEntropy, crossEntropyGo)
	swap(t, &dropout, dropoutGo)
	swap(t, &sgd, sgdGo)
	swap(t, &momentum, momentumGo)
	swap(t, &adam, adamGo)
	swap(t, &rmsProp, rmsPropGo)
	swap(t, &rprop, rpropGo)
	swap(t, &multiplyStrip, multiplyStripGo)
	swap(t, &addPanelRows, addPanelRowsGo)
	swap(t, &stripUnit, lanes)
	swap(t, &widestStrip, stripCols)
	swap(t, &multiplyMarked, nil)
	swap(t, &copyRows, copyRowsGo)
	swap(t, &gather, gatherGo)
	swap(t, &transpose, transposeGo)
	swap(t, &forwardRow, forwardRowGo)
	swap(t, &backwardRow, backwardRowGo)
}
