package loss

func init() {
	Register("mean_squared_error", "the mean of (y − ŷ)² over a row's outputs", MeanSquaredError{})
}

// MeanSquaredError is E = mean (y − ŷ)². It is least where ŷ is the mean of the targets.
type MeanSquaredError struct{}

// Evaluate implements [Loss].
func (MeanSquaredError) Evaluate(b *Batch) {
	averageOverOutputs(b, func(gap float64) (cost, slope float64) { return gap * gap, 2 * gap })
}
