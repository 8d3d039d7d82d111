package kernel

import "unsafe"

// These do the work of forwardRow or backwardRow and of an activation, to the
// same bits. They are nil unless the architecture has them.
var forwardFused, backwardFused func(*Fused)

// Activation names a function that can be fused with an Affine.
type Activation int

// The activations that can be fused.
const (
	SigmoidActivation Activation = iota
	TanhActivation
	ReLUActivation
)

// Fused is an Affine and the activation after it, tied to the buffers of one row.
// A layer of a few units is so little arithmetic that calls, checks and trips
// through memory would take most of its time.
type Fused struct {
	affine              Affine
	activation          int
	x, z, y, dx, dz, dy *float32
}

// Fuse ties z = x·W + b and y = activation(z) to values, which is x, z and y,
// and to the gradients for each of them. The first gradient may be nil, and all
// may be if Backward is never called. Fuse returns nil where it would gain
// nothing.
func (f *Affine) Fuse(activation Activation, values, gradients [3][]float32) *Fused {
	if forwardFused == nil || f.Out > lanes {
		return nil
	}
	fits := f.holds(f.Weights, f.Bias) && (gradients[1] == nil || f.holds(f.WeightGrad, f.BiasGrad))
	for i, width := range [3]int{f.In, f.Out, f.Out} {
		fits = fits && len(values[i]) >= width && (gradients[i] == nil || len(gradients[i]) >= width)
	}
	if !fits {
		panic("kernel: slice too short for its layer")
	}
	first := func(s []float32) *float32 { return unsafe.SliceData(s) }
	return &Fused{*f, int(activation), first(values[0]), first(values[1]), first(values[2]), first(gradients[0]), first(gradients[1]), first(gradients[2])}
}

// Forward sets z and y.
func (f *Fused) Forward() { forwardFused(f) }

// Backward sets dz, the Affine's gradients and, unless it is nil, dx.
func (f *Fused) Backward() { backwardFused(f) }
