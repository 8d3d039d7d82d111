package main

import (
	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	. "github.com/mmcloughlin/avo/operand"
)

func sparse() {
	function("multiplyMarked", "(masks []uint64, s *strip)", func() {
		f, choices := Dereference(Param("s")), []int{8, 12}
		if wide {
			choices = []int{4, 6, 8}
		}
		byWidth(f, choices, func(vectors int) { multiplyMarked(f, vectors) })
	})
}

func marks() { function("markNonzeros", "(masks []uint64, s *strip)", markNonzeros) }

// markNonzeros looks at whole vectors only, and leaves the bits of the rest set.
func markNonzeros() {
	f := Dereference(Param("s"))
	masks, rows, depth := base("masks"), integer(f.Field("rows")), integer(f.Field("depth"))
	a, down, across := integer(f.Field("a").Field("data").Base()), bytes(f.Field("a").Field("down")), bytes(f.Field("a").Field("across"))
	all, unused, nothing := clone(I32(-1)), clone(depth), zero()
	NEGQ(unused)
	SHRXQ(unused, all, all)
	nonzero := func(m Mem) vec { return emit(VCMPPS, U8(0x04), m, nothing) }

	CMPQ(across, U8(4))
	unless(JNE, func() {
		countDown(rows, func() {
			MOVQ(all, at(masks))
			for i, next := 0, newLabel("next"); i < 8; i++ {
				CMPQ(depth, U8((i+1)*lanes))
				JLT(LabelRef(next))
				mask := GP32()
				VMOVMSKPS(nonzero(at(a).Offset(i*vectorBytes)), mask)
				MOVB(mask.As8(), at(masks).Offset(i))
				if i == 7 {
					Label(next)
				}
			}
			ADDQ(down, a)
			ADDQ(U8(8), masks)
		})
		leave()
	})

	// In a transposed a, a vector has one k of eight rows. Each lane gathers half a mask.
	inGroups(rows, lanes, func() {
		from, left := clone(a), clone(depth)
		var halves [2]vec
		for i := range halves {
			half, bit, count := zero(), load(bits(1)), clone(U32(32))
			CMPQ(left, count)
			CMOVQLT(left, count)
			SUBQ(count, left)
			inGroups(count, 1, func() {
				VORPS(and(nonzero(at(from)), bit), half, half)
				VPADDD(bit, bit, bit)
				ADDQ(across, from)
			})
			halves[i] = emit(VPERMPD, U8(0b11_01_10_00), half)
		}
		storeVectors(at(masks), []vec{emit(VUNPCKLPS, halves[1], halves[0]), emit(VUNPCKHPS, halves[1], halves[0])}, nil)
		ADDQ(U8(vectorBytes), a)
		ADDQ(U8(8*lanes), masks)
	})
	inGroups(rows, 1, func() {
		MOVQ(all, at(masks))
		ADDQ(U8(8), masks)
	})
}

// multiplyMarked takes one row at a time, with its sums in registers.
func multiplyMarked(f gotypes.Component, vectors int) {
	masks, a, b := base("masks"), integer(f.Field("a").Field("data").Base()), integer(f.Field("b").Base())
	c, start := integer(f.Field("c").Base()), integer(f.Field("start").Base())
	across, bStride, cStride := integer(f.Field("a").Field("across")), bytes(f.Field("bStride")), bytes(f.Field("cStride"))
	countDown(integer(f.Field("rows")), func() {
		sums, mask := loadVectors(at(start), vectors, nil), clone(at(masks))
		for line := range vectors * vectorBytes / 64 {
			PREFETCHT0(at(c).Idx(cStride, 2).Offset(line * 64))
		}
		ifSet(mask, func() {
			repeat(JNE, func() {
				k := GP64()
				TZCNTQ(mask, k)
				row := clone(k)
				IMULQ(bStride, row)
				IMULQ(across, k)
				ADDQ(b, row)
				factor := emit(VBROADCASTSS, at(a).Idx(k, 4))
				for j, sum := range sums {
					VFMADD231PS(at(row).Offset(j*vectorBytes), factor, sum)
				}
				BLSRQ(mask, mask)
			})
		})
		storeVectors(at(c), sums, nil)
		ADDQ(U8(8), masks)
		ADDQ(cStride, c)
		advance(a, integer(f.Field("a").Field("down")), 4)
		advance(start, integer(f.Field("startStride")), 4)
	})
}
