// Package kernel is arithmetic on []float32: matrix products, activation
// functions and optimizer steps. It knows nothing of networks.
//
// Every routine is written once in plain Go and reached through a variable. A
// file for one architecture points those variables at assembly if the CPU can
// run it; the build tag purego leaves them alone.
//
// An element-wise routine works on as many elements as its first slice has, and
// may write over one of its inputs. A NaN that goes in comes out.
// Except in Dropout, results do not depend on an element's position, on the other
// rows of a batch or on the number of threads.
package kernel

import "unsafe"

//go:generate go run -C asm .
//go:generate go run -C asm . -wide

const (
	lanes     = 8  // rows of weights are padded to a multiple
	cacheLine = 64 // bytes

	// Activations, gradients, moments and weights smaller than tiny become 0.
	// The product of two that remain is never a denormal number, on which some
	// CPUs are a hundred times slower.
	tiny = 0x1p-60
)

// Alloc returns n zeros that start on a cache line.
func Alloc(n int) []float32 {
	buffer := make([]float32, n+cacheLine/4)
	skip := int(-uintptr(unsafe.Pointer(&buffer[0])) % cacheLine / 4)
	return buffer[skip : skip+n : skip+n]
}

// Padded returns the row stride of a weight matrix with n columns.
func Padded(n int) int { return (n + lanes - 1) &^ (lanes - 1) }

// Room returns the space to leave for n numbers among others: whole cache lines,
// so that what follows starts on one, unless half a line will do.
func Room(n int) int {
	if n <= lanes {
		return Padded(n)
	}
	return ceilDiv(n, cacheLine/4) * cacheLine / 4
}

// flush returns x, or 0 if x is smaller than tiny.
func flush(x float32) float32 {
	if x*x < tiny*tiny {
		return 0
	}
	return x
}
