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
	function("copyRows", "(dst, src []float32, dstStride, srcStride, rows, cols int)", copyRows)
	function("transpose", "(dst, src []float32, dstStride, srcStride, rows, cols int)", transpose)
}

// stripState is a strip in registers. Pointers are at the next tile; strides are in bytes.
type stripState struct {
	fields                gotypes.Component
	rows, a, c, start     gp
	down, across, bStride gp
}

func multiplyStrip() {
	f := Dereference(Param("s"))
	s := stripState{
		fields: f, rows: integer(f.Field("rows")),
		a: integer(f.Field("a").Field("data").Base()), c: integer(f.Field("c").Base()), start: integer(f.Field("start").Base()),
		down: bytes(f.Field("a").Field("down")), across: bytes(f.Field("a").Field("across")), bStride: bytes(f.Field("bStride")),
	}
	CMPQ(address(f.Field("cols")), U8(lanes))
	unless(JNE, func() {
		s.tiles(1)
		leave()
	})
	s.tiles(2)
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
		sums[i] = loadVectors(at(s.start), vectors)
		ADDQ(stride, s.start)
	}

	upper, lower, b := clone(s.a), clone(s.a), integer(s.fields.Field("b").Base())
	advance(lower, s.down, 3)
	depth := integer(s.fields.Field("depth"))
	alignLoop()
	countDown(depth, func() {
		row := loadVectors(at(b), vectors)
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
		storeVectors(at(s.c), sums[i])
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

func loadVectors(from Mem, n int) []vec {
	v := make([]vec, n)
	for i := range v {
		v[i] = load(from.Offset(i * vectorBytes))
	}
	return v
}

func storeVectors(to Mem, v []vec) {
	for i := range v {
		VMOVUPS(v[i], to.Offset(i*vectorBytes))
	}
}

// addPanelRows sums rows in fours, so that few additions wait for one another.
// Depth is always cut at multiples of four, so no cut changes the result.
func addPanelRows() {
	f := Dereference(Param("s"))
	to, cols, top, stride := base("sums"), length("sums"), integer(f.Field("b").Base()), bytes(f.Field("bStride"))
	repeat(JGT, func() {
		b, depth, sum := clone(top), integer(f.Field("depth")), load(at(to))
		inGroups(depth, 4, func() {
			pair := func() vec {
				v := add(load(at(b)), nthRow(b, stride, 1))
				advance(b, stride, 2)
				return v
			}
			VADDPS(add(pair(), pair()), sum, sum)
		})
		inGroups(depth, 1, func() {
			VADDPS(at(b), sum, sum)
			ADDQ(stride, b)
		})
		VMOVUPS(sum, at(to))
		ADDQ(U8(vectorBytes), to)
		ADDQ(U8(vectorBytes), top)
		SUBQ(U8(lanes), cols)
	})
}

// copyRows moves each short row as two pieces of one size, which may overlap.
func copyRows() {
	dst, src, rows, size := base("dst"), base("src"), integer(Param("rows")), bytes(Param("cols"))
	dstStride, srcStride := bytes(Param("dstStride")), bytes(Param("srcStride"))
	eachRow := func(body func()) {
		countDown(rows, func() {
			body()
			ADDQ(srcStride, src)
			ADDQ(dstStride, dst)
		})
		leave()
	}
	CMPQ(size, U8(2*vectorBytes))
	unless(JLE, func() {
		cols := integer(Param("cols"))
		eachRow(func() { sweep(cols, func(c cursor) { c.store(dst, c.load(src)) }) })
	})
	for _, piece := range []struct {
		size int
		move func(...Op)
		via  Op
	}{
		{32, VMOVUPS, YMM()},
		{16, VMOVUPS, XMM()},
		{8, VMOVSD, XMM()},
		{4, VMOVSS, XMM()},
	} {
		CMPQ(size, U8(piece.size))
		unless(JLT, func() {
			eachRow(func() {
				piece.move(at(src), piece.via)
				piece.move(piece.via, at(dst))
				piece.move(at(src).Idx(size, 1).Offset(-piece.size), piece.via)
				piece.move(piece.via, at(dst).Idx(size, 1).Offset(-piece.size))
			})
		})
	}
}

// transpose turns 8 rows by 4 columns at a time. Rows i and i+4 share a
// register, so that no shuffle has to cross its halves.
func transpose() {
	dst, src, rows := base("dst"), base("src"), integer(Param("rows"))
	dstStride, srcStride := bytes(Param("dstStride")), bytes(Param("srcStride"))
	inGroups(rows, lanes, func() {
		to := clone(dst)
		pointers, row := eightRows(src, srcStride)
		inGroups(integer(Param("cols")), 4, func() {
			var r [4]vec
			for i := range r {
				r[i] = loadLow("VMOVUPS", row(i), YMM())
				VINSERTF128(U8(1), row(i+4), r[i], r[i])
			}
			for _, interleave := range []func(...Op){VUNPCKLPS, VUNPCKHPS} {
				first, second := emit(interleave, r[1], r[0]), emit(interleave, r[3], r[2])
				VMOVUPS(emit(VUNPCKLPD, second, first), nthRow(to, dstStride, 0))
				VMOVUPS(emit(VUNPCKHPD, second, first), nthRow(to, dstStride, 1))
				advance(to, dstStride, 2)
			}
			for _, p := range pointers {
				ADDQ(U8(16), p)
			}
		})
		ADDQ(U8(vectorBytes), dst)
		advance(src, srcStride, lanes)
	})
}
