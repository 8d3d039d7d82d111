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
