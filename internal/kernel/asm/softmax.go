package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

func softmax() {
	function("subtractMax", "(y, x []float32, width int)", func() {
		y, x := base("y"), base("x")
		eachRow([]gp{y, x}, func(width gp) {
			top := largest(x, width)
			sweep(width, func(c cursor) { c.store(y, sub(c.load(x), top)) })
		})
	})
	function("normalize", "(y []float32, width int)", func() {
		y := base("y")
		eachRow([]gp{y}, func(width gp) {
			sum := total(width, func(c cursor) vec { return c.load(y) })
			sweep(width, func(c cursor) { c.store(y, div(flush(c.load(y)), sum)) })
		})
	})
	function("softmaxGrad", "(dx, dy, y []float32, width int)", func() {
		dx, dy, y := base("dx"), base("dy"), base("y")
		eachRow([]gp{y, dx, dy}, func(width gp) {
			mean := total(width, func(c cursor) vec { return mul(c.load(dy), c.load(y)) })
			sweep(width, func(c cursor) { c.store(dx, flush(mul(sub(c.load(dy), mean), c.load(y)))) })
		})
	})
	function("crossEntropy", "(losses []float64, gradient, y, x, target []float32, width int, kept, spread float32)", crossEntropy)
}

func crossEntropy() {
	losses, gradient, y, x, target := base("losses"), base("gradient"), base("y"), base("x"), base("target")
	kept, spread := option("kept"), option("spread")
	eachRow([]gp{gradient, y, x, target}, func(width gp) {
		top := largest(x, width)
		sum := total(width, func(c cursor) vec {
			t := fma(c.load(target), kept, spread)
			c.store(gradient, sub(c.load(y), t))
			term := mul(t, sub(top, c.load(x)))
			if c.single {
				return blend(1, term, zero())
			}
			return term
		})
		loss := sub(sum, normalLog(largest(y, width))).AsX()
		VCVTSS2SD(loss, loss, loss)
		VMOVSD(loss, at(losses))
		ADDQ(U8(8), losses)
	})
}

// largest returns the maximum of a row in every lane. A NaN may escape it, but not the row's sum.
func largest(row, width gp) vec {
	top := emit(VBROADCASTSS, at(row))
	sweep(width, func(c cursor) {
		if c.single {
			VMAXPS(emit(VBROADCASTSS, at(row).Idx(c.index, 4)), top, top)
		} else {
			VMAXPS(c.load(row), top, top)
		}
	})
	return fold(top, func(a vec, b Op) vec { return emit(VMAXPS, b, a) })
}

// eachRow runs body for each row of the slice y, moving the pointers along.
func eachRow(pointers []gp, body func(width gp)) {
	left, width := length("y"), integer(Param("width"))
	TESTQ(left, left)
	unless(JEQ, func() {
		repeat(JGT, func() {
			body(width)
			for _, p := range pointers {
				advance(p, width, 4)
			}
			SUBQ(width, left)
		})
	})
}
