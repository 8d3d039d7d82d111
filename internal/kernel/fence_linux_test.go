package kernel

import (
	"os"
	"syscall"
	"testing"
	"unsafe"
)

// fenced returns a copy of values that ends where unreadable memory begins.
func fenced(t *testing.T, values []float32) []float32 {
	page := os.Getpagesize()
	size := (4*len(values)/page + 1) * page
	memory, err := syscall.Mmap(-1, 0, size+page, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	if err == nil {
		err = syscall.Mprotect(memory[size:], syscall.PROT_NONE)
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = syscall.Munmap(memory) })
	floats := unsafe.Slice((*float32)(unsafe.Pointer(&memory[size-4*len(values)])), len(values))
	copy(floats, values)
	return floats
}

// A product may read lanes that it then drops, which guard values cannot show.
func TestProductsReadNothingPastTheirSlices(t *testing.T) { eachPath(t, testFencedProducts) }

func testFencedProducts(t *testing.T) {
	work := NewWorkspace(nil)
	for i, s := range shapes() {
		share := 0.6 * float64(i%2)
		want, got := newLayer(t, s, work).thin(share), newLayer(t, s, work).thin(share)
		for _, slice := range got.slices() {
			*slice = fenced(t, *slice)
		}
		want.run()
		got.run()
		if !sameBits(got.results(), want.results()) {
			t.Fatalf("%v depends on where its slices lie", s)
		}
	}
}
