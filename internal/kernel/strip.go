package kernel

// The innermost routines of a product, which an architecture replaces.
var (
	multiplyStrip = multiplyStripGo
	addPanelRows  = addPanelRowsGo
	copyRows      = copyRowsGo
	transpose     = transposeGo
)

const (
	stripCols = 2 * lanes // one cache line
	tileRows  = 6         // the rows of a strip that fit in vector registers
)

// strip is the product c = start + a·b for a few columns.
type strip struct {
	rows, depth int // at least 1
	cols        int // lanes or stripCols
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

// copyRowsGo copies rows ≥ 1 rows of up to stripCols numbers.
func copyRowsGo(dst, src []float32, dstStride, srcStride, rows, cols int) {
	for i := range rows {
		copy(dst[i*dstStride:][:cols], src[i*srcStride:])
	}
}

// transposePanel turns cols rows of src, each depth long, into the columns of panel.
func transposePanel(panel, src []float32, stride, depth, cols int) {
	for j := 0; j < cols; j += lanes {
		rows, done := min(lanes, cols-j), 0
		if rows == lanes && depth >= lanes {
			done = depth &^ (lanes - 1)
			transpose(panel[j:], src[j*stride:], stride, done)
		}
		if done < depth {
			transposeRows(panel[done*stripCols+j:], src[j*stride+done:], stride, depth-done, rows)
		}
	}
}

// transposeGo is transposeRows for lanes rows and a depth that is a positive multiple of lanes.
func transposeGo(panel, src []float32, stride, depth int) {
	transposeRows(panel, src, stride, depth, lanes)
}

func transposeRows(panel, src []float32, stride, depth, rows int) {
	for j := range rows {
		for k, v := range src[j*stride:][:depth] {
			panel[k*stripCols+j] = v
		}
	}
}
