package kernel

import (
	"slices"
	"testing"
)

func TestVectorPieces(t *testing.T) {
	pieces := map[string]struct {
		run  func(dst, a, b []float32)
		want func(dst, a, b float64) float64
	}{
		"Add":       {Add, func(_, a, b float64) float64 { return a + b }},
		"Sub":       {Sub, func(_, a, b float64) float64 { return a - b }},
		"Mul":       {Mul, func(_, a, b float64) float64 { return a * b }},
		"MulAdd":    {MulAdd, func(dst, a, b float64) float64 { return dst + a*b }},
		"Scale":     {func(dst, a, _ []float32) { Scale(dst, a, 0.75) }, func(_, a, _ float64) float64 { return 0.75 * a }},
		"AddScaled": {func(dst, a, _ []float32) { AddScaled(dst, a, 0.75) }, func(dst, a, _ float64) float64 { return dst + 0.75*a }},
	}
	eachPath(t, func(t *testing.T) {
		rng := newRand()
		for name, piece := range pieces {
			for _, n := range lengths {
				dst, a, b := normals(t, rng, n), normals(t, rng, n), normals(t, rng, n)
				before := slices.Clone(dst)
				piece.run(dst, a, b)
				for i, got := range dst {
					if want := piece.want(float64(before[i]), float64(a[i]), float64(b[i])); !near(got, want, 3e-7) {
						t.Fatalf("%s, element %d of %d: got %v, want %v", name, i, n, got, want)
					}
				}
			}
		}
	})
}

func TestSums(t *testing.T) {
	eachPath(t, func(t *testing.T) {
		rng := newRand()
		for _, n := range lengths {
			a, b := normals(t, rng, n), normals(t, rng, n)
			var sum, dot, squares float64
			for i := range a {
				sum += float64(a[i])
				dot += float64(a[i]) * float64(b[i])
				squares += float64(a[i]) * float64(a[i])
			}
			if !near(Sum(a), sum, 1e-5) || !near(Dot(a, b), dot, 1e-5) || !near(float32(SumSquares(a)-squares), 0, 1e-10) {
				t.Errorf("%d elements: got %v, %v, %v; want %v, %v, %v", n, Sum(a), Dot(a, b), SumSquares(a), sum, dot, squares)
			}
		}
		if got := SumSquares([]float32{0x1p100}); got != 0x1p200 {
			t.Errorf("the square of 2¹⁰⁰ is %v", got)
		}
	})
}

func TestGather(t *testing.T) {
	eachPath(t, func(t *testing.T) {
		rng := newRand()
		for count, width := range lengths[1:] {
			matrix, rows := normals(t, rng, 30*width), rng.Perm(30)[:count]
			got := normals(t, rng, count*width)
			Gather(got, matrix, rows, width)
			for i, row := range rows {
				if !sameBits(got[i*width:][:width], matrix[row*width:][:width]) {
					t.Fatalf("width %d: row %d of %d differs", width, i, count)
				}
			}
		}
	})
}

// Package layer tests that the choices are as good as random.
func TestDropoutChoosesAsItsTwinDoes(t *testing.T) {
	eachPath(t, func(t *testing.T) {
		rng := newRand()
		for _, n := range lengths {
			x, got, want := normals(t, rng, n), normals(t, rng, n), make([]float32, n)
			for _, seed := range []uint32{rng.Uint32(), 1<<32 - 5} {
				Dropout(got, x, seed, 0.75)
				dropoutGo(want, x, seed, 0.75*(1<<24), 4)
				if !sameBits(got, want) {
					t.Fatalf("%d elements from seed %d: got %v, want %v", n, seed, got, want)
				}
			}
		}
	})
}
