package kernel

import (
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"example.com/nnctl/internal/team"
)

type shape struct{ rows, in, out int }

// shapes has every height of tile and width of strip, and sizes beyond a block.
func shapes() []shape {
	all := []shape{{0, 3, 3}, {300, 19, 35}, {7, 600, 21}, {30, 270, 70}, {531, 5, 9}, {9, 20, 530}, {150, 300, 1}, {70, 67, 2}, {33, 90, 7}, {65, 65, 65}}
	rng, large := newRand(), 30
	if testing.Short() { // as under an emulator
		large = 2
	}
	for range large {
		all = append(all, shape{5 + rng.IntN(90), 16 + rng.IntN(150), 60 + rng.IntN(120)})
	}
	for out := 1; out <= 136; out++ {
		all = append(all, shape{1, 1 + rng.IntN(40), out}, shape{2 + out%19, 1 + rng.IntN(40), 1 + out/3})
	}
	return all
}

func randomMatrix(t testing.TB, rng *rand.Rand, rows, cols int, transposed bool) Matrix {
	if transposed {
		rows, cols = cols, rows
	}
	stride := cols + rng.IntN(3)
	return Matrix{normals(t, rng, max(0, (rows-1)*stride+cols)), rows, cols, stride}
}

func (m Matrix) at(i, j int, transposed bool) float64 {
	if transposed {
		i, j = j, i
	}
	return float64(m.Data[i*m.Stride+j])
}

// checkProduct holds c to bias + a·b, summed in float64.
func checkProduct(t *testing.T, name string, c, a, b Matrix, transA, transB bool, bias []float32) {
	t.Helper()
	depth := a.Cols
	if transA {
		depth = a.Rows
	}
	for i := range c.Rows {
		for j := range c.Cols {
			var want float64
			if bias != nil {
				want = float64(bias[j])
			}
			size := math.Abs(want)
			for k := range depth {
				term := a.at(i, k, transA) * b.at(k, j, transB)
				want, size = want+term, size+math.Abs(term)
			}
			if got := c.at(i, j, false); !near(float32(got-want), 0, 5e-7*size) {
				t.Fatalf("%s: element (%d, %d) is %v, want %v", name, i, j, got, want)
			}
		}
	}
}

func TestMatMul(t *testing.T) {
	eachPath(t, func(t *testing.T) {
		rng, work := newRand(), NewWorkspace(nil)
		for _, s := range append(shapes(), shape{3, 0, 3}, shape{3, 3, 0}) {
			for form := range 4 {
				transA, transB := form&1 != 0, form&2 != 0
				a, b := randomMatrix(t, rng, s.rows, s.in, transA), randomMatrix(t, rng, s.in, s.out, transB)
				c := randomMatrix(t, rng, s.rows, s.out, false)
				before := slices.Clone(c.Data)
				work.MatMul(c, a, b, transA, transB)
				checkProduct(t, fmt.Sprint(s, transA, transB), c, a, b, transA, transB, nil)
				for i := range c.Data {
					if i%c.Stride >= c.Cols && c.Data[i] != before[i] {
						t.Fatalf("%v: written between rows", s)
					}
				}
			}
		}
	})
}

// layer is an Affine with a batch.
type layer struct {
	Affine
	rows         int
	x, y, dy, dx []float32
}

func newLayer(t testing.TB, s shape, work *Workspace) *layer {
	rng := newRand()
	padded := func(rows int) []float32 {
		values := normals(t, rng, rows*Padded(s.out))
		for i := range rows {
			clear(values[i*Padded(s.out):][s.out:Padded(s.out)])
		}
		return values
	}
	return &layer{
		Affine{s.in, s.out, padded(s.in), padded(1), padded(s.in), padded(1), work}, s.rows,
		normals(t, rng, s.rows*s.in), normals(t, rng, s.rows*s.out), normals(t, rng, s.rows*s.out), normals(t, rng, s.rows*s.in),
	}
}

func (l *layer) slices() []*[]float32 {
	return []*[]float32{&l.x, &l.y, &l.dy, &l.dx, &l.Weights, &l.Bias, &l.WeightGrad, &l.BiasGrad}
}

func (l *layer) results() []float32 { return slices.Concat(l.y, l.dy, l.dx, l.WeightGrad, l.BiasGrad) }

func (l *layer) run() {
	l.Forward(l.x, l.y, l.rows)
	l.Backward(l.x, l.dy, l.dx, l.rows)
}

func TestAffine(t *testing.T) {
	eachPath(t, func(t *testing.T) {
		work := NewWorkspace(nil)
		for i, s := range slices.Concat(shapes(), shapes()) {
			l, name := newLayer(t, s, work), fmt.Sprint(s)
			if i >= len(shapes()) {
				l.Bias, l.BiasGrad, l.dx = nil, nil, nil
			}
			l.run()
			x, dy, w := Matrix{l.x, s.rows, s.in, s.in}, Matrix{l.dy, s.rows, s.out, s.out}, *l.matrix(l.Weights)
			checkProduct(t, name+" y", Matrix{l.y, s.rows, s.out, s.out}, x, w, false, false, l.Bias)
			checkProduct(t, name+" dW", *l.matrix(l.WeightGrad), x, dy, true, false, nil)
			if l.dx != nil {
				checkProduct(t, name+" dx", Matrix{l.dx, s.rows, s.in, s.in}, dy, w, false, true, nil)
				ones := Matrix{slices.Repeat([]float32{1}, s.rows), 1, s.rows, s.rows}
				checkProduct(t, name+" db", Matrix{l.BiasGrad, 1, s.out, s.out}, ones, dy, false, false, nil)
			}
			for j, v := range slices.Concat(l.WeightGrad, l.BiasGrad) {
				if j%Padded(s.out) >= s.out && v != 0 {
					t.Fatalf("%v: the gradient's padding holds %v", s, v)
				}
			}
		}
	})
}

