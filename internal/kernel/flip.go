package kernel

// worthFlipping reports whether a strip is so narrow that most of each vector
// would be idle, and large enough to repay turning it.
func (s *strip) worthFlipping(width int) bool {
	return width <= widestStrip/8 && s.rows >= 2*lanes && s.depth >= 8*width
}

// multiplyFlipped computes the first width columns of the worker's strip as
// cᵀ = bᵀ·aᵀ, whose rows are long. The sums keep their order, and so their bits.
func (w *scratch) multiplyFlipped(width int) {
	tall, s := &w.strip, &w.flipped
	s.rows, s.depth, s.a = width, tall.depth, operand{tall.b, 1, tall.bStride}
	s.c, s.cStride, s.start, s.startStride = w.edge, widestStrip, w.edge, widestStrip
	for i := 0; i < tall.rows; i += widestStrip {
		height := min(widestStrip, tall.rows-i)
		s.choosePanel(w.flippedPanel, tall.a.from(i, 0), tall.a.across, tall.a.down, height)
		transposePanel(w.edge, tall.start[i*tall.startStride:], widestStrip, tall.startStride, height, width)
		multiplyStrip(s)
		transposePanel(tall.c[i*tall.cStride:], w.edge, tall.cStride, widestStrip, width, height)
	}
}
