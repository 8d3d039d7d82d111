package kernel

import (
	"fmt"
	"testing"

	"example.com/nnctl/internal/team"
)

func aligned(values []float32) []float32 { return append(Alloc(len(values))[:0], values...) }

// GOMAXPROCS sets the number of threads.
func BenchmarkAffine(b *testing.B) { benchmarkAffine(b, 0) }

// The zeros count as arithmetic done.
func BenchmarkHalfZeros(b *testing.B) { benchmarkAffine(b, 0.5) }

func benchmarkAffine(b *testing.B, zeros float64) {
	for _, s := range []shape{
		{1, 2, 3}, {1, 30, 32}, {1, 64, 64}, {1, 784, 512}, {2, 64, 64}, {4, 784, 512}, {16, 784, 512},
		{32, 30, 64}, {32, 64, 64}, {32, 64, 2}, {100, 37, 51}, {128, 96, 96}, {128, 500, 96}, {128, 96, 1},
		{256, 54, 256}, {256, 256, 256}, {256, 256, 7}, {256, 784, 512}, {256, 512, 256}, {1024, 1024, 1024},
	} {
		for _, pass := range []struct {
			name     string
			products int
			run      func(*layer)
		}{
			{"forward", 1, func(l *layer) { l.Forward(l.x, l.y, l.rows) }},
			{"weights", 1, func(l *layer) { l.Backward(l.x, l.dy, nil, l.rows) }},
			{"backward", 2, func(l *layer) { l.Backward(l.x, l.dy, l.dx, l.rows) }},
		} {
			b.Run(fmt.Sprintf("%dx%dx%d/%s", s.rows, s.in, s.out, pass.name), func(b *testing.B) {
				workers := team.New(0)
				defer workers.Close()
				l := newLayer(b, s, NewWorkspace(workers)).thin(zeros)
				for _, slice := range l.slices() {
					*slice = aligned(*slice)
				}
				for b.Loop() {
					pass.run(l)
				}
				b.ReportMetric(float64(2*pass.products*s.rows*s.in*s.out*b.N)/float64(b.Elapsed()), "GFLOP/s")
			})
		}
	}
}

// benchmarkElements times run on four slices of 2,000 numbers.
func benchmarkElements(b *testing.B, name string, run func(p, q, r, s []float32)) {
	const n = 2000
	b.Run(name, func(b *testing.B) {
		p, q, r, s := Alloc(n), aligned(normals(b, newRand(), n)), Alloc(n), Alloc(n)
		for b.Loop() {
			run(p, q, r, s)
		}
		b.ReportMetric(float64(b.Elapsed())/float64(b.N*n), "ns/element")
	})
}

func BenchmarkActivation(b *testing.B) {
	for _, a := range activations {
		benchmarkElements(b, a.name, func(y, x, _, _ []float32) { a.forward(y, x) })
		if a.backward != nil {
			benchmarkElements(b, a.name+"Grad", func(dx, x, _, _ []float32) { a.backward(dx, x, x) })
		}
	}
	for _, width := range []int{2, 5, 10, 100} {
		benchmarkElements(b, fmt.Sprint("Softmax", width), func(y, x, _, _ []float32) { Softmax(y, x, width) })
	}
}

func BenchmarkStep(b *testing.B) {
	for _, o := range optimizers {
		benchmarkElements(b, o.name, o.step)
	}
}
