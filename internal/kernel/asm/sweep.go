package main

import (
	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/ir"
	. "github.com/mmcloughlin/avo/operand"
)

// This file has loops over the elements of slices.

// sweeping is function for a routine that sweeps over the slice first. In
// AVX-512 it hands a short slice to AVX2, since that is a single row, which was
// just stored in AVX2's pieces.
func sweeping(name, signature, first string, body func()) {
	const short = 64
	function(name, signature, func() {
		if wide {
			CMPQ(address(Param(first).Len()), U8(short))
			unless(JGT, func() {
				narrow := NewDataAddr(Symbol{Name: "·" + name + "AVX2"}, 0)
				Instruction(&ir.Instruction{Opcode: "JMP", Operands: []Op{narrow}, IsTerminal: true})
			})
		}
		body()
	})
}

// cursor is a place in a sweep: a whole vector, or what comes after the last.
type cursor struct {
	index  gp
	single bool // in AVX2, one number in the first lane
	some   mask // in AVX-512, the lanes that are left
}

func (c cursor) load(p gp) vec {
	if c.single {
		return loadLow("VMOVSS", at(p).Idx(c.index, 4), YMM())
	}
	return loadLanes(at(p).Idx(c.index, 4), c.some)
}

func (c cursor) store(p gp, v vec) {
	if c.single {
		VMOVSS(v.AsX(), at(p).Idx(c.index, 4))
	} else {
		storeLanes(at(p).Idx(c.index, 4), v, c.some)
	}
}

// sweep runs body over n numbers, whole vectors first. AVX2 takes the rest one
// at a time. Every routine reads and writes short rows in those same pieces, so
// a load gets its value straight from the store before it. Masks would stall.
func sweep(n gp, body func(cursor)) { sweepAligned(false, n, body) }

// longSweep is a sweep that may be long enough to gain from an aligned loop.
func longSweep(n gp, body func(cursor)) { sweepAligned(true, n, body) }

func sweepAligned(aligned bool, n gp, body func(cursor)) {
	index, whole := nought(), clone(n)
	ANDQ(I8(-lanes), whole)
	pass := func(single bool, step int, end gp) {
		repeat(JLT, func() {
			body(cursor{index: index, single: single})
			ADDQ(U8(step), index)
			CMPQ(index, end)
		})
	}
	unless(JEQ, func() {
		if aligned {
			alignLoop()
		}
		pass(false, lanes, whole)
	})
	CMPQ(index, n)
	unless(JGE, func() {
		if wide {
			body(cursor{index: index, some: lastLanes(n)})
		} else {
			pass(true, 1, n)
		}
	})
}

// elementwise sets each element of the slice dst to f of those of the slices in.
func elementwise(dst string, in []string, f func(x ...vec) vec) {
	out, sources := base(dst), make([]gp, len(in))
	for i, name := range in {
		sources[i] = base(name)
	}
	longSweep(length(dst), func(c cursor) {
		x := make([]vec, len(in))
		for i, p := range sources {
			x[i] = c.load(p)
		}
		c.store(out, f(x...))
	})
}
