package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A mask picks some lanes. It is a vector in AVX2, and a register of its own
// kind in AVX-512.
type mask reg.Register

// Of the comparisons, only notLess and isNaN hold for a NaN.
func equal(a vec, b Op) mask   { return compare(0x00, a, b) }
func less(a vec, b Op) mask    { return compare(0x11, a, b) }
func notLess(a vec, b Op) mask { return compare(0x15, a, b) }
func greater(a vec, b Op) mask { return compare(0x1e, a, b) }
func isNaN(a vec) mask         { return compare(0x03, a, a) }

func compare(predicate U8, a vec, b Op) mask {
	var result mask = YMM()
	if wide {
		result = K()
	}
	VCMPPS(predicate, b, a, result)
	return result
}

// where returns x in the lanes of m, and 0 in the others.
func where(m mask, x Op) vec {
	if wide {
		return loadLanes(x, m)
	}
	return emit(VANDPS, x, m)
}

// choose returns yes in the lanes of m, and no in the others.
func choose(m mask, yes Op, no vec) vec {
	if wide {
		return emit(VBLENDMPS, yes, no, m)
	}
	result := YMM()
	VBLENDVPS(m, yes, no, result)
	return result
}

// keepNaN returns y, but NaN where x is.
func keepNaN(y, x vec) vec {
	if wide {
		return choose(isNaN(x), x, y)
	}
	return emit(VORPS, isNaN(x), y)
}

// lastLanes picks the lanes that the last vector of n ≥ 1 numbers has. In AVX2,
// which cannot load and store by a mask cheaply, it is nil.
func lastLanes(n gp) mask {
	if !wide {
		return nil
	}
	unused, set, m := clone(n), clone(U32(1<<lanes-1)), K()
	NEGQ(unused)
	ANDQ(U8(lanes-1), unused)
	SHRXQ(unused, set, set)
	KMOVW(set.As32(), m)
	return m
}

// loadLanes loads the lanes of m, or all if m is nil.
func loadLanes(from Op, m mask) vec {
	if m == nil {
		return load(from)
	}
	result := ZMM()
	VMOVUPS_Z(from, m, result)
	return result
}

// storeLanes stores the lanes of m, or all if m is nil.
func storeLanes(to Mem, v vec, m mask) {
	if m == nil {
		VMOVUPS(v, to)
	} else {
		VMOVUPS(v, m, to)
	}
}

// loadVectors loads n vectors, of the last only the given lanes.
func loadVectors(from Mem, n int, last mask) []vec {
	v := make([]vec, n)
	for i := range v {
		v[i] = loadLanes(from.Offset(i*vectorBytes), ifLast(i, n, last))
	}
	return v
}

func storeVectors(to Mem, v []vec, last mask) {
	for i := range v {
		storeLanes(to.Offset(i*vectorBytes), v[i], ifLast(i, len(v), last))
	}
}

func ifLast(i, n int, m mask) mask {
	if i < n-1 {
		return nil
	}
	return m
}
