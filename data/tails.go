package data

import (
	"math"
	"slices"
)

// Bulk describes a single numeric target without its wildest values, in standard deviations of all.
// Reach is how far from the median 95% of the rows lie, and spread the standard deviation if the rest are
// pulled in that far. A spread far below 1 means that a few rows hold nearly all the variance.
// For any other target, or one that is nearly constant, both are 1.
func (p *Problem) Bulk() (reach, spread float64) {
	if p.Classes != nil || len(p.targets) != 1 {
		return 1, 1
	}
	numbers := pick(p.targets[0].Numbers, p.Rows)
	all, sample := summarize(numbers, nil), sortedSample(numbers)
	median := quantile(sample, 0.5)
	for i, x := range sample {
		sample[i] = math.Abs(x - median)
	}
	slices.Sort(sample)
	reach = quantile(sample, 0.95)
	for i, x := range numbers {
		numbers[i] = min(max(x, median-reach), median+reach)
	}
	if spread = summarize(numbers, nil).Deviation / all.Deviation; !(spread > 0) {
		return 1, 1
	}
	return reach / all.Deviation, spread
}
