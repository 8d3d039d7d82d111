package main

import (
	"math"
	"strings"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// fusible has the activations whose slope follows from their output, in the order
// of package kernel's Activation constants.
var fusible = []struct {
	name     string
	f, slope func(vec) vec
}{
	{"sigmoid", sigmoid, func(y vec) vec { return fnma(y, y, y) }},
	{"tanh", tanh, func(y vec) vec { return fnma(y, y, number(1)) }},
	{
		"relu", func(x vec) vec { return atLeast(x, zero()) },
		func(y vec) vec { return keepNaN(where(greater(y, number(0)), number(1)), y) },
	},
}

func sigmoid(x vec) vec { return overOnePlusExp(number(1), x) }

func tanh(x vec) vec {
	e := expm1(clamp(add(x, x), -20, 20))
	return flush(div(e, add(e, number(2))))
}

func activations() {
	forward("exp", exp)

	for _, a := range fusible {
		forward(a.name, a.f)
		backward(a.name, a.slope)
	}

	forward("leakyReLU", func(x vec) vec { return flush(mul(x, kink(x, option("slope")))) }, "slope")
	backward("leakyReLU", func(x vec) vec { return kink(x, option("slope")) }, "slope")

	forward("elu", func(x vec) vec {
		y := fma(expm1(clamp(x, -20, 0)), option("alpha"), atLeast(x, zero()))
		return flush(mul(y, option("scale")))
	}, "alpha", "scale")
	backward("elu", func(x vec) vec {
		return mul(kink(x, mul(exp(x), option("alpha"))), option("scale"))
	}, "alpha", "scale")

	forward("silu", func(x vec) vec { return flush(overOnePlusExp(x, x)) })
	backward("silu", func(x vec) vec {
		power, p := expParts(clamp(x, -vanish, 88), -1, 1)
		e := mul(power, p)
		s := div(survivor(number(1), x), add(e, number(1)))
		return mul(s, fma(mul(e, s), x, number(1))) // e·s is 1-s without the cancellation
	})

	forward("gelu", func(x vec) vec {
		below, _ := normal(x)
		return flush(mul(x, below))
	})
	backward("gelu", func(x vec) vec {
		below, bell := normal(x)
		return fma(mul(x, bell), number(1/math.Sqrt(2*math.Pi)), below)
	})

	forward("softplus", func(x vec) vec {
		e := flush(exp(negate(abs(x))))
		return add(atLeast(x, zero()), log1p(e))
	})
	backward("softplus", sigmoid)
}

// forward emits y = f(x).
func forward(name string, f func(x vec) vec, options ...string) {
	sweeping(name, signature("y, x", options), "y", func() {
		elementwise("y", []string{"x"}, func(x ...vec) vec { return f(x[0]) })
	})
}

// backward emits dx = dy·slope(at).
func backward(name string, slope func(at vec) vec, options ...string) {
	sweeping(name+"Grad", signature("dx, dy, at", options), "dx", func() {
		hold(0, 1)
		elementwise("dx", []string{"dy", "at"}, func(x ...vec) vec { return flush(mul(x[0], slope(x[1]))) })
	})
}

func signature(slices string, options []string) string {
	if len(options) == 0 {
		return "(" + slices + " []float32)"
	}
	return "(" + slices + " []float32, " + strings.Join(options, ", ") + " float32)"
}

func option(name string) vec { return broadcast(Param(name)) }

// kink returns 1 where x is above 0, NaN where it is NaN, and below elsewhere.
func kink(x, below vec) vec { return keepNaN(choose(greater(x, number(0)), number(1), below), x) }

// expSeries is the minimax fit of (eʳ-1-r)/r² for |r| ≤ ½·ln 2. It gives eʳ to
// 1.1e-7 of its size.
var expSeries = [4]float64{0.499992316, 0.166671146, 0.0418901465, 0.00831252135}

// reduce splits sign·x into n·ln 2 + r with n whole. It returns 2ⁿ/factor, which
// is 0 if that would be 2⁻¹²⁷, and sign·r. The factor is a power of 2.
func reduce(x vec, sign, factor float64) (power, r vec) {
	// Adding 1.5·2²³ rounds, and leaves the biased exponent in the lowest bits.
	shift := number(0x1.8p23 + 127 - math.Log2(factor))
	shifted := fma(x, number(sign*math.Log2E), shift)
	return emit(VPSLLD, U8(23), shifted), fnma(sub(shifted, shift), number(sign*math.Ln2), x)
}

// expParts returns two numbers whose product is e^(sign·x). The polynomial is
// summed in pairs, since a single row waits for its longest chain of steps.
func expParts(x vec, sign, factor float64) (power, p vec) {
	power, r := reduce(x, sign, factor)
	pair := func(even, odd float64) vec { return polynomial(r, factor*even, factor*odd*sign) }
	square := mul(r, r)
	p = pair(expSeries[2], expSeries[3])
	VFMADD213PS(pair(expSeries[0], expSeries[1]), square, p)
	VFMADD213PS(pair(1, 1), square, p)
	return power, p
}

// exp uses a factor of 2 to reach the largest float32, and 0 before the denormals.
func exp(x vec) vec {
	power, p := expParts(clamp(x, -87.3, 89), 1, 2)
	return mul(power, p)
}

// expm1 returns eˣ-1 for |x| < 87, without cancellation near 0.
func expm1(x vec) vec {
	power, r := reduce(x, 1, 1)
	small := fma(mul(r, r), polynomial(r, expSeries[:]...), r)
	return fma(power, small, sub(power, number(1)))
}

// vanish is the x at which e⁻ˣ falls to tiny.
const vanish = 60 * math.Ln2

// survivor returns a, or 0 where eˣ is tiny.
func survivor(a Op, x vec) vec { return where(notLess(x, number(-vanish)), a) }

// overOnePlusExp returns a/(1+e⁻ˣ).
func overOnePlusExp(a Op, x vec) vec {
	power, p := expParts(clamp(x, -vanish, vanish), -1, 1)
	VFMADD213PS(number(1), power, p)
	return div(survivor(a, x), p)
}

// log1p returns ln(1+x) for x from -0.3 to 1, as 2·artanh(x/(2+x)).
func log1p(x vec) vec {
	s := div(x, add(x, number(2)))
	return mul(s, polynomial(mul(s, s), 2, 2.0/3, 2.0/5, 2.0/7, 2.0/9, 2.0/11, 2.0/13))
}

// normalLog returns ln x for a positive, normal x. It splits x into
// 2ⁿ·m with m between √½ and √2.
func normalLog(x vec) vec {
	n := emit(VPSRAD, U8(23), emit(VPSUBD, number(math.Sqrt2/2), x))
	m := emit(VPSUBD, emit(VPSLLD, U8(23), n), x)
	return fma(emit(VCVTDQ2PS, n), number(math.Ln2), log1p(sub(m, number(1))))
}

// normal returns Φ(x) and e^(-x²/2), by formula 26.2.17 of Abramowitz and
// Stegun's Handbook of Mathematical Functions (error below 7.5e-8).
func normal(x vec) (below, bell vec) {
	bell = flush(exp(mul(mul(x, number(-0.5)), x)))
	t := div(one(), polynomial(abs(x), 1, 0.2316419))
	series := polynomial(t, 0.319381530, -0.356563782, 1.781477937, -1.821255978, 1.330274429)
	tail := mul(mul(mul(t, number(1/math.Sqrt(2*math.Pi))), bell), series)
	return choose(less(x, number(0)), tail, sub(one(), tail)), bell
}
