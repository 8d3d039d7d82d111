package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

func steps() {
	sweeping("sgd", "(w, g []float32, rate, decay float32)", "w", func() {
		rate, decay := option("rate"), option("decay")
		descend(rate, decay, func(_ cursor, grad vec) vec { return grad })
	})
	sweeping("momentum", "(w, g, velocity []float32, o MomentumStep)", "w", momentum)
	sweeping("adam", "(w, g, m, v []float32, o AdamStep)", "w", adam)
	sweeping("rmsProp", "(w, g, square, velocity []float32, o RMSPropStep)", "w", rmsProp)
	sweeping("rprop", "(w, g, previous, step []float32, o RpropStep)", "w", rprop)
}

func setting(name string) vec { return broadcast(Param("o").Field(name)) }

// descend emits w -= rate·direction(g + decay·w).
func descend(rate, decay vec, direction func(c cursor, grad vec) vec) {
	w, g := base("w"), base("g")
	hold()
	longSweep(length("w"), func(c cursor) {
		weight, grad := flush(c.load(w)), c.load(g)
		VFMADD231PS(weight, decay, grad)
		VFNMADD231PS(direction(c, grad), rate, weight)
		c.store(w, weight)
	})
}

// accumulate updates a running sum to keep·sum + term, and returns it.
func accumulate(c cursor, sum gp, keep, term vec) vec {
	v := c.load(sum)
	VFMADD213PS(term, keep, v)
	v = flush(v)
	c.store(sum, v)
	return v
}

// meanSquare returns a function that updates the running mean of grad² in a
// slice, and returns its root.
func meanSquare(slice string, keep vec) func(c cursor, grad vec) vec {
	mean, rest, floor := base(slice), sub(one(), keep), load(number(tiny*tiny))
	return func(c cursor, grad vec) vec {
		v := mul(c.load(mean), keep)
		VFMADD231PS(mul(grad, rest), grad, v)
		v = atLeast(v, floor)
		c.store(mean, v)
		return sqrt(v)
	}
}

func momentum() {
	velocity, keep := base("velocity"), setting("Momentum")
	rate, decay := setting("Rate"), setting("Decay")
	CMPB(address(Param("o").Field("Nesterov")), U8(0))
	unless(JNE, func() {
		descend(rate, decay, func(c cursor, grad vec) vec { return accumulate(c, velocity, keep, grad) })
		leave()
	})
	descend(rate, decay, func(c cursor, grad vec) vec { return fma(accumulate(c, velocity, keep, grad), keep, grad) })
}

func adam() {
	w, g, m := base("w"), base("g"), base("m")
	rate, decay, shrink := setting("Rate"), setting("Decay"), setting("Shrink")
	beta1, correction, epsilon := setting("Beta1"), setting("Correction"), setting("Epsilon")
	rest1, root := sub(one(), beta1), meanSquare("v", setting("Beta2"))
	hold()
	longSweep(length("w"), func(c cursor) {
		weight, grad := flush(c.load(w)), c.load(g)
		VFMADD231PS(weight, decay, grad)
		size := root(c, grad)
		VFMADD213PS(epsilon, correction, size)
		weight = mul(weight, shrink)
		VFNMADD231PS(div(accumulate(c, m, beta1, mul(grad, rest1)), size), rate, weight)
		c.store(w, weight)
	})
}

func rmsProp() {
	velocity, keep := base("velocity"), setting("Momentum")
	rate, decay, epsilon := setting("Rate"), setting("Decay"), setting("Epsilon")
	root := meanSquare("square", setting("Alpha"))
	scaled := func(c cursor, grad vec) vec { return div(grad, add(root(c, grad), epsilon)) }
	TESTQ(velocity, velocity)
	unless(JNE, func() {
		descend(rate, decay, scaled)
		leave()
	})
	descend(rate, decay, func(c cursor, grad vec) vec { return accumulate(c, velocity, keep, scaled(c, grad)) })
}

func rprop() {
	w, g, previous, steps := base("w"), base("g"), base("previous"), base("step")
	shrink, grow, least, most := setting("Shrink"), setting("Grow"), setting("Min"), setting("Max")
	longSweep(length("w"), func(c cursor) {
		grad := c.load(g)
		sign := choose(greater(grad, number(0)), number(1), choose(less(grad, number(0)), number(-1), grad))
		turn := mul(sign, c.load(previous))
		goOn := notLess(turn, number(0))
		factor := choose(goOn, choose(greater(turn, number(0)), grow, one()), shrink)
		step := atMost(atLeast(mul(c.load(steps), factor), least), most)
		c.store(steps, step)
		c.store(w, fnma(where(goOn, sign), step, c.load(w)))
		c.store(previous, where(goOn, grad))
	})
}
