package tune

import (
	"math"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// noiseLevel is the p-value from which a gap to the winner counts as noise.
const noiseLevel = 0.05

// pValue compares two candidates trial by trial, as those share their rows. It is nil with fewer than two pairs.
func (s *Study) pValue(winner, other *Candidate) *float64 {
	var gaps []float64
	var scored, trained float64
	for i, t := range s.trialsOf(winner.index) {
		if a, b := winner.Scores[i], other.Scores[i]; a != nil && b != nil {
			gaps = append(gaps, *a-*b)
			scored, trained = scored+t.Validation["rows"], trained+float64(t.TrainRows)
		}
	}
	if len(gaps) < 2 {
		return nil
	}
	oneRow := math.Abs(winner.Mean) * float64(len(gaps)) / scored
	return new(pairedTest(gaps, scored/trained, oneRow))
}

// pairedTest is the two-sided corrected resampled t-test of Nadeau and Bengio. Splits of one table
// overlap, so the variance of the mean gap does not fall below ratio (rows scored to rows trained on)
// times that of one gap. Gaps that happen to agree are still taken to vary by leastSD.
func pairedTest(gaps []float64, ratio, leastSD float64) float64 {
	n := float64(len(gaps))
	mean, sd := stat.MeanStdDev(gaps, nil)
	if mean == 0 {
		return 1
	}
	t := math.Abs(mean) / (max(sd, leastSD) * math.Sqrt(1/n+ratio))
	return 2 * distuv.StudentsT{Sigma: 1, Nu: n - 1}.Survival(t)
}
