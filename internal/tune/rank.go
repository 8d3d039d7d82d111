package tune

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"example.com/nnctl/internal/numeric"
	"example.com/nnctl/model"
)

// A Candidate is one combination of settings, and how its trials went.
type Candidate struct {
	Rank int `json:"rank"`
	// Settings holds each axis's value by its name. Values holds them in order, as they are typed.
	Settings map[string]any `json:"settings"`
	Values   []string       `json:"-"`
	// Summary is nil if no trial has a score.
	*Summary
	// Scores holds the metric for each repeat and fold, or nil where a trial has none.
	Scores []*float64 `json:"scores"`
	// Failed counts the trials that failed, and Failure says why the first did.
	Failed  int    `json:"failed"`
	Failure string `json:"failure,omitempty"`
	// P is the chance of so large a gap to the winner by luck alone, if the trials can tell.
	P *float64 `json:"p_value,omitempty"`
	// WithinNoise says that the gap is both small and unproven.
	WithinNoise bool `json:"within_noise"`

	index int
}

// A Summary sums up the trials that have a score.
type Summary struct {
	Mean float64 `json:"mean"`
	// SD is the sample standard deviation, or nil for one trial.
	SD *float64 `json:"sd,omitempty"`
	// Means holds the mean of every metric.
	Means      model.Scores `json:"validation"`
	Epochs     float64      `json:"epochs"`
	Parameters int          `json:"parameters"`
	// BestRepeat counts from 1.
	BestRepeat int `json:"best_repeat"`
}

// Rank returns the candidates whose trials are all done, the best first. Fewer failures come before
// a better mean, as a mean that leaves out the failures flatters. The error says that none has a score.
func (s *Study) Rank() ([]*Candidate, error) {
	ranked := []*Candidate{}
	for i := range s.candidates {
		if !slices.Contains(s.trialsOf(i), nil) {
			ranked = append(ranked, s.summarise(i))
		}
	}
	slices.SortStableFunc(ranked, func(a, b *Candidate) int {
		if a.Summary == nil || b.Summary == nil {
			return cmp.Compare(a.unscored(), b.unscored())
		}
		return cmp.Or(cmp.Compare(a.Failed, b.Failed), s.compare(a.Means, b.Means), cmp.Compare(a.Parameters, b.Parameters))
	})
	for i, c := range ranked {
		c.Rank = i + 1
		if i > 0 && c.Summary != nil && c.Failed == ranked[0].Failed {
			s.weighGap(ranked[0], c)
		}
	}
	if len(ranked) > 0 && ranked[0].Summary == nil {
		return ranked, fmt.Errorf("every trial failed, the first because %s", cmp.Or(ranked[0].Failure, s.Metric.Name+" is undefined"))
	}
	return ranked, nil
}

func (c *Candidate) unscored() int {
	if c.Summary == nil {
		return 1
	}
	return 0
}

// compare puts the better scores first. Counts of right answers often tie, and then the log loss decides.
func (s *Study) compare(a, b model.Scores) int {
	const digits = 12 // equal counts can sum to means that differ in their last bits
	return cmp.Or(cmp.Compare(numeric.Rounded(s.Metric.Cost(a), digits), numeric.Rounded(s.Metric.Cost(b), digits)), cmp.Compare(a["log_loss"], b["log_loss"]))
}

func (s *Study) trialsOf(candidate int) []*trial {
	return s.trials[candidate*s.trialsEach():][:s.trialsEach()]
}

func (s *Study) summarise(index int) *Candidate {
	c := &Candidate{Settings: map[string]any{}, Values: s.candidates[index].values, index: index}
	for i, value := range c.Values {
		name := s.Plan.Axes[i].Name
		c.Settings[name] = value
		if json.Valid([]byte(value)) {
			c.Settings[name] = json.RawMessage(value)
		}
	}
	trials := s.trialsOf(index)
	c.Scores = make([]*float64, len(trials))
	var scores, epochs, parameters []float64
	for i, t := range trials {
		if score, ok := t.Validation[s.Metric.Name]; ok {
			c.Scores[i], scores = &score, append(scores, score)
			epochs, parameters = append(epochs, float64(t.Epochs)), append(parameters, float64(t.Parameters))
		} else if t.Failure != "" {
			c.Failed, c.Failure = c.Failed+1, cmp.Or(c.Failure, t.Failure)
		}
	}
	if len(scores) == 0 {
		return c
	}
	c.Summary = &Summary{Means: means(trials), Epochs: stat.Mean(epochs, nil), Parameters: int(math.Round(stat.Mean(parameters, nil))), BestRepeat: s.bestRepeat(trials)}
	c.Mean = c.Means[s.Metric.Name]
	if len(scores) > 1 {
		c.SD = new(stat.StdDev(scores, nil))
	}
	return c
}

// bestRepeat returns the repeat, from 1, with the fewest failures and then the best mean over its folds.
func (s *Study) bestRepeat(trials []*trial) (best int) {
	var bestScores model.Scores
	var bestFailed int
	for i, folds := range slices.Collect(slices.Chunk(trials, max(s.Plan.Folds, 1))) {
		scores := means(folds)
		failed := len(slices.DeleteFunc(slices.Clone(folds), func(t *trial) bool { return t.Failure == "" }))
		if _, ok := scores[s.Metric.Name]; ok && (best == 0 || cmp.Or(cmp.Compare(failed, bestFailed), s.compare(scores, bestScores)) < 0) {
			best, bestScores, bestFailed = i+1, scores, failed
		}
	}
	return best
}

// means averages each metric over the trials that have it.
func means(trials []*trial) model.Scores {
	sums, counts := model.Scores{}, map[string]float64{}
	for _, t := range trials {
		for name, score := range t.Validation {
			sums[name] += score
			counts[name]++
		}
	}
	for name := range sums {
		sums[name] /= counts[name]
	}
	return sums
}
