package optim

import "example.com/nnctl/internal/part"

// A Schedule changes the learning rate as training goes on.
type Schedule interface {
	// Factor returns what the learning rate is multiplied by in a step. It must depend on at alone,
	// so that a resumed run goes the same way. Each run has its own copy, which may cache.
	Factor(at *Progress) float64
}

// Progress says how far training has come.
type Progress struct {
	// Step and Epoch count those finished; Steps and Epochs, those that max_epochs allows.
	Step, Steps, Epoch, Epochs int
	// Losses holds each finished epoch's validation loss, or training loss if there are no validation rows.
	Losses []float64
}

var schedules = part.NewFamily[Schedule]("schedule")

// RegisterSchedule is [Register] for schedules.
func RegisterSchedule(name, doc string, example Schedule) { schedules.Register(name, doc, example) }
