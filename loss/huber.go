package loss

func init() {
	Register("huber", "squared for small errors and absolute for large ones, averaged over a row's outputs", Huber{})
}

// Huber is the mean of ½ (y − ŷ)² where |y − ŷ| ≤ δ, and of δ (|y − ŷ| − ½ δ) elsewhere.
type Huber struct {
	Delta float64 `json:"delta" default:"1" above:"0" doc:"the error, in scaled target units, at which the square turns into a line"`
}

// Evaluate implements [Loss].
func (h Huber) Evaluate(b *Batch) {
	averageOverOutputs(b, func(gap float64) (cost, slope float64) {
		slope = min(max(gap, -h.Delta), h.Delta)
		return slope * (gap - slope/2), slope
	})
}
