package optim

import (
	"math"

	"example.com/nnctl/internal/kernel"
)

func init() {
	Register("adam", "a step for each weight, sized by running means of its gradient and of its square", &Adam{})
	Register("adamw", "adam, with weight decay that shrinks the weights directly", &AdamW{})
}

// Moments are the options that [Adam] and [AdamW] share.
type Moments struct {
	Beta1   *float64 `json:"beta1" default:"0.9" min:"0" below:"1" doc:"how slowly the mean of the gradient forgets"`
	Beta2   float64  `json:"beta2" default:"0.999" above:"0" below:"1" doc:"how slowly the mean of its square forgets"`
	Epsilon float64  `json:"epsilon" default:"1e-8" min:"1e-30" doc:"keeps the divisor above 0"`
}

// Memory implements [Optimizer].
func (*Moments) Memory() int { return 2 }

func (m *Moments) update(s *Span, rate, decay, shrink float64) {
	kernel.Adam(s.Weights, s.Gradients, s.Memory[0], s.Memory[1], &kernel.AdamStep{
		Rate:       float32(rate / (1 - power(*m.Beta1, s.Step))),
		Correction: float32(1 / math.Sqrt(1-power(m.Beta2, s.Step))),
		Beta1:      float32(*m.Beta1),
		Beta2:      float32(m.Beta2),
		Epsilon:    float32(m.Epsilon),
		Decay:      float32(decay),
		Shrink:     float32(shrink),
	})
}

// power returns βⁿ by squaring. A small network's step would notice math.Pow.
func power(beta float64, n int) float64 {
	if float64(n)*(1-beta) > 40 { // βⁿ is below e⁻⁴⁰, so that 1 − βⁿ is 1
		return 0
	}
	result := 1.0
	for ; n > 0; n, beta = n/2, beta*beta {
		if n%2 == 1 {
			result *= beta
		}
	}
	return result
}

// Adam is the optimizer of Kingma and Ba (2015).
type Adam struct {
	LearningRate float64 `json:"learning_rate" default:"0.001" above:"0" doc:"about the largest step that a weight takes"`
	Moments
	WeightDecay float64 `json:"weight_decay" min:"0" doc:"adds this times the weight to its gradient"`
}

// Update implements [Optimizer].
func (o *Adam) Update(s *Span) {
	o.update(s, o.LearningRate*s.RateFactor, o.WeightDecay*s.DecayFactor, 1)
}

// AdamW is Adam with the decoupled weight decay of Loshchilov and Hutter (2019).
type AdamW struct {
	LearningRate float64 `json:"learning_rate" default:"0.001" above:"0" doc:"about the largest step that a weight takes"`
	Moments
	WeightDecay *float64 `json:"weight_decay" default:"0.01" min:"0" doc:"each step shrinks a weight by this times the learning rate"`
}

// Update implements [Optimizer].
func (o *AdamW) Update(s *Span) {
	rate := o.LearningRate * s.RateFactor
	o.update(s, rate, 0, 1-rate**o.WeightDecay*s.DecayFactor)
}
