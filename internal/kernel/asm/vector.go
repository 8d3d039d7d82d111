package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

func vectors() {
	binary := func(name string, f func(vec, Op) vec) {
		sweeping(name, "(dst, a, b []float32)", "dst", func() {
			elementwise("dst", []string{"a", "b"}, func(x ...vec) vec { return f(x[0], x[1]) })
		})
	}
	binary("add", add)
	binary("sub", sub)
	binary("mul", mul)
	sweeping("mulAdd", "(dst, a, b []float32)", "dst", func() {
		elementwise("dst", []string{"a", "b", "dst"}, func(x ...vec) vec { return fma(x[0], x[1], x[2]) })
	})
	sweeping("scale", "(dst, a []float32, k float32)", "dst", func() {
		k := broadcast(Param("k"))
		elementwise("dst", []string{"a"}, func(x ...vec) vec { return mul(x[0], k) })
	})
	sweeping("addScaled", "(dst, a []float32, k float32)", "dst", func() {
		k := broadcast(Param("k"))
		elementwise("dst", []string{"a", "dst"}, func(x ...vec) vec { return fma(x[0], k, x[1]) })
	})
}

func totals() {
	function("sum", "(a []float32) float32", func() {
		a := base("a")
		returnTotal(total(length("a"), func(c cursor) vec { return c.load(a) }))
	})
	function("dot", "(a, b []float32) float32", func() {
		a, b := base("a"), base("b")
		returnTotal(total(length("a"), func(c cursor) vec { return mul(c.load(a), c.load(b)) }))
	})
	function("sumSquares", "(a []float32) float64", sumSquares)
}

// total returns the sum of n terms in every lane.
func total(n gp, term func(cursor) vec) vec {
	sums := zero()
	sweep(n, func(c cursor) { VADDPS(term(c), sums, sums) })
	return fold(sums, add)
}

func returnTotal(v vec) { VMOVSS(v.AsX(), address(ReturnIndex(0))) }

func sumSquares() {
	a, low, high := base("a"), zero(), zero()
	sweep(length("a"), func(c cursor) {
		x := c.load(a)
		wide := emit(VCVTPS2PD, x.AsX())
		VFMADD231PD(wide, wide, low)
		wide = emit(VCVTPS2PD, swapHalves(x).AsX())
		VFMADD231PD(wide, wide, high)
	})
	sums := emit(VADDPD, low, high)
	sums = emit(VADDPD, sums, swapHalves(sums))
	VHADDPD(sums, sums, sums)
	VMOVSD(sums.AsX(), address(ReturnIndex(0)))
}

func softmax() {
	function("subtractMax", "(y, x []float32, width int)", func() {
		y, x := base("y"), base("x")
		eachRow([]gp{y, x}, func(width gp) {
			// A NaN may escape the maximum, but not the row's sum.
			top := emit(VBROADCASTSS, at(x))
			sweep(width, func(c cursor) {
				if c.single {
					VMAXPS(emit(VBROADCASTSS, at(x).Idx(c.index, 4)), top, top)
				} else {
					VMAXPS(c.load(x), top, top)
				}
			})
			top = fold(top, func(a vec, b Op) vec { return emit(VMAXPS, b, a) })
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
