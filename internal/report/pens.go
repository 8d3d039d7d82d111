package report

import (
	"image/color"

	"gonum.org/v1/plot/vg"
)

func rgb(hex uint32) color.NRGBA {
	return color.NRGBA{R: uint8(hex >> 16), G: uint8(hex >> 8), B: uint8(hex), A: 255}
}

var (
	white, faint, grey, ink = rgb(0xffffff), rgb(0xe6e9ee), rgb(0x5b6573), rgb(0x1b2430)
	// hues are Okabe and Ito's, which colour-blind readers can tell apart, less the yellow that is faint on white.
	hues = []color.NRGBA{rgb(0x0072b2), rgb(0xd55e00), rgb(0x009e73), rgb(0xcc79a7), rgb(0xe69f00), rgb(0x56b4e9), rgb(0x000000)}
	// ramp is steps of plasma, which is ordered by lightness.
	ramp = []color.NRGBA{rgb(0x0d0887), rgb(0x5c01a6), rgb(0x9c179e), rgb(0xcc4778), rgb(0xed7953), rgb(0xfdb42f)}

	dot   = []vg.Point{{}, {}} // a line of no length, with round ends
	marks = [][]vg.Point{
		dot,
		{{X: -2, Y: -2}, {X: 2, Y: 2}, {}, {X: -2, Y: 2}, {X: 2, Y: -2}},
		{{Y: 2.4}, {X: 2.4, Y: -1.8}, {X: -2.4, Y: -1.8}, {Y: 2.4}},
		{{X: -2, Y: -2}, {X: 2, Y: -2}, {X: 2, Y: 2}, {X: -2, Y: 2}, {X: -2, Y: -2}},
		{{X: -2.6}, {X: 2.6}, {}, {Y: -2.6}, {Y: 2.6}},
		{{X: -2.6}, {Y: 2.6}, {X: 2.6}, {Y: -2.6}, {X: -2.6}},
	}
	dashes = [][]vg.Length{nil, {7, 4}, {0.1, 4}, {9, 4, 0.1, 4}, {3, 4}, {14, 4}}

	// guide draws what a series is held against.
	guide = pen{color: grey, width: 1, dashes: []vg.Length{3, 4}}
)

func linePen(i int) pen {
	return pen{color: hues[i%len(hues)], width: 1.8, dashes: dashes[i%len(dashes)]}
}

// markPen differs for each i up to 42, as there are 7 hues and 6 marks.
func markPen(i int) pen {
	if i%len(marks) == 0 {
		return dotPen(hues[i%len(hues)], 4.2)
	}
	return pen{color: hues[i%len(hues)], width: 1.2, mark: marks[i%len(marks)]}
}

func dotPen(c color.NRGBA, width vg.Length) pen { return pen{color: c, width: width, mark: dot} }

// tint returns a colour at a strength from 0, which is white, to 1.
func tint(c color.NRGBA, strength float64) color.NRGBA {
	mix := func(x uint8) uint8 { return uint8(255 - strength*float64(255-x)) }
	return color.NRGBA{R: mix(c.R), G: mix(c.G), B: mix(c.B), A: 255}
}

// enlarged returns the pen with marks that stand out when there are few.
func (p pen) enlarged() pen {
	mark := make([]vg.Point, len(p.mark))
	for i, at := range p.mark {
		mark[i] = at.Scale(2)
	}
	p.mark, p.width = mark, 2*p.width
	return p
}
