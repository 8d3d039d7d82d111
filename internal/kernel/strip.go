package kernel

// The innermost routines of a product, which an architecture replaces.
var (
	multiplyStrip = multiplyStripGo
	addPanelRows  = addPanelRowsGo
	copyRows      = copyRowsGo
	transpose     = transposeGo
)

// The columns of a strip are a multiple of stripUnit, up to widestStrip. An
// architecture may raise the one to mostStripCols and lower the other to 1.
var stripUnit, widestStrip = lanes, stripCols

const (
	mostStripCols = 4 * stripCols
	stripCols     = 2 * lanes // one cache line
	tileRows      = 6         // the rows of a strip that fit in vector registers
)

// strip is the product c = start + a·b for a few columns.
type strip struct {
	rows, depth int // at least 1
	cols        int
	a           operand
	b, c, start []float32
	// With a startStride of 0, every row starts from the same numbers.
	bStride, cStride, startStride int
}

func multiplyStripGo(s *strip) {
	for i := range s.rows {
		for j := 0; j < s.cols; j += lanes {
			combineRows((*[lanes]float32)(s.c[i*s.cStride+j:]), (*[lanes]float32)(s.start[i*s.startStride+j:]),
				s.a.from(i, 0), s.b[j:], s.a.across, s.bStride, s.depth)
		}
	}
}

// combineRows sets c = start + Σ a[k·aStride]·(row k of b). Its sums are
// separate variables so that they stay in registers.
func combineRows(c, start *[lanes]float32, a, b []float32, aStride, bStride, depth int) {
	c0, c1, c2, c3, c4, c5, c6, c7 := start[0], start[1], start[2], start[3], start[4], start[5], start[6], start[7]
	for k := range depth {
		factor, row := a[k*aStride], b[k*bStride:k*bStride+lanes]
		c0 += factor * row[0]
		c1 += factor * row[1]
		c2 += factor * row[2]
		c3 += factor * row[3]
		c4 += factor * row[4]
		c5 += factor * row[5]
		c6 += factor * row[6]
		c7 += factor * row[7]
	}
	*c = [lanes]float32{c0, c1, c2, c3, c4, c5, c6, c7}
}

// addPanelRowsGo adds each row of s.b to sums, which is s.cols long.
func addPanelRowsGo(sums []float32, s *strip) {
	for k := range s.depth {
		addGo(sums, sums, s.b[k*s.bStride:])
	}
}

// copyRowsGo copies at least one row of at least one number.
func copyRowsGo(dst, src []float32, dstStride, srcStride, rows, cols int) {
	for i := range rows {
		copy(dst[i*dstStride:][:cols], src[i*srcStride:])
	}
}

// transposePanel turns the rows of src into the columns of dst.
func transposePanel(dst, src []float32, dstStride, srcStride, rows, cols int) {
	wholeRows, wholeCols := rows&^(lanes-1), cols&^(lanes-1)
	if wholeRows > 0 && wholeCols > 0 {
		transpose(dst, src, dstStride, srcStride, wholeRows, wholeCols)
	}
	if wholeCols < cols {
		transposeGo(dst[wholeCols*dstStride:], src[wholeCols:], dstStride, srcStride, wholeRows, cols-wholeCols)
	}
	if wholeRows < rows {
		transposeGo(dst[wholeRows:], src[wholeRows*srcStride:], dstStride, srcStride, rows-wholeRows, cols)
	}
}

// transposeGo takes any size; its twins only positive multiples of lanes.
func transposeGo(dst, src []float32, dstStride, srcStride, rows, cols int) {
	for j := range cols {
		column := dst[j*dstStride:][:rows]
		for i := range column {
			column[i] = src[i*srcStride+j]
		}
	}
}
