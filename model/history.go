package model

// A History is what one network's training went through.
type History struct {
	Outcome
	// TrainLoss holds, for each epoch, the mean loss of the training rows as they were met.
	TrainLoss []float64 `json:"train_loss"`
	// Validation holds each epoch's loss and metrics on the validation rows, by name.
	Validation map[string][]float64 `json:"validation,omitempty"`
}

// An Outcome says how training ended. Epochs count from 1.
type Outcome struct {
	Epochs     int        `json:"epochs"`
	BestEpoch  int        `json:"best_epoch"`
	StopReason StopReason `json:"stop_reason"`
}

// An Epoch is the news of one finished epoch.
type Epoch struct {
	// Member counts an ensemble's networks from 0, and Number their epochs from 1.
	Member, Number int
	TrainLoss      float64
	// Validation is nil if there are no validation rows.
	Validation Scores
	// Done is how many epochs all members have finished, and Total how many max_epochs allows them.
	Done, Total int
}

func (h *History) add(trainLoss float64, validation Scores) {
	h.Epochs++
	h.TrainLoss = append(h.TrainLoss, trainLoss)
	for name, score := range validation {
		if h.Validation == nil {
			h.Validation = map[string][]float64{}
		}
		if name != "rows" {
			h.Validation[name] = append(h.Validation[name], score)
		}
	}
}

// Epoch returns the scores of an epoch, counted from 1.
func (h *History) Epoch(number int) Epoch {
	e := Epoch{Number: number, TrainLoss: h.TrainLoss[number-1]}
	if len(h.Validation) > 0 {
		e.Validation = Scores{}
	}
	for name, scores := range h.Validation {
		e.Validation[name] = scores[number-1]
	}
	return e
}

func (h *History) consistent() bool {
	for _, scores := range h.Validation {
		if len(scores) != h.Epochs {
			return false
		}
	}
	return len(h.TrainLoss) == h.Epochs && 0 <= h.BestEpoch && h.BestEpoch <= h.Epochs
}
