package loss

import "math"

func init() {
	Register("mean_absolute_error", "the mean of |y − ŷ| over a row's outputs; outliers count for little", MeanAbsoluteError{})
}

// MeanAbsoluteError is E = mean |y − ŷ|. It is least where ŷ is the median of the targets.
type MeanAbsoluteError struct{}

// Evaluate implements [Loss].
func (MeanAbsoluteError) Evaluate(b *Batch) {
	averageOverOutputs(b, func(gap float64) (cost, slope float64) {
		if gap == 0 || math.IsNaN(gap) {
			return gap, gap
		}
		return math.Abs(gap), math.Copysign(1, gap)
	})
}
