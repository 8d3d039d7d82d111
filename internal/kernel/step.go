package kernel

import "math"

var (
	sgd      = sgdGo
	momentum = momentumGo
	adam     = adamGo
	rmsProp  = rmsPropGo
	rprop    = rpropGo
)

// SGD moves the weights w against their gradient g, to which decay·w is added.
func SGD(w, g []float32, rate, decay float32) { sgd(w, g[:len(w)], rate, decay) }

func sgdGo(w, g []float32, rate, decay float32) {
	for i := range w {
		w[i] = flush(w[i])
		w[i] -= rate * (g[i] + decay*w[i])
	}
}

// MomentumStep holds the settings of one call of Momentum.
type MomentumStep struct {
	Rate, Decay, Momentum float32
	Nesterov              bool
}

// Momentum is SGD along a velocity that gathers the gradients.
func Momentum(w, g, velocity []float32, o *MomentumStep) {
	momentum(w, g[:len(w)], velocity[:len(w)], *o)
}

func momentumGo(w, g, velocity []float32, o MomentumStep) {
	for i := range w {
		w[i] = flush(w[i])
		grad := g[i] + o.Decay*w[i]
		velocity[i] = flush(o.Momentum*velocity[i] + grad)
		direction := velocity[i]
		if o.Nesterov {
			direction = grad + o.Momentum*direction
		}
		w[i] -= o.Rate * direction
	}
}

// AdamStep holds the settings of step t of Adam.
type AdamStep struct {
	Rate                  float32 // the learning rate over 1-β1^t
	Beta1, Beta2, Epsilon float32
	Correction            float32 // 1/√(1-β2^t)
	Decay                 float32 // Decay·w is added to the gradient
	Shrink                float32 // w is first multiplied by this; 1 except in AdamW
}

// Adam updates the running means m of g and v of g², and moves w by m/√v.
func Adam(w, g, m, v []float32, o *AdamStep) {
	adam(w, g[:len(w)], m[:len(w)], v[:len(w)], *o)
}

func adamGo(w, g, m, v []float32, o AdamStep) {
	for i := range w {
		w[i] = flush(w[i])
		grad := g[i] + o.Decay*w[i]
		m[i] = flush(o.Beta1*m[i] + (1-o.Beta1)*grad)
		v[i] = max(o.Beta2*v[i]+(1-o.Beta2)*grad*grad, tiny*tiny)
		w[i] = o.Shrink*w[i] - o.Rate*m[i]/(sqrt(v[i])*o.Correction+o.Epsilon)
	}
}

// RMSPropStep holds the settings of one call of RMSProp.
type RMSPropStep struct{ Rate, Alpha, Epsilon, Decay, Momentum float32 }

// RMSProp updates the running mean square of g, and moves w by g/√square.
// velocity is nil if there is no momentum.
func RMSProp(w, g, square, velocity []float32, o *RMSPropStep) {
	if velocity != nil {
		velocity = velocity[:len(w)]
	}
	rmsProp(w, g[:len(w)], square[:len(w)], velocity, *o)
}

func rmsPropGo(w, g, square, velocity []float32, o RMSPropStep) {
	for i := range w {
		w[i] = flush(w[i])
		grad := g[i] + o.Decay*w[i]
		square[i] = max(o.Alpha*square[i]+(1-o.Alpha)*grad*grad, tiny*tiny)
		direction := grad / (sqrt(square[i]) + o.Epsilon)
		if velocity != nil {
			velocity[i] = flush(o.Momentum*velocity[i] + direction)
			direction = velocity[i]
		}
		w[i] -= o.Rate * direction
	}
}

// RpropStep holds the factors by which Rprop changes a step, and its limits.
type RpropStep struct{ Shrink, Grow, Min, Max float32 }

// Rprop is iRprop−. Each weight moves by a step of its own, which grows while
// the gradient keeps its sign. When the sign turns, the step shrinks and the
// weight rests.
func Rprop(w, g, previous, step []float32, o *RpropStep) {
	rprop(w, g[:len(w)], previous[:len(w)], step[:len(w)], *o)
}

func rpropGo(w, g, previous, step []float32, o RpropStep) {
	for i := range w {
		grad, factor := g[i], float32(1)
		switch turn := sign(grad) * previous[i]; {
		case turn > 0:
			factor = o.Grow
		case turn < 0:
			grad, factor = 0, o.Shrink
		}
		step[i] = min(max(step[i]*factor, o.Min), o.Max)
		w[i] -= sign(grad) * step[i]
		previous[i] = grad
	}
}

// sign returns ±1, or x itself if that is 0 or NaN.
func sign(x float32) float32 {
	switch {
	case x > 0:
		return 1
	case x < 0:
		return -1
	}
	return x
}

func sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }
