package layer

import (
	"fmt"

	"gorgonia.org/tensor"

	"example.com/nnctl/internal/kernel"
)

// A Matrix is a view of numbers that lie row after row, for [Setup.MatMul].
type Matrix struct {
	stored     kernel.Matrix
	transposed bool
}

// NewMatrix views the first rows × columns numbers of a parameter's Value or Grad, or of scratch space.
func NewMatrix(numbers []float32, rows, columns int) Matrix {
	return Matrix{stored: kernel.Matrix{Data: numbers[:len(numbers):len(numbers)][:rows*columns], Rows: rows, Cols: columns, Stride: columns}}
}

// AsMatrix views a batch.
func AsMatrix(t *tensor.Dense) Matrix { return NewMatrix(Floats(t), Rows(t), t.Shape()[1]) }

// T returns the transpose, without moving a number.
func (m Matrix) T() Matrix { return Matrix{m.stored, !m.transposed} }

func (m Matrix) shape() (rows, columns int) {
	if m.transposed {
		return m.stored.Cols, m.stored.Rows
	}
	return m.stored.Rows, m.stored.Cols
}

// MatMul overwrites c with a·b, using the vector code and the threads that [Dense] uses, and
// allocating nothing. Keep s to call it from Forward and Backward. The memory of c must be apart
// from that of a and b. Like an index out of range, shapes that do not fit are a panic.
func (s *Setup) MatMul(c, a, b Matrix) {
	rows, columns := c.shape()
	aRows, aColumns := a.shape()
	bRows, bColumns := b.shape()
	if aRows != rows || aColumns != bRows || bColumns != columns {
		panic(fmt.Sprintf("%s: MatMul of %d×%d and %d×%d cannot give %d×%d", s.path, aRows, aColumns, bRows, bColumns, rows, columns))
	}
	if c.transposed {
		a, b = b.T(), a.T()
	}
	s.net.work.MatMul(c.stored, a.stored, b.stored, a.transposed, b.transposed)
}
