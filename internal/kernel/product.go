package kernel

// A product is cut three times. Each task of the team gets a rectangle of c.
// It walks that in blocks, whose part of a stays in the second-level cache, and
// each block in strips, whose part of b (a panel) stays in the first.
const (
	taskWork       = 1 << 19 // the fewest multiplications worth another thread
	tasksPerThread = 4       // spare tasks let a fast thread relieve a slow one
	taskRows       = 8 * tileRows

	blockRows  = 44 * tileRows
	blockDepth = 256

	// A panel is copied if it is spread over more than copySpan numbers of b and
	// serves more than copyReuse rows.
	copySpan  = 8192
	copyReuse = 4 * tileRows
)

// product is the job c = bias + a·b. Every element is summed in that order,
// with k ascending, however the job is cut.
type product struct {
	c, a, b           operand
	rows, cols, depth int
	bias              []float32 // a padded row, or nil
	sums              []float32 // if not nil, a padded row that gets the sums of b's columns

	rowParts, colParts int
	scratch            []*scratch // by worker
}

// scratch is one worker's memory.
type scratch struct {
	strip strip
	panel []float32 // a copy of the part of b that a strip needs
	edge  []float32 // stands in for a strip of c that ends within a vector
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

// split chooses the rectangles and returns their number. Cuts between columns
// come first, since they copy no panel twice.
func (p *product) split(threads int) (tasks int) {
	p.rowParts, p.colParts = 1, 1
	tasks = min(p.rows*Padded(p.cols)*p.depth/taskWork, threads*tasksPerThread)
	if threads == 1 || tasks < 2 {
		return 1
	}
	if tasks > threads {
		tasks -= tasks % threads
	}
	strips := ceilDiv(p.cols, stripCols)
	p.colParts = min(tasks, strips)
	p.rowParts = min(ceilDiv(tasks, p.colParts), ceilDiv(p.rows, taskRows))
	return p.rowParts * p.colParts
}

// Do computes one rectangle.
func (p *product) Do(task, worker int) {
	if p.scratch[worker] == nil {
		p.scratch[worker] = &scratch{panel: Alloc(blockDepth * stripCols), edge: Alloc(blockRows * stripCols)}
	}
	rows := interval{0, p.rows}.part(task%p.rowParts, p.rowParts, tileRows)
	cols := interval{0, p.cols}.part(task/p.rowParts, p.colParts, stripCols)
	rowBlocks, depthBlocks := ceilDiv(rows.len(), blockRows), ceilDiv(p.depth, blockDepth)
	for i := range rowBlocks {
		for k := range depthBlocks {
			p.block(p.scratch[worker], rows.part(i, rowBlocks, tileRows), cols, interval{0, p.depth}.part(k, depthBlocks, lanes))
		}
	}
}

// block adds the terms in depth to a rectangle of c.
func (p *product) block(w *scratch, rows, cols, depth interval) {
	s := &w.strip
	s.depth = depth.len()
	for j := cols.start; j < cols.end; j += stripCols {
		width := min(stripCols, cols.end-j)
		s.cols = Padded(width)
		p.choosePanel(w, rows.len(), depth.start, j, width)

		s.rows, s.a = rows.len(), operand{p.a.from(rows.start, depth.start), p.a.down, p.a.across}
		s.c, s.cStride = p.c.from(rows.start, j), p.c.down
		s.start, s.startStride = zeros[:], 0
		if depth.start > 0 {
			s.start, s.startStride = s.c, s.cStride
		} else if p.bias != nil {
			s.start = p.bias[j:]
		}
		w.multiply(width, depth.start > 0)

		if p.sums != nil && rows.start == 0 {
			sums := p.sums[j:][:s.cols]
			if depth.start == 0 {
				clear(sums)
			}
			addPanelRows(sums, s)
			clear(sums[width:])
		}
	}
}

var zeros [stripCols]float32

// choosePanel points the strip at b from element (k, j) on. It copies b if
// vectors cannot read it where it is, or if many rows will read a panel that is
// spread too widely for the cache.
func (p *product) choosePanel(w *scratch, rows, k, j, width int) {
	s, b := &w.strip, p.b.from(k, j)
	s.b, s.bStride = w.panel, stripCols
	span := (s.depth-1)*p.b.down + s.cols
	switch {
	case p.b.across != 1:
		transposePanel(w.panel, b, p.b.across, s.depth, width)
	case span > len(b) || span > copySpan && rows > copyReuse:
		copyRows(w.panel, b, stripCols, p.b.down, s.depth, width)
	default:
		s.b, s.bStride = b, p.b.down
	}
}

// multiply computes the first width columns of the strip. resume says that it
// starts from c itself.
func (w *scratch) multiply(width int, resume bool) {
	s := &w.strip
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
