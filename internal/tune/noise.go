package tune

import (
	"math"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// A gap to the winner is noise from a p-value of noiseLevel on, if it is also no wider than noiseWidth
// standard deviations of the winner's scores. With few trials the test alone would pass any gap.
const noiseLevel, noiseWidth = 0.05, 2

// weighGap compares a candidate with the winner trial by trial, as those share their rows. It needs two pairs.
func (s *Study) weighGap(winner, c *Candidate) {
	var gaps []float64
	var scored, trained float64
	for i, t := range s.trialsOf(winner.index) {
		if a, b := winner.Scores[i], c.Scores[i]; a != nil && b != nil {
			gaps = append(gaps, *a-*b)
			scored, trained = scored+t.Validation["rows"], trained+float64(t.TrainRows)
		}
	}
	if len(gaps) < 2 {
		return
	}
	oneRow := math.Abs(winner.Mean) * float64(len(gaps)) / scored
	c.P = new(pairedTest(gaps, scored/trained, oneRow))
	c.WithinNoise = !c.Beaten() && math.Abs(winner.Mean-c.Mean) <= noiseWidth*max(*winner.SD, oneRow)
}

// Beaten reports whether the trials show that the winner's lead over the candidate is more than luck.
func (c *Candidate) Beaten() bool { return c.P != nil && *c.P < noiseLevel }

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
