package main

import (
	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	. "github.com/mmcloughlin/avo/operand"
)

const tileRows = 6

func strips() {
	function("multiplyStrip", "(s *strip)", multiplyStrip)
	function("addPanelRows", "(sums []float32, s *strip)", addPanelRows)
}

// stripState is a strip in registers. Pointers are at the next tile; strides are in bytes.
type stripState struct {
	fields                gotypes.Component
	rows, a, c, start     gp
	down, across, bStride gp
	last                  mask // of a row's last vector
}

func multiplyStrip() {
	f := Dereference(Param("s"))
	s := stripState{
		fields: f, rows: integer(f.Field("rows")),
		a: integer(f.Field("a").Field("data").Base()), c: integer(f.Field("c").Base()), start: integer(f.Field("start").Base()),
		down: bytes(f.Field("a").Field("down")), across: bytes(f.Field("a").Field("across")), bStride: bytes(f.Field("bStride")),
	}
	s.last = lastLanes(integer(f.Field("cols")))
	if wide {
		byWidth(f, []int{1, 2, 3, 4}, s.tiles)
	} else {
		byWidth(f, []int{1, 2}, s.tiles)
	}
}

// byWidth runs body for the first number of vectors that holds a row of the strip.
func byWidth(strip gotypes.Component, choices []int, body func(vectors int)) {
	last := len(choices) - 1
	for _, vectors := range choices[:last] {
		CMPQ(address(strip.Field("cols")), U8(vectors*lanes))
		unless(JGT, func() {
			body(vectors)
			leave()
		})
	}
	body(choices[last])
}

// tiles covers the strip from top to bottom. A low tile has too few sums to
// keep the multipliers busy, so the last rows are shared out evenly.
func (s stripState) tiles(vectors int) {
	const lastRows = 3*tileRows + 2
	next, choice := newLabel("next"), newLabel("choice")
	tallest := newLabel("tallest")
	Label(next)
	CMPQ(s.rows, U8(lastRows))
	JLE(LabelRef(choice))
	Label(tallest)
	s.tile(tileRows, vectors)
	JMP(LabelRef(next))

	Label(choice)
	for height := tileRows; height > 0; height-- {
		var takenAt uint32 // bit n is set if this height comes next when n rows are left
		for n := 1; n <= lastRows; n++ {
			if ceilDiv(n, ceilDiv(n, tileRows)) == height {
				takenAt |= 1 << n
			}
		}
		set := GP32()
		MOVL(U32(takenAt), set)
		BTL(s.rows.As32(), set)
		if height == tileRows {
			JCS(LabelRef(tallest))
			continue
		}
		unless(JCC, func() {
			s.tile(height, vectors)
			JMP(LabelRef(next))
		})
	}
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }

// tile computes height rows, with their sums in registers throughout.
func (s stripState) tile(height, vectors int) {
	sums, stride := make([][]vec, height), bytes(s.fields.Field("startStride"))
	for i := range sums {
		sums[i] = loadVectors(at(s.start), vectors, s.last)
		ADDQ(stride, s.start)
	}

	upper, lower, b := clone(s.a), clone(s.a), integer(s.fields.Field("b").Base())
	advance(lower, s.down, 3)
	depth := integer(s.fields.Field("depth"))
	alignLoop()
	countDown(depth, func() {
		row := loadVectors(at(b), vectors, s.last)
		PREFETCHT0(at(upper).Idx(s.across, 2).Offset(4 * (tileRows - 1))) // a transposed a has a cache line for each k
		for i := range sums {
			factor := emit(VBROADCASTSS, nthRow([]gp{upper, lower}[i/3], s.down, i%3))
			for j, sum := range sums[i] {
				VFMADD231PS(row[j], factor, sum)
			}
		}
		ADDQ(s.across, upper)
		if height > 3 {
			ADDQ(s.across, lower)
		}
		ADDQ(s.bStride, b)
	})

	stride = bytes(s.fields.Field("cStride"))
	for i := range sums {
		storeVectors(at(s.c), sums[i], s.last)
		ADDQ(stride, s.c)
	}
	advance(s.a, s.down, height)
	SUBQ(U8(height), s.rows)
}

// nthRow addresses the row that is n ≤ 2 strides after p.
func nthRow(p, stride gp, n int) Mem {
	if n == 0 {
		return at(p)
	}
	return at(p).Idx(stride, uint8(n))
}

// eightRows addresses the row at p and the seven after it.
func eightRows(p, stride gp) (pointers []gp, row func(i int) Mem) {
	for range 3 {
		p = clone(p)
		if len(pointers) > 0 {
			advance(p, stride, 3)
		}
		pointers = append(pointers, p)
	}
	return pointers, func(i int) Mem { return nthRow(pointers[i/3], stride, i%3) }
}

// addPanelRows sums rows in fours, so that few additions wait for one another.
// Depth is always cut at multiples of four, so no cut changes the result.
func addPanelRows() {
	f := Dereference(Param("s"))
	to, top, stride := base("sums"), integer(f.Field("b").Base()), bytes(f.Field("bStride"))
	sweep(length("sums"), func(c cursor) {
		b, depth, sum := clone(top), integer(f.Field("depth")), c.load(to)
		next := func() vec {
			row := c.load(b)
			ADDQ(stride, b)
			return row
		}
		inGroups(depth, 4, func() { VADDPS(add(add(next(), next()), add(next(), next())), sum, sum) })
		inGroups(depth, 1, func() { VADDPS(next(), sum, sum) })
		c.store(to, sum)
	})
}
