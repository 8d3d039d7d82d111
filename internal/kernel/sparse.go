package kernel

import "math"

// Half of what a ReLU gives, and of the gradient that it lets back, is zero, and
// so is most of a one-hot code. Skipping the zeros of a leaves every sum as it
// was, so the ordinary product is the twin of these routines. They are nil
// unless the architecture has them.
var (
	// markNonzeros sets bit k of masks[i] unless element (i, k) of the strip's a
	// is zero. It may leave the bit of a zero set.
	markNonzeros func(masks []uint64, s *strip)
	// multiplyMarked is multiplyStrip over the marked terms, for a strip of
	// sparseCols or wideSparseCols columns.
	multiplyMarked func(masks []uint64, s *strip)
)

const (
	sparseDepth    = 64 // the bits of a mask
	sparseCols     = 8 * lanes
	wideSparseCols = 12 * lanes
)

// looksSparse reports whether a sample of a has enough zeros to repay skipping them.
func (p *product) looksSparse() bool {
	const samples, enough = 32, 11
	if multiplyMarked == nil || p.cols < sparseCols || p.depth < 2*lanes || p.rows <= copyReuse {
		return false
	}
	zeros := 0
	for n := range uint32(samples) {
		// Multiples of two irrational numbers, modulo 1, spread evenly over a square.
		i, k := uint64(n*0xc13fa9a9)*uint64(p.rows)>>32, uint64(n*0x91e10da5)*uint64(p.depth)>>32
		if math.Float32bits(p.a.data[int(i)*p.a.down+int(k)*p.a.across])<<1 == 0 { // as an integer, this needs no branch
			zeros++
		}
	}
	return zeros >= enough
}

// sparseBlock is block for as many columns as fill wide strips. It returns the rest.
func (p *product) sparseBlock(w *scratch, rows, cols, depth interval) (rest interval) {
	for marked := false; cols.len() >= sparseCols; marked = true {
		width := sparseCols
		if left := cols.len() - wideSparseCols; left >= sparseCols || left >= 0 && left < wideSparseCols-sparseCols {
			width = wideSparseCols // unless two narrow strips would cover more
		}
		for k, masks := depth.start, w.masks; k < depth.end; k, masks = k+sparseDepth, masks[rows.len():] {
			p.aim(w, rows, interval{cols.start, cols.start + width}, interval{k, min(k+sparseDepth, depth.end)})
			if !marked {
				markNonzeros(masks, &w.strip)
			}
			multiplyMarked(masks, &w.strip)
		}
		cols.start += width
	}
	return cols
}
