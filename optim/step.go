package optim

import "math"

func init() { RegisterSchedule("step", "cuts the learning rate every so many epochs", Step{}) }

// Step lowers the learning rate in stairs, like PyTorch's StepLR.
type Step struct {
	Every  int     `json:"every" required:"true" min:"1" doc:"the number of epochs between cuts" example:"30"`
	Shrink float64 `json:"shrink" default:"0.1" above:"0" max:"1" doc:"what a cut multiplies the rate by"`
}

// Factor implements [Schedule].
func (s Step) Factor(at *Progress) float64 { return math.Pow(s.Shrink, float64(at.Epoch/s.Every)) }
