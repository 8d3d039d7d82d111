package kernel

import "example.com/nnctl/internal/team"

// Matrix is a view of Data in which row i starts at i·Stride.
type Matrix struct {
	Data               []float32
	Rows, Cols, Stride int
}

// Workspace holds the threads and scratch memory of matrix products. It serves
// one goroutine at a time.
type Workspace struct{ team *team.Team }

// NewWorkspace returns a workspace whose large products run on t, which may be nil.
func NewWorkspace(t *team.Team) *Workspace { return &Workspace{team: t} }

// MatMul sets c = a·b, with a or b transposed first if asked.
func (w *Workspace) MatMul(c, a, b Matrix, transA, transB bool) {
	depth, aRow, aStep, bStep, bCol := a.Cols, a.Stride, 1, b.Stride, 1
	if transA {
		depth, aRow, aStep = a.Rows, 1, a.Stride
	}
	if transB {
		bStep, bCol = 1, b.Stride
	}
	for i := range c.Rows {
		for j := range c.Cols {
			var total float32
			for k := range depth {
				total += a.Data[i*aRow+k*aStep] * b.Data[k*bStep+j*bCol]
			}
			c.Data[i*c.Stride+j] = total
		}
	}
}
