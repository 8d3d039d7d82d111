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
	TEXT(name+suffix, NOSPLIT, "func"+signature)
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
