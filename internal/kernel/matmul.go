package kernel

import "example.com/nnctl/internal/team"

// Matrix is a view of Data in which row i starts at i·Stride.
type Matrix struct {
	Data               []float32
	Rows, Cols, Stride int
}

// band returns the rows of m from start up to end.
func (m *Matrix) band(start, end int) *Matrix {
	return &Matrix{m.Data[start*m.Stride:], end - start, m.Cols, m.Stride}
}

// operand is a matrix that may be transposed: element (i, j) is data[i·down+j·across].
type operand struct {
	data         []float32
	down, across int
}

// set makes o m or its transpose. It panics unless that has the given shape
// and lies within m.Data, since assembly checks no bounds.
func (o *operand) set(m *Matrix, rows, cols int, transpose bool) {
	o.data, o.down, o.across = m.Data, m.Stride, 1
	if transpose {
		o.down, o.across, rows, cols = 1, m.Stride, cols, rows
	}
	if m.Rows != rows || m.Cols != cols || rows < 0 || cols < 0 || m.Stride < cols {
		panic("kernel: matrix shapes do not fit")
	}
	if rows > 0 && cols > 0 {
		_ = m.Data[(rows-1)*m.Stride+cols-1]
	}
}

// from returns the data from element (i, j) on.
func (o *operand) from(i, j int) []float32 { return o.data[i*o.down+j*o.across:] }

// Workspace holds the threads and scratch memory of matrix products. It serves
// one goroutine at a time.
type Workspace struct {
	team    *team.Team
	product product
	halves  halves
}

// NewWorkspace returns a workspace whose large products run on t, which may be nil.
func NewWorkspace(t *team.Team) *Workspace {
	p := product{scratch: make([]*scratch, t.Size())}
	return &Workspace{team: t, product: p, halves: halves{products: [2]product{p, p}}}
}

// MatMul sets c = a·b, with a or b transposed first if asked. c must not
// overlap them. It panics if the shapes do not fit.
func (w *Workspace) MatMul(c, a, b Matrix, transA, transB bool) {
	w.multiply(&c, &a, &b, transA, transB, &extras{})
}

// extras are what Affine asks of a product beyond MatMul.
type extras struct {
	bias []float32 // a padded row that every row of c starts from, or nil
	sums []float32 // if not nil, a padded row that gets the sums of b's columns
	// maySkip lets a zero in a times anything count as zero, even times NaN.
	maySkip bool
}

func (w *Workspace) multiply(c, a, b *Matrix, transA, transB bool, e *extras) {
	p := &w.product
	p.set(c, a, b, transA, transB, e)
	switch {
	case p.rows == 0 || p.cols == 0:
	case p.depth == 0:
		p.fillEmpty()
	default:
		w.team.Run(p.split(w.team.Threads()), p)
	}
}

func (p *product) set(c, a, b *Matrix, transA, transB bool, e *extras) {
	p.rows, p.cols, p.depth = c.Rows, c.Cols, a.Cols
	if transA {
		p.depth = a.Rows
	}
	p.c.set(c, p.rows, p.cols, false)
	p.a.set(a, p.rows, p.depth, transA)
	p.b.set(b, p.depth, p.cols, transB)
	p.bias, p.sums, p.maySkip = e.bias, e.sums, e.maySkip
	p.sparse = p.payingStrips()
}
