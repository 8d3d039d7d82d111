package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	"github.com/mmcloughlin/avo/ir"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// This file has functions, arguments, branches and loops.

type gp = reg.GPVirtual

// function emits the twin of package kernel's function name+"Go".
func function(name, signature string, body func()) {
	TEXT(name+"AVX2", NOSPLIT, "func"+signature)
	Pragma("noescape")
	labels = 0
	clear(held)
	body()
	leave()
}

func leave() {
	VZEROUPPER()
	RET()
}

func integer(c gotypes.Component) gp {
	r := GP64()
	Load(c, r)
	return r
}

func base(slice string) gp   { return integer(Param(slice).Base()) }
func length(slice string) gp { return integer(Param(slice).Len()) }

// bytes loads a count of floats as a count of bytes.
func bytes(c gotypes.Component) gp {
	r := integer(c)
	SHLQ(U8(2), r)
	return r
}

func address(c gotypes.Component) Mem {
	resolved, err := c.Resolve()
	must(err)
	return resolved.Addr
}

func broadcast(c gotypes.Component) vec { return emit(VBROADCASTSS, address(c)) }

func clone(a Op) gp {
	r := GP64()
	MOVQ(a, r)
	return r
}

func nought() gp {
	r := GP64()
	XORL(r.As32(), r.As32())
	return r
}

func at(p gp) Mem { return Mem{Base: p} }

// advance adds n·stride to p.
func advance(p, stride gp, n int) {
	for scale := 8; scale > 0; scale /= 2 {
		if n&scale != 0 {
			LEAQ(at(p).Idx(stride, uint8(scale)), p)
		}
	}
}

var labels int

func newLabel(name string) string {
	labels++
	return fmt.Sprint(name, labels)
}

// unless emits body, and skips it if jump is taken on the present flags.
func unless(jump func(Op), body func()) {
	end := newLabel("skip")
	jump(LabelRef(end))
	body()
	Label(end)
}

// repeat runs body until again is not taken on the flags that body leaves.
func repeat(again func(Op), body func()) {
	top := newLabel("loop")
	Label(top)
	body()
	again(LabelRef(top))
}

// countDown runs body n ≥ 1 times and uses n up.
func countDown(n gp, body func()) {
	repeat(JNE, func() {
		body()
		DECQ(n)
	})
}

// inGroups runs body, and takes n from left, for as long as left is n or more.
func inGroups(left gp, n int, body func()) {
	CMPQ(left, U8(n))
	unless(JLT, func() {
		repeat(JGE, func() {
			body()
			SUBQ(U8(n), left)
			CMPQ(left, U8(n))
		})
	})
}

// alignLoop starts what follows on a cache line.
func alignLoop() {
	Instruction(&ir.Instruction{Opcode: "PCALIGN", Operands: []Op{U8(64)}})
}

// loadLow emits a load into the lower half of v, and tells avo that this clears the rest.
func loadLow(opcode string, from Mem, v vec) vec {
	Instruction(&ir.Instruction{Opcode: opcode, Operands: []Op{from, v.AsX()}, Inputs: []Op{from}, Outputs: []Op{v}})
	return v
}

// cursor is a place in a sweep: a whole vector, or one number in the first lane.
type cursor struct {
	index  gp
	single bool
}

func (c cursor) load(p gp) vec {
	if !c.single {
		return load(at(p).Idx(c.index, 4))
	}
	return loadLow("VMOVSS", at(p).Idx(c.index, 4), YMM())
}

func (c cursor) store(p gp, v vec) {
	if c.single {
		VMOVSS(v.AsX(), at(p).Idx(c.index, 4))
	} else {
		VMOVUPS(v, at(p).Idx(c.index, 4))
	}
}

// sweep runs body over n numbers: whole vectors first, then one number at a
// time. Every routine reads and writes short rows in those same pieces, so a
// load gets its value straight from the store before it. Masks would stall.
func sweep(n gp, body func(cursor)) { sweepAligned(false, n, body) }

// longSweep is a sweep that may be long enough to gain from an aligned loop.
func longSweep(n gp, body func(cursor)) { sweepAligned(true, n, body) }

func sweepAligned(aligned bool, n gp, body func(cursor)) {
	index, whole := nought(), clone(n)
	ANDQ(I8(-lanes), whole)
	pass := func(single bool, step int, end gp) {
		repeat(JLT, func() {
			body(cursor{index, single})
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
	unless(JGE, func() { pass(true, 1, n) })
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
