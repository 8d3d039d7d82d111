package main

import (
	"fmt"
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// This file lets formulas be written as expressions. Each function emits its
// instruction and returns a new register. An Op may be a register or memory.

type vec = reg.VecVirtual

const (
	allButSign = 1<<31 - 1
	tiny       = 0x1p-60 // as in package kernel
)

func newVector() vec {
	if wide {
		return ZMM()
	}
	return YMM()
}

func emit(instruction func(...Op), operands ...Op) vec {
	result := newVector()
	instruction(append(operands, result)...)
	return result
}

func load(a Op) vec       { return emit(VMOVUPS, a) }
func add(a vec, b Op) vec { return emit(VADDPS, b, a) }
func sub(a vec, b Op) vec { return emit(VSUBPS, b, a) }
func mul(a vec, b Op) vec { return emit(VMULPS, b, a) }
func div(a vec, b Op) vec { return emit(VDIVPS, b, a) }
func and(a vec, b Op) vec { return emit(VANDPS, b, a) }
func sqrt(a vec) vec      { return emit(VSQRTPS, a) }
func abs(a vec) vec       { return and(a, bits(allButSign)) }
func negate(a vec) vec    { return emit(VXORPS, bits(1<<31), a) }
func one() vec            { return load(number(1)) }

func zero() vec {
	result := newVector()
	VXORPS(result, result, result)
	return result
}

// fma returns a·b + c, rounded once.
func fma(a vec, b, c Op) vec {
	result := load(c)
	VFMADD231PS(b, a, result)
	return result
}

// fnma returns c - a·b, rounded once.
func fnma(a vec, b, c Op) vec {
	result := load(c)
	VFNMADD231PS(b, a, result)
	return result
}

// atLeast and atMost keep a NaN in x: given one, these instructions return
// their first operand.
func atLeast(x, limit vec) vec { return emit(VMAXPS, x, limit) }
func atMost(x, limit vec) vec  { return emit(VMINPS, x, limit) }

func clamp(x vec, low, high float64) vec {
	return atMost(atLeast(x, load(number(low))), load(number(high)))
}

// blend takes yes in the lanes whose bit is set in which.
func blend(which U8, yes, no vec) vec {
	result := YMM()
	VBLENDPS(which, yes, no, result)
	return result
}

// straddle returns the upper half of a, then the lower half of b.
func straddle(a, b vec) vec {
	result := YMM()
	VPERM2F128(U8(0x21), b, a, result)
	return result
}

func swapHalves(v vec) vec { return straddle(v, v) }

func flush(x vec) vec { return where(notLess(abs(x), number(tiny)), x) }

// polynomial returns c[0] + c[1]·x + c[2]·x² + ….
func polynomial(x vec, c ...float64) vec {
	result := load(number(c[len(c)-1]))
	for i := len(c) - 2; i >= 0; i-- {
		VFMADD213PS(number(c[i]), x, result)
	}
	return result
}

var (
	constants = map[uint32]Mem{}
	held      = map[uint32]vec{} // in the present function
)

// hold keeps what flush needs, and the given numbers, in registers. A short loop
// is otherwise bound by its loads.
func hold(numbers ...float32) {
	patterns := []uint32{allButSign, math.Float32bits(tiny)}
	for _, x := range numbers {
		patterns = append(patterns, math.Float32bits(x))
	}
	for _, pattern := range patterns {
		delete(held, pattern) // another branch may have loaded it
		held[pattern] = load(bits(pattern))
	}
}

// bits returns a vector with the pattern in every lane.
func bits(pattern uint32) Op {
	if v, ok := held[pattern]; ok {
		return v
	}
	if _, ok := constants[pattern]; !ok {
		constants[pattern] = GLOBL(fmt.Sprintf("x%08x", pattern), RODATA|NOPTR)
		for offset := 0; offset < 32; offset += 8 {
			DATA(offset, U64(uint64(pattern)<<32|uint64(pattern)))
		}
	}
	if wide { // the linker aligns data to no more than 32 bytes
		return emit(VBROADCASTSS, constants[pattern])
	}
	return constants[pattern]
}

func number(x float64) Op { return bits(math.Float32bits(float32(x))) }

// fold combines the lanes of v, and leaves the result in all of them.
func fold(v vec, combine func(vec, Op) vec) vec {
	v = combine(v, swapHalves(v))
	v = combine(v, emit(VPERMILPS, U8(0b01_00_11_10), v))
	return combine(v, emit(VPERMILPS, U8(0b10_11_00_01), v))
}
