package tune

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// The limits of a study.
const (
	maxCandidates = 100_000
	maxTrials     = 1_000_000
	maxFolds      = 200
)

// A Plan says which candidates to try, and how often.
type Plan struct {
	Axes []Axis
	// Samples is how many candidates to draw at random, or 0 for the whole grid.
	Samples int
	// Repeats is 1 or more. Folds is 0 for no cross-validation.
	Repeats, Folds int
	// Metric names what to rank by; empty leaves the choice to the study.
	Metric string
}

// Check refuses a plan that is wrong whatever the spec and the data.
func (p Plan) Check() error {
	if err := p.checkPaths(); err != nil {
		return err
	}
	sampled := slices.IndexFunc(p.Axes, func(a Axis) bool { return a.span != nil })
	candidates := p.gridSize()
	if p.Samples > 0 {
		candidates = min(candidates, p.Samples)
	}
	switch {
	case p.Repeats < 1:
		return fmt.Errorf("--repeats must be 1 or more, not %d", p.Repeats)
	case p.Folds != 0 && (p.Folds < 2 || p.Folds > maxFolds):
		return fmt.Errorf("--folds must be from 2 to %d, not %d", maxFolds, p.Folds)
	case sampled >= 0 && p.Samples == 0:
		return fmt.Errorf("--grid %s: this range can only be sampled; add --trials N, or give it a step, as in 0..0.9:0.3 or 0.001..1:x10", p.Axes[sampled].Name)
	case candidates > maxCandidates:
		return fmt.Errorf("there are more than %d candidates, which is the limit; sample fewer with --trials N", maxCandidates)
	case p.Repeats > maxTrials/candidates/max(p.Folds, 1):
		return fmt.Errorf("candidates × repeats × folds is more than %d, which is the limit", maxTrials)
	}
	return nil
}

// checkPaths refuses a path that would undo an earlier one.
func (p Plan) checkPaths() error {
	var earlier []string
	for _, a := range p.Axes {
		for _, path := range a.paths() {
			for _, other := range earlier {
				if other == path {
					return fmt.Errorf("--grid %s is given twice; list all its values in one", path)
				} else if strings.HasPrefix(other, path+".") {
					return fmt.Errorf("--grid %s would replace %s; give it first", path, other)
				}
			}
			earlier = append(earlier, path)
		}
	}
	return nil
}

// gridSize counts the combinations, up to just past the limit.
func (p Plan) gridSize() int {
	size := 1
	for _, a := range p.Axes {
		if a.span != nil || len(a.values) > maxCandidates/size {
			return maxCandidates + 1
		}
		size *= len(a.values)
	}
	return size
}

// combinations returns each candidate's value on each axis.
func (p Plan) combinations(seed uint64) [][]string {
	if p.Samples > 0 && p.Samples < p.gridSize() {
		return p.sample(seed)
	}
	all := [][]string{nil}
	for _, a := range p.Axes {
		var longer [][]string
		for _, values := range all {
			for _, value := range a.values {
				longer = append(longer, append(slices.Clip(values), value))
			}
		}
		all = longer
	}
	return all
}

// sample draws different candidates. A larger sample starts with the smaller one, so a folder's trials stay of use.
func (p Plan) sample(seed uint64) (drawn [][]string) {
	random, seen := rand.New(rand.NewPCG(seed, 0)), map[string]bool{}
	for tries := 1000 + 20*p.Samples; tries > 0 && len(drawn) < p.Samples; tries-- { // a span may hold too few
		var values []string
		for _, a := range p.Axes {
			values = append(values, a.draw(random))
		}
		if key := strings.Join(values, "\x00"); !seen[key] {
			seen[key], drawn = true, append(drawn, values)
		}
	}
	return drawn
}

// assignments returns what turns the spec into the candidate with these values.
func (p Plan) assignments(values []string) (assignments []string) {
	for i, a := range p.Axes {
		for _, path := range a.paths() {
			assignments = append(assignments, path+"="+values[i])
		}
	}
	return assignments
}

// Describe spells out the settings of the candidate with these values, as --set takes them.
func (p Plan) Describe(values []string) string { return strings.Join(p.assignments(values), " ") }
