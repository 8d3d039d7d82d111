package optim

import "math"

func init() {
	RegisterSchedule("cycles", "raises and lowers the learning rate in waves, each twice as long as the last, that end at max_epochs", Cycles{})
}

// Cycles is the schedule of RealMLP (Holzmüller, Grinsztajn and Steinwart, 2024): with n waves,
// ½ − ½ cos(2π log₂(1 + (2ⁿ − 1) t)) as t goes from 0 to 1.
type Cycles struct {
	Count int `json:"count" default:"4" min:"1" max:"30" doc:"the number of waves"`
}

// Factor implements [Schedule]. It takes t in the middle of a step, so that the first is not lost at rate 0.
func (c Cycles) Factor(at *Progress) float64 {
	t := (float64(at.Step) + 0.5) / float64(at.Steps)
	waves := math.Log2(1 + float64(int(1)<<c.Count-1)*t)
	return (1 - math.Cos(2*math.Pi*waves)) / 2
}
