package kernel

import "unsafe"

// With one row there is nothing to reuse and every cycle of delay counts, so
// that case has routines of its own.
var (
	forwardRow  = forwardRowGo
	backwardRow = backwardRowGo
)

// Affine is the map y = x·W + b from rows of In ≥ 1 numbers to rows of Out ≥ 1.
//
// Weights and WeightGrad have In rows of Padded(Out) numbers. Bias and BiasGrad
// are one such row, or nil. The padding is zero and stays so.
type Affine struct {
	In, Out                             int
	Weights, Bias, WeightGrad, BiasGrad []float32
	Work                                *Workspace
}

// Forward sets y = x·W + b. A row gives the same bits alone as in a batch.
func (f *Affine) Forward(x, y []float32, rows int) {
	if rows == 1 && f.holds(f.Weights, f.Bias) && len(x) >= f.In && len(y) >= f.Out {
		forwardRow(f, &x[0], &y[0])
		return
	}
	f.forwardBatch(x, y, rows)
}

// Backward sets WeightGrad = xᵀ·dy, BiasGrad to the sum of dy's rows and,
// unless dx is nil, dx = dy·Wᵀ.
func (f *Affine) Backward(x, dy, dx []float32, rows int) {
	if rows == 1 && f.holds(f.WeightGrad, f.BiasGrad) && len(f.Weights) >= len(f.WeightGrad) && len(x) >= f.In && len(dy) >= f.Out && (dx == nil || len(dx) >= f.In) {
		backwardRow(f, &x[0], &dy[0], unsafe.SliceData(dx))
		return
	}
	f.backwardBatch(x, dy, dx, rows)
}

// holds reports whether weights and bias are of the size that f calls for.
func (f *Affine) holds(weights, bias []float32) bool {
	stride := Padded(f.Out)
	return f.In > 0 && stride > 0 && len(weights) >= f.In*stride && (bias == nil || len(bias) >= stride)
}

// rowByRow reports whether a batch is too small to repay the set-up of a
// product, and the weights few enough to stay in the cache from row to row.
func (f *Affine) rowByRow(rows int) bool {
	return rows > 1 && rows <= 4 && len(f.Weights) <= 1<<15
}

func (f *Affine) forwardBatch(x, y []float32, rows int) {
	if f.rowByRow(rows) {
		for i := range rows {
			f.Forward(x[i*f.In:], y[i*f.Out:], 1)
		}
		return
	}
	f.Work.multiply(&Matrix{y, rows, f.Out, f.Out}, &Matrix{x, rows, f.In, f.In}, f.matrix(f.Weights), false, false, &extras{bias: f.row(f.Bias), maySkip: true})
}

func (f *Affine) backwardBatch(x, dy, dx []float32, rows int) {
	weightGrad, inputs, grad := f.matrix(f.WeightGrad), &Matrix{x, rows, f.In, f.In}, &Matrix{dy, rows, f.Out, f.Out}
	if e := (&extras{sums: f.row(f.BiasGrad), maySkip: true}); worthHalving(weightGrad, inputs) {
		f.Work.multiplyInHalves(weightGrad, inputs, grad, e)
	} else {
		f.Work.multiply(weightGrad, inputs, grad, true, false, e)
	}
	switch {
	case dx == nil:
	case f.rowByRow(rows) && f.holds(f.Weights, nil) && len(dx) >= rows*f.In:
		for i := range rows {
			backwardRow(f, nil, &dy[i*f.Out], &dx[i*f.In])
		}
	default:
		f.Work.multiply(&Matrix{dx, rows, f.In, f.In}, grad, f.matrix(f.Weights), false, true, &extras{maySkip: true})
	}
}

func (f *Affine) matrix(weights []float32) *Matrix {
	return &Matrix{weights, f.In, f.Out, Padded(f.Out)}
}

func (f *Affine) row(bias []float32) []float32 {
	if bias == nil {
		return nil
	}
	return bias[:Padded(f.Out)]
}

func forwardRowGo(f *Affine, x, y *float32) {
	inputs, outputs := unsafe.Slice(x, f.In), unsafe.Slice(y, f.Out)
	for j := 0; j < f.Out; j += lanes {
		var sums [lanes]float32
		if f.Bias != nil {
			sums = [lanes]float32(f.Bias[j:])
		}
		combineRows(&sums, &sums, inputs, f.Weights[j:], 1, Padded(f.Out), f.In)
		copy(outputs[j:], sums[:])
	}
}

// backwardRowGo skips dx if that is nil, and the parameters' gradients if x is.
func backwardRowGo(f *Affine, x, dy, dx *float32) {
	grad, stride := unsafe.Slice(dy, f.Out), Padded(f.Out)
	if dx != nil {
		for i := range f.In {
			unsafe.Slice(dx, f.In)[i] = dotGo(grad, f.Weights[i*stride:])
		}
	}
	if x != nil {
		copy(f.BiasGrad, grad)
		for i, input := range unsafe.Slice(x, f.In) {
			scaleGo(f.WeightGrad[i*stride:][:f.Out], grad, input)
		}
	}
}
