package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

func copies() {
	function("copyRows", "(dst, src []float32, dstStride, srcStride, rows, cols int)", copyRows)
	function("transpose", "(dst, src []float32, dstStride, srcStride, rows, cols int)", transpose)
	function("gather", "(dst, matrix []float32, rows []int, width int)", gather)
}

func gather() {
	const ahead = 8 // rows
	dst, matrix, rows, left := base("dst"), base("matrix"), base("rows"), length("rows")
	width, size := integer(Param("width")), bytes(Param("width"))
	row := func(i Mem) gp {
		p := clone(i)
		IMULQ(size, p)
		return plus(p, matrix)
	}
	inGroups(left, 1, func() {
		later := nought()
		CMPQ(left, U8(ahead))
		CMOVQGT(clone(U32(ahead)), later)
		src, next := row(at(rows)), row(at(rows).Idx(later, 8))
		sweep(width, func(c cursor) {
			PREFETCHT0(at(next).Idx(c.index, 4))
			c.store(dst, c.load(src))
		})
		ADDQ(size, dst)
		ADDQ(U8(8), rows)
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
