// Package kernel is arithmetic on []float32: matrix products, activation
// functions and optimizer steps. It knows nothing of networks.
//
// Every routine is written once in plain Go and reached through a variable. A
// file for one architecture points those variables at assembly if the CPU can
// run it; the build tag purego leaves them alone.
//
// No routine touches memory outside its slices, and one that is given too short
// a slice panics. An element-wise routine may write over one of its inputs.
// Results do not depend on an element's position, on the other rows of a batch
// or on the number of threads.
package kernel

import "unsafe"

const (
	lanes     = 8  // floats in the widest vector
	cacheLine = 64 // bytes
)

// Alloc returns n zeros that start on a cache line.
func Alloc(n int) []float32 {
	buffer := make([]float32, n+cacheLine/4)
	skip := int(-uintptr(unsafe.Pointer(&buffer[0])) % cacheLine / 4)
	return buffer[skip : skip+n : skip+n]
}

// Padded returns the row stride of a weight matrix with n columns.
func Padded(n int) int { return (n + lanes - 1) &^ (lanes - 1) }

// fit returns the first len(like) elements of s, and panics if s has fewer.
func fit(s, like []float32) []float32 { return s[:len(s):len(s)][:len(like)] }
