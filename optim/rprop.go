package optim

import "example.com/nnctl/internal/kernel"

func init() {
	Register("rprop", "iRprop−: a step size for each weight, which grows while its gradient keeps its sign; for full batches", &Rprop{})
}

// Rprop is iRprop− (Igel and Hüsken, 2000). It heeds only the sign of a gradient, and finds its own
// step sizes; [Span.RateFactor] scales the first one and the limits.
type Rprop struct {
	LearningRate float64 `json:"learning_rate" default:"0.01" above:"0" doc:"the size of the first step"`
	Grow         float64 `json:"grow" default:"1.2" above:"1" doc:"multiplies a step when the gradient keeps its sign"`
	Shrink       float64 `json:"shrink" default:"0.5" above:"0" below:"1" doc:"multiplies a step when the sign turns"`
	MinStep      float64 `json:"min_step" default:"1e-6" min:"1e-30" doc:"the smallest step"`
	MaxStep      float64 `json:"max_step" default:"50" above:"0" doc:"the largest step"`
}

// FullBatch implements [FullBatch].
func (*Rprop) FullBatch() {}

// Memory implements [Optimizer].
func (*Rprop) Memory() int { return 2 }

// Update implements [Optimizer].
func (o *Rprop) Update(s *Span) {
	previous, steps := s.Memory[0], s.Memory[1]
	if s.Step == 1 {
		for i := range steps {
			steps[i] = float32(o.LearningRate * s.RateFactor)
		}
	}
	kernel.Rprop(s.Weights, s.Gradients, previous, steps, &kernel.RpropStep{
		Shrink: float32(o.Shrink),
		Grow:   float32(o.Grow),
		Min:    float32(o.MinStep * s.RateFactor),
		Max:    float32(o.MaxStep * s.RateFactor),
	})
}
