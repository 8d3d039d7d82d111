package layertest

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
)

// mostProbed is how many numbers of one array are tried, so that a large layer is checked quickly.
const mostProbed = 200

func gradientsMatchDifferences(s *subject) error {
	for _, rows := range []int{fewRows, 1} {
		if err := newProbe(s.rig(training, rows)).checkAll(); err != nil {
			return explain(err, fmt.Sprintf("in a batch of %d", rows))
		}
	}
	return explain(s.rig(firstLayer, fewRows).step().compare(s.rig(training, fewRows).step()), "when dx is nil")
}

// A probe measures the slopes of E = Σ dy · y, whose gradient is what Backward must give.
type probe struct {
	*rig
	before, outputs []float32 // the values before a step, and its y
	rounding        float64   // how far float32 may put E off
}

func newProbe(r *rig) *probe {
	p := &probe{rig: r, before: slices.Clone(r.Values)}
	p.rewind()
	p.outputs = slices.Clone(r.step().y)
	for i, y := range r.y {
		p.rounding = math.Hypot(p.rounding, float64(r.dy[i])*(1+math.Abs(float64(y)))*0x1p-23)
	}
	return p
}

// rewind has the next Forward meet the same state and random numbers as the first.
func (p *probe) rewind() {
	copy(p.Values, p.before)
	p.Reseed(1)
}

func (p *probe) checkAll() error {
	for _, param := range learnt(p.Network) {
		if err := p.check(param.Name+" Grad", param.Value, param.Grad, param.Len(), param.Index); err != nil {
			return err
		}
	}
	return p.check("dx", p.x, p.dx, len(p.x), func(i int) int { return i })
}

func (p *probe) check(name string, values, gradients []float32, count int, index func(int) int) error {
	gradients = slices.Clone(gradients)
	for _, i := range rand.New(rand.NewPCG(3, 4)).Perm(count)[:min(count, mostProbed)] {
		claimed := gradients[index(i)]
		if measured, ok := p.confirms(&values[index(i)], float64(claimed)); !ok {
			return fmt.Errorf("%s[%d] is %.3g, but finite differences give %.3g", name, i, claimed, measured)
		}
	}
	return nil
}

// confirms measures the slope on each side of a number. Where the two agree, E is smooth and they
// decide. Where not, a kink or a sharp bend is near, and a shorter step may leave it out.
func (p *probe) confirms(number *float32, claimed float64) (measured float64, ok bool) {
	var left, right, slack float64
	for step := 0x1p-5; step >= 0x1p-13; step /= 4 {
		left, right = p.slope(number, -step), p.slope(number, step)
		slack = 1e-3*math.Abs(left+right)/2 + 8*p.rounding/step
		if math.Abs(claimed-left) <= slack || math.Abs(claimed-right) <= slack {
			return claimed, true
		}
		// A smooth bend can put both sides off by the same amount, but less so at a shorter step.
		if math.Abs(left-right) <= slack && math.Abs(p.slope(number, step/2)-right) <= slack/2 {
			return (left + right) / 2, false
		}
	}
	return (left + right) / 2, min(left, right)-slack <= claimed && claimed <= max(left, right)+slack
}

// slope is a one-sided difference, corrected for curvature by a second at half the step.
func (p *probe) slope(number *float32, step float64) float64 {
	return 2*p.quotient(number, step/2) - p.quotient(number, step)
}

func (p *probe) quotient(number *float32, step float64) float64 {
	p.rewind()
	original := *number
	moved := original + float32(step*max(1, math.Abs(float64(original))))
	*number = moved
	change := 0.0
	for i, y := range p.forward() {
		change += float64(p.dy[i]) * (float64(y) - float64(p.outputs[i]))
	}
	*number = original
	return change / float64(moved-original)
}
