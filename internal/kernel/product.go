package kernel

// A product is cut three times. Each task of the team gets a rectangle of c.
// It walks that in blocks, whose part of a stays in the second-level cache, and
// each block in strips, whose part of b (a panel) stays in the first.
const (
	taskWork  = 1 << 17 // the fewest multiplications worth another thread
	spareWork = 1 << 24 // the fewest for a spare task, with which a fast thread relieves a slow one
	taskRows  = 4 * tileRows

	blockRows  = 44 * tileRows
	blockDepth = 256

	// A panel is copied if it is spread over more than copySpan numbers of b and
	// serves more than copyReuse rows.
	copySpan  = 7 << 10
	copyReuse = 4 * tileRows
)

// product is the job c = bias + a·b. Every element is summed in that order,
// with k ascending, however the job is cut.
type product struct {
	c, a, b           operand
	rows, cols, depth int
	extras
	sparse []sparseStrip // those that repay skipping the zeros of a

	rowParts, colParts int
	colUnit            int        // columns are cut at its multiples
	scratch            []*scratch // by worker
}

// scratch is one worker's memory.
type scratch struct {
	strip, flipped      strip
	panel, flippedPanel []float32 // copies of the part of b that each needs
	edge                []float32 // stands in for a strip of c that ends within a vector
	masks               []uint64  // the nonzeros of a block of a
}

func newScratch() *scratch {
	return &scratch{
		panel:        Alloc(max(blockDepth*widestStrip, sparseDepth*mostSparseCols)),
		flippedPanel: Alloc(blockDepth * widestStrip),
		edge:         Alloc(blockRows * stripCols),
		masks:        make([]uint64, blockRows*blockDepth/sparseDepth),
	}
}

// interval is the indices from start up to end.
type interval struct{ start, end int }

func (v interval) len() int { return v.end - v.start }

// part returns the i-th of n nearly equal parts, cut at multiples of unit.
func (v interval) part(i, n, unit int) interval {
	if n == 1 {
		return v
	}
	units := ceilDiv(v.len(), unit)
	return interval{v.start + i*units/n*unit, min(v.start+(i+1)*units/n*unit, v.end)}
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }

// split chooses the rectangles and returns their number. Each thread gets a band
// of rows if there are enough, so that the rows of a batch stay with one core
// from product to product: fetching them from another is slow. Cuts between
// columns then make the spare tasks, and copy no panel twice.
func (p *product) split(threads int) (tasks int) {
	p.rowParts, p.colParts, p.colUnit = 1, 1, widestStrip
	work := int64(p.rows) * int64(Padded(p.cols)) * int64(p.depth)
	if threads == 1 || work < 2*taskWork {
		return 1
	}
	tasks = int(min(work/taskWork, int64(threads)))
	if work >= 2*spareWork*int64(threads) {
		tasks *= 2
	}
	if len(p.sparse) > 0 {
		p.colUnit = p.sparse[0].cols
	}
	p.rowParts = max(min(threads, tasks, p.rows/taskRows), 1)
	p.colParts = max(min(tasks/p.rowParts, p.cols/p.colUnit), 1)
	return p.rowParts * p.colParts
}

// Do computes one rectangle.
func (p *product) Do(task, worker int) {
	if p.scratch[worker] == nil {
		p.scratch[worker] = newScratch()
	}
	rows := interval{0, p.rows}.part(task/p.colParts, p.rowParts, 1)
	cols := interval{0, p.cols}.part(task%p.colParts, p.colParts, p.colUnit)
	rowBlocks := ceilDiv(rows.len(), blockRows)
	for i := range rowBlocks {
		for k := 0; k < p.depth; k += blockDepth {
			p.block(p.scratch[worker], rows.part(i, rowBlocks, tileRows), cols, interval{k, min(k+blockDepth, p.depth)})
		}
	}
}

// block adds the terms in depth to a rectangle of c.
func (p *product) block(w *scratch, rows, cols, depth interval) {
	cols = p.sparseBlock(w, rows, cols, depth)
	for j := cols.start; j < cols.end; j += widestStrip {
		width := min(widestStrip, cols.end-j)
		p.aim(w, rows, interval{j, j + width}, depth)
		w.multiply(width, depth.start > 0)
	}
}

// aim makes the worker's strip the given part of the product. The strips at the
// top of c also add their panels to the sums.
func (p *product) aim(w *scratch, rows, cols, depth interval) {
	s := &w.strip
	s.rows, s.depth = rows.len(), depth.len()
	s.a.data, s.a.down, s.a.across = p.a.from(rows.start, depth.start), p.a.down, p.a.across
	s.choosePanel(w.panel, p.b.from(depth.start, cols.start), p.b.down, p.b.across, cols.len())
	s.c, s.cStride = p.c.from(rows.start, cols.start), p.c.down
	switch {
	case depth.start > 0:
		s.start, s.startStride = s.c, s.cStride
	case p.bias != nil:
		s.start, s.startStride = p.bias[cols.start:], 0
	default:
		s.start, s.startStride = zeros[:], 0
	}
	if p.sums != nil && rows.start == 0 {
		sums := p.sums[cols.start:][:Padded(s.cols)]
		if depth.start == 0 {
			clear(sums)
		}
		addPanelRows(sums[:s.cols], s)
		clear(sums[cols.len():])
	}
}

var zeros [mostSparseCols]float32

// choosePanel points the strip at width columns of b. It copies them to panel if vectors
// cannot read them where they are, or if many rows will read a panel that is
// spread too widely for the cache.
func (s *strip) choosePanel(panel, b []float32, down, across, width int) {
	s.cols = (width + stripUnit - 1) &^ (stripUnit - 1)
	s.b, s.bStride = panel, Padded(s.cols)
	span := (s.depth-1)*down + s.cols
	switch {
	case across != 1:
		transposePanel(panel, b, s.bStride, across, width, s.depth)
	case span > len(b) || span > copySpan && s.rows > copyReuse:
		copyRows(panel, b, s.bStride, down, s.depth, width)
	default:
		s.b, s.bStride = b, down
	}
}

// multiply computes the first width columns of the strip. resume says that it
// starts from c itself.
func (w *scratch) multiply(width int, resume bool) {
	s := &w.strip
	if s.worthFlipping(width) {
		w.multiplyFlipped(width)
		return
	}
	if width == s.cols {
		multiplyStrip(s)
		return
	}
	c, stride := s.c, s.cStride
	s.c, s.cStride = w.edge, stripCols
	if resume {
		copyRows(w.edge, c, stripCols, stride, s.rows, width)
		s.start, s.startStride = s.c, s.cStride
	}
	multiplyStrip(s)
	copyRows(c, w.edge, stride, stripCols, s.rows, width)
}

// fillEmpty computes a product whose sums have no terms.
func (p *product) fillEmpty() {
	clear(p.sums)
	for i := range p.rows {
		row := p.c.from(i, 0)[:p.cols]
		clear(row[copy(row, p.bias):])
	}
}
