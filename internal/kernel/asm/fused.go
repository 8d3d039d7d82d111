package main

import (
	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	. "github.com/mmcloughlin/avo/operand"
)

func fused() {
	function("forwardFused", "(f *Fused)", forwardFused)
	function("backwardFused", "(f *Fused)", backwardFused)
}

// loadFused returns the fields of a Fused, and its Affine, which is one vector wide.
func loadFused() (gotypes.Component, affine) {
	fields := Dereference(Param("f"))
	return fields, affine{fields.Field("affine"), clone(U32(vectorBytes))}
}

// byActivation returns the result of body for the Fused's activation.
func byActivation(fields gotypes.Component, body func(f, slope func(vec) vec) vec) vec {
	result, done := YMM(), newLabel("done")
	for i, a := range fusible {
		run := func() {
			VMOVUPS(body(a.f, a.slope), result)
			JMP(LabelRef(done))
		}
		if i == len(fusible)-1 {
			run()
			break
		}
		CMPQ(address(fields.Field("activation")), U8(i))
		unless(JNE, run)
	}
	Label(done)
	return result
}

func forwardFused() {
	fields, f := loadFused()
	z, n := f.outputs(integer(fields.Field("x")), nought(), 1)[0], f.integer("Out")
	y := byActivation(fields, func(activate, _ func(vec) vec) vec { return activate(z) })
	storeSome(at(integer(fields.Field("y"))), y, n)
	storeSome(at(integer(fields.Field("z"))), z, n)
}

func backwardFused() {
	fields, f := loadFused()
	n := f.integer("Out")
	y, dy := loadSome(at(integer(fields.Field("y"))), n), loadSome(at(integer(fields.Field("dy"))), n)
	dz := flush(mul(dy, byActivation(fields, func(_, slope func(vec) vec) vec { return slope(y) })))
	dx := integer(fields.Field("dx"))
	ifSet(dx, func() { f.inputGrad(dx, nil, nil, dz) })
	f.storeGrads(integer(fields.Field("x")), nought(), []vec{dz})
	storeSome(at(integer(fields.Field("dz"))), dz, n)
}
