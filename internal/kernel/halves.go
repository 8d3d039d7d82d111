package kernel

// halvedRows is the smallest batch whose weight gradient is summed in halves.
const halvedRows = 192

// halves is the job c = aᵀ·b as the sum of two products, one for each half of
// the rows of a and b. Each half of a batch then stays with the cores that made
// it, and only the results travel. The cut depends on the shape alone, so one
// thread gets the same bits as many.
type halves struct {
	products [2]product
	tasks    int       // of each product
	spare    []float32 // the second product's c and sums
	total    addition
}

// worthHalving reports whether c is smaller than the a and b that it is made of.
func worthHalving(c, a *Matrix) bool {
	return a.Rows >= halvedRows && c.Rows*c.Cols <= a.Rows*(c.Rows+c.Cols)
}

// multiplyInHalves is multiply with a transposed, for a c whose rows are padded with zeros.
func (w *Workspace) multiplyInHalves(c, a, b *Matrix, e *extras) {
	h, size, threads := &w.halves, c.Rows*c.Stride, w.team.Threads()
	if len(h.spare) < size+c.Stride {
		h.spare = Alloc(size + c.Stride)
	}
	second, secondExtras := Matrix{h.spare[:size], c.Rows, c.Cols, c.Stride}, *e
	if e.sums != nil {
		secondExtras.sums = h.spare[size:][:c.Stride]
	}
	if c.Cols < c.Stride {
		for i := range c.Rows {
			clear(second.Data[i*c.Stride:][c.Cols:c.Stride])
		}
	}
	middle := a.Rows / 2
	h.products[0].set(c, a.band(0, middle), b.band(0, middle), true, false, e)
	h.products[1].set(&second, a.band(middle, a.Rows), b.band(middle, a.Rows), true, false, &secondExtras)
	h.tasks = h.products[0].split(ceilDiv(threads, 2))
	w.team.Run(h.tasks+h.products[1].split(ceilDiv(threads, 2)), h)

	h.total = addition{c.Data[:size], second.Data, min(threads, ceilDiv(size, additionSize))}
	w.team.Run(h.total.parts, &h.total)
	Add(e.sums, e.sums, secondExtras.sums)
}

// Do computes a rectangle of one half.
func (h *halves) Do(task, worker int) {
	if task < h.tasks {
		h.products[0].Do(task, worker)
	} else {
		h.products[1].Do(task-h.tasks, worker)
	}
}

// additionSize is the most numbers that are not worth sharing an addition of.
const additionSize = 1 << 13

// addition is the job dst += src.
type addition struct {
	dst, src []float32
	parts    int
}

// Do adds one part.
func (a *addition) Do(task, _ int) {
	part := interval{0, len(a.dst)}.part(task, a.parts, stripCols)
	dst := a.dst[part.start:part.end]
	Add(dst, dst, a.src[part.start:])
}
