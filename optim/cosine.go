package optim

import "math"

func init() {
	RegisterSchedule("cosine", "after a warm-up, lowers the learning rate along half a cosine that ends at max_epochs", Cosine{})
}

// Cosine changes the rate at every step, like PyTorch's LinearLR followed by CosineAnnealingLR.
type Cosine struct {
	WarmupEpochs float64 `json:"warmup_epochs" min:"0" doc:"the epochs over which the rate first climbs in a line; may be a fraction"`
	Floor        float64 `json:"floor" min:"0" max:"1" doc:"the share of the rate that is left at the end"`
}

// Factor implements [Schedule].
func (c Cosine) Factor(at *Progress) float64 {
	step, steps := float64(at.Step), float64(at.Steps)
	warmup := math.Round(c.WarmupEpochs * steps / float64(at.Epochs))
	if step < warmup {
		return (step + 1) / (warmup + 1)
	}
	t := (step - warmup) / (steps - warmup)
	return c.Floor + (1-c.Floor)*(1+math.Cos(math.Pi*t))/2
}
