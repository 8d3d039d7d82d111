package trace

import "math"

// A Verdict says how a gradient compares with its estimate.
type Verdict string

// The verdicts.
const (
	Agrees Verdict = "agrees"
	// Corner means that the error bends sharply at or near the weight, as where a ReLU's input is 0.
	Corner  Verdict = "corner"
	Differs Verdict = "differs"
)

// A Check is a gradient from backpropagation, and an estimate of it from forward passes alone.
type Check struct {
	Gradient float32 `json:"gradient"`
	Estimate float32 `json:"estimate"`
	Verdict  Verdict `json:"verdict"`
}

// The steps h of the finite differences run from 2⁻²⁰ to 1, each √2 times the last.
const rungs, ratio = 41, math.Sqrt2

// check moves one weight to and fro to estimate its gradient, and puts it back.
func (n *network) check(weight *float32, gradient float32, at *snapshot) Check {
	old := *weight
	defer func() { *weight = old }()
	errorAt := func(shift float64) (e, moved float64) {
		*weight = old + float32(shift)
		return n.forward(), float64(*weight) - float64(old)
	}
	noise := at.noise()
	estimate, doubt := derivative(errorAt, noise)
	c := Check{Gradient: gradient, Estimate: float32(estimate), Verdict: Agrees}
	if gap := math.Abs(estimate - float64(gradient)); gap > 4*doubt+1e-3*math.Abs(estimate) {
		h := max(8*noise/gap, (1+math.Abs(float64(old)))/(1<<20)) // just wide enough to see the gap
		c.Verdict = Differs
		if between(errorAt, h, float64(gradient), gap/2) {
			c.Verdict = Corner
		}
	}
	return c
}

// noise is about how far rounding to float32, anywhere in the network, moves the error.
func (s *snapshot) noise() float64 {
	size := math.Hypot(0.25, float64(s.loss))
	for i, gradients := range s.gradients {
		for j, g := range gradients {
			size = math.Hypot(size, float64(g)*float64(s.values[i][j]))
		}
	}
	return size / (1 << 23)
}

// derivative estimates the slope of f at 0 by (f(h) − f(−h)) / 2h, and says how far off it may be.
//
// A small h drowns in noise and a wide one meets the curve of f, so it extrapolates from several
// to h = 0 (Richardson's method) and keeps the steadiest result. It goes from narrow to wide, and
// takes no result that contradicts a narrower one: a wide step may have crossed a corner.
func derivative(f func(shift float64) (value, moved float64), noise float64) (best, doubt float64) {
	const orders = 5
	doubt = math.Inf(1)
	var narrower []float64
	for rung := range rungs {
		h := math.Pow(ratio, float64(rung+1-rungs))
		above, up := f(h)
		below, down := f(-h)
		if up == down {
			continue // too small to move a large weight
		}
		row := []float64{(above - below) / (up - down)}
		for k := range min(len(narrower), orders) {
			shrink := math.Pow(ratio, float64(2*k+2))
			next := narrower[k] + (narrower[k]-row[k])/(shrink-1)
			off := math.Abs(next-narrower[k]) + 2*noise*math.Pow(ratio, float64(k+1))/h
			row = append(row, next)
			if off < doubt && math.Abs(next-best) <= 2*doubt {
				best, doubt = next, off
			}
		}
		narrower = row
	}
	return best, doubt
}

// between reports whether a slope lies between those of f over h to the left and to the right of 0,
// give or take some slack.
func between(f func(shift float64) (value, moved float64), h, slope, slack float64) bool {
	middle, _ := f(0)
	above, up := f(h)
	below, down := f(-h)
	left, right := (below-middle)/down, (above-middle)/up
	return min(left, right)-slack <= slope && slope <= max(left, right)+slack
}
