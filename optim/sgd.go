package optim

import "example.com/nnctl/internal/kernel"

func init() { Register("sgd", "gradient descent: w ← w − η · gradient", &SGD{}) }

// SGD steps against the gradient or, with momentum, against a running sum of gradients.
type SGD struct {
	LearningRate float64 `json:"learning_rate" default:"0.001" above:"0" doc:"η, the size of a step"`
	Momentum     float64 `json:"momentum" min:"0" below:"1" doc:"the share of the last step's direction that is kept"`
	Nesterov     bool    `json:"nesterov" doc:"look ahead along the momentum, if there is any"`
	WeightDecay  float64 `json:"weight_decay" min:"0" doc:"adds this times the weight to its gradient"`
}

// Memory implements [Optimizer].
func (o *SGD) Memory() int {
	if o.Momentum == 0 {
		return 0
	}
	return 1
}

// Update implements [Optimizer].
func (o *SGD) Update(s *Span) {
	rate, decay := float32(o.LearningRate*s.RateFactor), float32(o.WeightDecay*s.DecayFactor)
	if o.Momentum == 0 {
		kernel.SGD(s.Weights, s.Gradients, rate, decay)
		return
	}
	kernel.Momentum(s.Weights, s.Gradients, s.Memory[0],
		&kernel.MomentumStep{Rate: rate, Decay: decay, Momentum: float32(o.Momentum), Nesterov: o.Nesterov})
}
