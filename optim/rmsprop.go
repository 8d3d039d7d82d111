package optim

import "example.com/nnctl/internal/kernel"

func init() {
	Register("rmsprop", "divides each weight's gradient by the root of its running mean square", &RMSProp{})
}

// RMSProp is the optimizer of Tieleman and Hinton (2012).
type RMSProp struct {
	LearningRate float64 `json:"learning_rate" default:"0.01" above:"0" doc:"about the size of a step"`
	Alpha        float64 `json:"alpha" default:"0.99" above:"0" below:"1" doc:"how slowly the mean square forgets"`
	Epsilon      float64 `json:"epsilon" default:"1e-8" min:"1e-30" doc:"keeps the divisor above 0"`
	Momentum     float64 `json:"momentum" min:"0" below:"1" doc:"the share of the last step's direction that is kept"`
	WeightDecay  float64 `json:"weight_decay" min:"0" doc:"adds this times the weight to its gradient"`
}

// Memory implements [Optimizer].
func (o *RMSProp) Memory() int {
	if o.Momentum == 0 {
		return 1
	}
	return 2
}

// Update implements [Optimizer].
func (o *RMSProp) Update(s *Span) {
	var velocity []float32
	if o.Momentum != 0 {
		velocity = s.Memory[1]
	}
	kernel.RMSProp(s.Weights, s.Gradients, s.Memory[0], velocity, &kernel.RMSPropStep{
		Rate:     float32(o.LearningRate * s.RateFactor),
		Alpha:    float32(o.Alpha),
		Epsilon:  float32(o.Epsilon),
		Decay:    float32(o.WeightDecay * s.DecayFactor),
		Momentum: float32(o.Momentum),
	})
}
