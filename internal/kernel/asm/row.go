package main

import (
	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	. "github.com/mmcloughlin/avo/operand"
)

func rows() {
	function("forwardRow", "(f *Affine, x, y *float32)", forwardRow)
	function("backwardRow", "(f *Affine, x, dy, dx *float32)", backwardRow)
}

// affine is an Affine in registers.
type affine struct {
	fields gotypes.Component
	stride gp // of the weights, in bytes
}

func loadAffine() affine {
	f := Dereference(Param("f"))
	stride := integer(f.Field("Out"))
	LEAQ(Mem{Base: stride, Disp: lanes - 1}, stride)
	ANDQ(I8(-lanes), stride)
	SHLQ(U8(2), stride)
	return affine{f, stride}
}

func (f affine) integer(name string) gp { return integer(f.fields.Field(name)) }
func (f affine) base(name string) gp    { return integer(f.fields.Field(name).Base()) }

// ifSet runs body unless p is nil.
func ifSet(p gp, body func()) {
	TESTQ(p, p)
	unless(JEQ, body)
}

// columnBlocks covers the outputs in blocks of up to most vectors. The block's
// body gets its offset in bytes, and the numbers in its last vector: 8 or more
// if that is full.
func (f affine) columnBlocks(most int, body func(vectors int, offset, last gp)) {
	left, offset, done := f.integer("Out"), nought(), newLabel("done")
	block := func(vectors int) {
		last := GP64()
		LEAQ(at(left).Offset(-(vectors-1)*lanes), last)
		body(vectors, offset, last)
	}
	repeat(JGT, func() {
		for vectors := 1; vectors < most; vectors++ {
			CMPQ(left, U8(vectors*lanes))
			unless(JGT, func() {
				block(vectors)
				JMP(LabelRef(done))
			})
		}
		block(most)
		ADDQ(U32(most*vectorBytes), offset)
		SUBQ(U8(most*lanes), left)
	})
	Label(done)
}

func plus(p, offset gp) gp {
	ADDQ(offset, p)
	return p
}

func forwardRow() {
	f := loadAffine()
	f.columnBlocks(8, func(vectors int, offset, last gp) {
		sums := f.outputs(integer(Param("x")), offset, vectors)
		y := at(plus(integer(Param("y")), offset))
		storeVectors(y, sums[:vectors-1], nil)
		storeSome(y.Offset((vectors-1)*vectorBytes), sums[vectors-1], last)
	})
}

// outputs returns some vectors of x·W + b, from an offset in bytes on. It uses x up.
func (f affine) outputs(x, offset gp, vectors int) []vec {
	sums, bias := make([]vec, vectors), f.base("Bias")
	for j := range sums {
		sums[j] = zero()
	}
	ifSet(bias, func() {
		for j, sum := range sums {
			VMOVUPS(at(bias).Idx(offset, 1).Offset(j*vectorBytes), sum)
		}
	})
	w := plus(f.base("Weights"), offset)
	countDown(f.integer("In"), func() {
		factor := emit(VBROADCASTSS, at(x))
		for j, sum := range sums {
			VFMADD231PS(at(w).Offset(j*vectorBytes), factor, sum)
		}
		ADDQ(U8(4), x)
		ADDQ(f.stride, w)
	})
	return sums
}

// firstLanes runs whole if n ≥ 8, and otherwise each for the first n ≥ 1 lanes.
func firstLanes(n gp, whole func(), each func(lane int)) {
	done := newLabel("done")
	CMPQ(n, U8(lanes))
	unless(JLT, func() {
		whole()
		JMP(LabelRef(done))
	})
	for lane := range lanes - 1 {
		if lane > 0 {
			CMPQ(n, U8(lane))
			JEQ(LabelRef(done))
		}
		each(lane)
	}
	Label(done)
}

// storeSome stores the first n lanes of v, in the pieces that sweep reads.
func storeSome(to Mem, v vec, n gp) {
	half := v
	firstLanes(n, func() { VMOVUPS(v, to) }, func(lane int) {
		if lane == 4 {
			half = swapHalves(v)
		}
		number := half
		if lane%4 > 0 {
			number = emit(VPERMILPS, U8(lane%4), half)
		}
		VMOVSS(number.AsX(), to.Offset(4*lane))
	})
}

