package optim

import "math"

func init() {
	RegisterSchedule("plateau", "cuts the learning rate when the validation loss has stopped falling", &Plateau{})
}

// Plateau is PyTorch's ReduceLROnPlateau.
type Plateau struct {
	Shrink    float64  `json:"shrink" default:"0.1" above:"0" below:"1" doc:"what a cut multiplies the rate by"`
	Patience  *int     `json:"patience" default:"10" min:"0" doc:"the epochs without a gain that are borne; the next one brings a cut"`
	Threshold *float64 `json:"threshold" default:"0.0001" min:"0" below:"1" doc:"the share by which the loss must fall to count as a gain"`
	Cooldown  int      `json:"cooldown" min:"0" doc:"the epochs after a cut that do not count against patience"`
	Floor     float64  `json:"floor" min:"0" max:"1" doc:"the smallest share of the rate that cuts leave"`

	// What the losses so far come to, so that a step need not go through them again.
	seen, stalled, cooling int
	best, factor           float64
}

// Factor implements [Schedule].
func (p *Plateau) Factor(at *Progress) float64 {
	if p.seen == 0 || p.seen > len(at.Losses) {
		p.seen, p.stalled, p.cooling, p.best, p.factor = 0, 0, 0, math.Inf(1), 1
	}
	for ; p.seen < len(at.Losses); p.seen++ {
		p.observe(at.Losses[p.seen])
	}
	return p.factor
}

func (p *Plateau) observe(loss float64) {
	p.stalled++
	if loss < p.best*(1-math.Copysign(*p.Threshold, p.best)) {
		p.best, p.stalled = loss, 0
	}
	if p.cooling > 0 {
		p.cooling, p.stalled = p.cooling-1, 0
	}
	if p.stalled > *p.Patience {
		p.factor = max(p.factor*p.Shrink, p.Floor)
		p.cooling, p.stalled = p.Cooldown, 0
	}
}
