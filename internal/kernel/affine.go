package kernel

// Affine is the map y = x·W + b on rows of In numbers.
//
// Weights and WeightGrad have In rows of Padded(Out) numbers. Bias and BiasGrad
// are one such row, or nil. The padding is zero and stays so.
type Affine struct {
	In, Out                             int
	Weights, Bias, WeightGrad, BiasGrad []float32
	Work                                *Workspace
}

// Forward sets y = x·W + b.
func (f *Affine) Forward(x, y []float32, rows int) {
	f.Work.MatMul(Matrix{y, rows, f.Out, f.Out}, Matrix{x, rows, f.In, f.In}, Matrix{f.Weights, f.In, f.Out, Padded(f.Out)}, false, false)
	for i := 0; i < rows && f.Bias != nil; i++ {
		row := y[i*f.Out:][:f.Out]
		Add(row, row, f.Bias)
	}
}

// Backward sets WeightGrad = xᵀ·dy, BiasGrad to the sum of dy's rows and,
// unless dx is nil, dx = dy·Wᵀ.
func (f *Affine) Backward(x, dy, dx []float32, rows int) {
	grad := Matrix{dy, rows, f.Out, f.Out}
	f.Work.MatMul(Matrix{f.WeightGrad, f.In, f.Out, Padded(f.Out)}, Matrix{x, rows, f.In, f.In}, grad, true, false)
	clear(f.BiasGrad)
	for i := 0; i < rows && f.BiasGrad != nil; i++ {
		Add(f.BiasGrad[:f.Out], f.BiasGrad, dy[i*f.Out:])
	}
	if dx != nil {
		f.Work.MatMul(Matrix{dx, rows, f.In, f.In}, grad, Matrix{f.Weights, f.In, f.Out, Padded(f.Out)}, false, true)
	}
}