// loadSome loads n numbers, in the pieces that sweep writes, and zeros after them.
func loadSome(from Mem, n gp) vec {
	v := YMM()
	firstLanes(n, func() { VMOVUPS(from, v) }, func(lane int) {
		if lane == 0 {
			loadLow("VMOVSS", from, v)
		} else {
			VBLENDPS(U8(1<<lane), emit(VBROADCASTSS, from.Offset(4*lane)), v, v)
		}
	})
	return v
}

// backwardRow finds dx first, since the layer below waits for it.
func backwardRow() {
	f := loadAffine()
	// The last vector of dy may be short, and is loaded once.
	dy, end, count := integer(Param("dy")), clone(f.stride), f.integer("Out")
	SUBQ(U8(vectorBytes), end)
	DECQ(count)
	ANDQ(U8(lanes-1), count)
	INCQ(count)
	tail := loadSome(at(dy).Idx(end, 1), count)

	dx := integer(Param("dx"))
	ifSet(dx, func() { f.inputGrad(dx, dy, end, tail) })
	ifSet(integer(Param("x")), func() { f.parameterGrad(dy, tail) })
}

// parameterGrad sets BiasGrad to dy, and each row of WeightGrad to a multiple of it.
func (f affine) parameterGrad(dy gp, tail vec) {
	f.columnBlocks(4, func(vectors int, offset, last gp) {
		grad := append(loadVectors(at(dy).Idx(offset, 1), vectors-1, nil), load(tail))
		CMPQ(last, U8(lanes))
		unless(JLE, func() { VMOVUPS(at(dy).Idx(offset, 1).Offset((vectors-1)*vectorBytes), grad[vectors-1]) })
		f.storeGrads(integer(Param("x")), offset, grad)
	})
}

// storeGrads stores some vectors of BiasGrad and of each row of WeightGrad, from
// an offset in bytes on. It uses x up.
func (f affine) storeGrads(x, offset gp, grad []vec) {
	bias := f.base("BiasGrad")
	ifSet(bias, func() { storeVectors(at(bias).Idx(offset, 1), grad, nil) })
	w := plus(f.base("WeightGrad"), offset)
	countDown(f.integer("In"), func() {
		factor := emit(VBROADCASTSS, at(x))
		for j := range grad {
			VMOVUPS(mul(factor, grad[j]), at(w).Offset(j*vectorBytes))
		}
		ADDQ(U8(4), x)
		ADDQ(f.stride, w)
	})
}

// inputGrad sets each dx to the dot product of dy and a row of the weights,
// eight rows at a time and then singly. dy is whole vectors up to the offset
// end, and then tail; without an end it is tail alone.
func (f affine) inputGrad(dx, dy, end gp, tail vec) {
	w, left := f.base("Weights"), f.integer("In")
	dots := func(n int, pointers []gp, row func(i int) Mem) []vec {
		sums := make([]vec, n)
		if end != nil {
			for _, p := range pointers {
				ADDQ(end, p)
			}
		}
		for i := range sums {
			sums[i] = mul(tail, row(i))
		}
		if end == nil {
			return sums
		}
		offset := clone(end)
		ifSet(offset, func() {
			repeat(JNE, func() {
				for _, p := range pointers {
					SUBQ(U8(vectorBytes), p)
				}
				grad := load(at(dy).Idx(offset, 1).Offset(-vectorBytes))
				for i, sum := range sums {
					VFMADD231PS(row(i), grad, sum)
				}
				SUBQ(U8(vectorBytes), offset)
			})
		})
		return sums
	}
	inGroups(left, lanes, func() {
		pointers, row := eightRows(w, f.stride)
		VMOVUPS(sumEach(dots(lanes, pointers, row)), at(dx))
		advance(w, f.stride, lanes)
		ADDQ(U8(vectorBytes), dx)
	})
	inGroups(left, 1, func() {
		sum := dots(1, []gp{w}, func(int) Mem { return at(w) })[0]
		VMOVSS(fold(sum, add).AsX(), at(dx))
		ADDQ(U8(4), dx)
		ADDQ(f.stride, w)
	})
}

// sumEach returns the sums of the lanes of eight vectors.
func sumEach(v []vec) vec {
	pair := func(a, b vec) vec { return add(emit(VUNPCKLPS, b, a), emit(VUNPCKHPS, b, a)) }
	four := func(v []vec) vec {
		a, b := pair(v[0], v[1]), pair(v[2], v[3])
		return add(emit(VUNPCKLPD, b, a), emit(VUNPCKHPD, b, a))
	}
	low, high := four(v[:4]), four(v[4:])
	return add(blend(0xf0, high, low), straddle(low, high))
}
