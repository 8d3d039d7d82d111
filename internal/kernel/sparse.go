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
	// multiplyMarked is multiplyStrip over the marked terms, for a strip as wide
	// as one of sparseStrips.
	multiplyMarked func(masks []uint64, s *strip)
)

const (
	sparseDepth    = 64 // the bits of a mask
	mostSparseCols = 128
	sampleSize     = 32 // of a, to see how many zeros it has
)

// A sparseStrip is a width, and the fewest zeros among the samples at which it
// beats the ordinary product.
type sparseStrip struct{ cols, zeros int }

// sparseStrips is in order of width, widest first. A narrower one needs no fewer zeros.
var sparseStrips []sparseStrip

// payingStrips returns the sparse strips that fit the product and repay their cost.
func (p *product) payingStrips() []sparseStrip {
	if multiplyMarked == nil || !p.maySkip || p.depth < 2*lanes || p.rows <= copyReuse {
		return nil
	}
	strips := sparseStrips
	for len(strips) > 0 && strips[0].cols > p.cols {
		strips = strips[1:]
	}
	if len(strips) > 0 {
		for zeros := p.sampleZeros(); len(strips) > 0 && strips[len(strips)-1].zeros > zeros; {
			strips = strips[:len(strips)-1]
		}
	}
	return strips
}

func (p *product) sampleZeros() int {
	zeros := 0
	for n := range uint32(sampleSize) {
		// Multiples of two irrational numbers, modulo 1, spread evenly over a square.
		i, k := uint64(n*0xc13fa9a9)*uint64(p.rows)>>32, uint64(n*0x91e10da5)*uint64(p.depth)>>32
		if math.Float32bits(p.a.data[int(i)*p.a.down+int(k)*p.a.across])<<1 == 0 { // as an integer, this needs no branch
			zeros++
		}
	}
	return zeros
}

// sparseBlock is block for as many columns as fill wide strips. It returns the rest.
func (p *product) sparseBlock(w *scratch, rows, cols, depth interval) (rest interval) {
	for marked := false; ; marked = true {
		width := 0
		for _, s := range p.sparse { // the widest of those that leave least over
			if s.cols <= cols.len() && (width == 0 || cols.len()%s.cols < cols.len()%width) {
				width = s.cols
			}
		}
		if width == 0 {
			return cols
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
}