func TestARowIsTheSameAloneAndInABatch(t *testing.T) {
	eachPath(t, func(t *testing.T) {
		work := NewWorkspace(nil)
		for _, s := range shapes() {
			l, alone := newLayer(t, s, work), make([]float32, s.rows*s.out)
			l.run()
			for i := range s.rows {
				l.Forward(l.x[i*s.in:], alone[i*s.out:], 1)
			}
			if !sameBits(alone, l.y) {
				t.Fatalf("%v differs", s)
			}
		}
	})
}

// thin zeroes about the given share of the inputs and of the output's gradient.
func (l *layer) thin(share float64) *layer {
	rng := newRand()
	for _, values := range [][]float32{l.x, l.dy} {
		for i := range values {
			if rng.Float64() < share {
				values[i] = 0
			}
		}
	}
	return l
}

func TestSkippingZerosChangesNoSum(t *testing.T) { eachPath(t, testSkippingZeros) }

func testSkippingZeros(t *testing.T) {
	if multiplyMarked == nil {
		t.Skip("these products skip nothing")
	}
	skip, skipped, work := multiplyMarked, 0, NewWorkspace(nil)
	swap(t, &multiplyMarked, nil)
	for i, s := range append(shapes(), shape{300, 290, 270}) {
		share := []float64{0.6, 0.98}[i%2]
		want, got := newLayer(t, s, work).thin(share), newLayer(t, s, work).thin(share)
		if s.rows > 0 {
			want.x[0], got.x[0] = nan, nan
		}
		multiplyMarked = nil
		want.run()
		multiplyMarked = func(masks []uint64, s *strip) {
			skipped++
			skip(masks, s)
		}
		got.run()
		if !sameBits(got.results(), want.results()) {
			t.Fatalf("%v differs", s)
		}
	}
	if skipped == 0 {
		t.Error("no product skipped its zeros")
	}
}

func TestFusedRowsGiveTheSameBits(t *testing.T) {
	if forwardFused == nil {
		t.Skip("this CPU fuses nothing")
	}
	for kind, a := range map[Activation]activation{SigmoidActivation: activations[1], TanhActivation: activations[2], ReLUActivation: activations[3]} {
		for i := range 20 * lanes {
			s := shape{1, 1 + i/lanes, 1 + i%lanes}
			want, got := newLayer(t, s, nil), newLayer(t, s, nil)
			if i%3 == 0 {
				want.Bias, want.BiasGrad, want.dx, got.Bias, got.BiasGrad, got.dx = nil, nil, nil, nil, nil, nil
			}
			wantY, gotY, dy := make([]float32, s.out), normals(t, newRand(), s.out), normals(t, newRand(), s.out)
			want.Forward(want.x, want.y, 1)
			a.forward(wantY, want.y)
			a.backward(want.dy, dy, wantY)
			want.Backward(want.x, want.dy, want.dx, 1)
			fused := got.Fuse(kind, [3][]float32{got.x, got.y, gotY}, [3][]float32{got.dx, got.dy, dy})
			fused.Forward()
			fused.Backward()
			if !sameBits(slices.Concat(gotY, got.results()), slices.Concat(wantY, want.results())) {
				t.Fatalf("%s, %v differs", a.name, s)
			}
		}
	}
}

func TestThreadsChangeNoBit(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(16))
	for i, s := range []shape{{256, 300, 131}, {256, 300, 229}, {2000, 270, 3}, {130, 96, 96}, {5, 700, 900}, {70, 90, 1030}} {
		share := 0.6 * float64(i%2)
		want := newLayer(t, s, NewWorkspace(nil)).thin(share)
		want.run()
		for _, threads := range []int{2, 3, 16} {
			workers := team.New(threads)
			got := newLayer(t, s, NewWorkspace(workers)).thin(share)
			got.run()
			workers.Close()
			if !sameBits(got.results(), want.results()) {
				t.Errorf("%v differs on %d threads", s, threads)
			}
		}
	}
}

func TestProductsDoNotAllocate(t *testing.T) {
	eachPath(t, func(t *testing.T) {
		for _, s := range []shape{{1, 30, 9}, {33, 30, 21}} {
			if n := testing.AllocsPerRun(5, newLayer(t, s, NewWorkspace(nil)).run); n > 0 {
				t.Errorf("%v: %v allocations", s, n)
			}
		}
	})
}

func TestShortSlicesPanic(t *testing.T) {
	for _, rows := range []int{1, 3, 9} {
		for i := range 8 {
			l := newLayer(t, shape{rows, 8, 8}, NewWorkspace(nil))
			short := l.slices()[i]
			*short = slices.Clip((*short)[:len(*short)-1])
			func() {
				defer func() {
					if recover() == nil {
						t.Errorf("%d rows: slice %d was too short, and nothing happened", rows, i)
					}
				}()
				l.run()
			}()
		}
	}
}
