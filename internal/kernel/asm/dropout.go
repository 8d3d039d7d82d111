package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

func dropout() {
	laneNumbers := GLOBL("laneNumbers", RODATA|NOPTR)
	for lane := range lanes {
		DATA(4*lane, U32(lane))
	}
	sweeping("dropout", "(y, x []float32, seed uint32, limit, factor float32)", "y", func() {
		y, x, limit, factor := base("y"), base("x"), option("limit"), option("factor")
		counter := emit(VPADDD, laneNumbers, option("seed"))
		scramble := func(h vec, shift U8, by uint32) vec {
			return emit(VPMULLD, bits(by), emit(VXORPS, emit(VPSRLD, shift, h), h))
		}
		longSweep(length("y"), func(c cursor) {
			h := scramble(scramble(counter, 16, 0x7feb352d), 15, 0x846ca68b)
			kept := notLess(emit(VCVTDQ2PS, emit(VPSRLD, U8(8), h)), limit)
			c.store(y, mul(c.load(x), where(kept, factor)))
			step := uint32(lanes)
			if c.single {
				step = 1
			}
			VPADDD(bits(step), counter, counter)
		})
	})
}
