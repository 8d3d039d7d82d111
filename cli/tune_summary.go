package cli

import (
	"fmt"
	"slices"
	"strings"

	"example.com/nnctl/internal/plain"
	"example.com/nnctl/internal/tune"
	"example.com/nnctl/model"
)

// longestRanking is the most candidates that are listed on a terminal.
const longestRanking = 30

// tuningResult is what tune --json prints: the ranking, then the saved winner as train gives it.
type tuningResult struct {
	Metric     string            `json:"metric"`
	Repeats    int               `json:"repeats"`
	Folds      int               `json:"folds,omitempty"`
	Trials     tune.Progress     `json:"trials"`
	Candidates []*tune.Candidate `json:"candidates"`
	*trainingResult
}

func (c call) printShard(shard tune.Shard, p tune.Progress) error {
	if c.Bool("json") {
		return c.printJSON(map[string]any{"shard": shard.Index, "shards": shard.Count, "trials": p})
	}
	c.printf("Shard %d of %d is done, with %s in %s.", shard.Index, shard.Count, plain.Count(p.Total, "trial"), c.String("dir"))
	c.printf("The same command without --shard runs what is missing, ranks, and saves the winner.")
	return nil
}

func (c call) printTuning(study *tune.Study, result tuningResult, m *model.Model) error {
	if c.Bool("json") {
		return c.printJSON(result)
	}
	ranked := result.Candidates
	if len(ranked) == 0 {
		return nil
	}
	c.printf("%s", method(study, len(ranked)))
	c.print(rankingTable(study, ranked[:min(len(ranked), longestRanking)]))
	if len(ranked) > longestRanking {
		c.printf("... and %d more, which --results and --json list.", len(ranked)-longestRanking)
	}
	if m == nil {
		return nil
	}
	c.printf("")
	for _, line := range verdict(study, ranked) {
		c.printf("%s", line)
	}
	c.printf("")
	return c.printTraining(m, result.Model)
}

// method says what was run, and what the ranking goes by.
func method(study *tune.Study, candidates int) string {
	size := plain.Count(candidates, "candidate") + " × " + plain.Count(study.Plan.Repeats, "repeat")
	if study.Plan.Folds > 0 {
		size += " × " + plain.Count(study.Plan.Folds, "fold")
	}
	better := "lower"
	if study.Metric.HigherIsBetter {
		better = "higher"
	}
	return fmt.Sprintf("%s, ranked by mean %s %s (%s is better).", size, study.ScoreName(), study.Metric.Title, better)
}

func rankingTable(study *tune.Study, ranked []*tune.Candidate) *plain.Table {
	t, header := &plain.Table{Align: "r"}, []any{"rank"}
	for i, axis := range study.Plan.Axes {
		align := "r"
		if slices.ContainsFunc(ranked, func(c *tune.Candidate) bool { _, word := cell(c.Values[i]).(string); return word }) {
			align = "l"
		}
		t.Align, header = t.Align+align, append(header, axis.Name)
	}
	t.Align += "rrrrl"
	t.Add(append(header, study.Metric.Title, "sd", "epochs", "parameters")...)
	for _, c := range ranked {
		row := []any{c.Rank}
		for _, value := range c.Values {
			row = append(row, value)
		}
		figures := []any{"-", "-", "-", "-"}
		if name := study.Metric.Name; c.Summary != nil {
			figures = []any{plain.Score(name, c.Mean), "-", fmt.Sprintf("%.0f", c.Epochs), c.Parameters}
			if c.SD != nil {
				figures[1] = plain.Score(name, *c.SD)
			}
		}
		var remarks []string
		if c.Failed > 0 {
			remarks = append(remarks, fmt.Sprintf("%d of %d failed", c.Failed, len(c.Scores)))
		}
		if c.WithinNoise {
			remarks = append(remarks, "within noise")
		}
		t.Add(slices.Concat(row, figures, []any{strings.Join(remarks, ", ")})...)
	}
	return t
}

// verdict says who won, how sure that is, and which training is saved.
func verdict(study *tune.Study, ranked []*tune.Candidate) (lines []string) {
	say := func(format string, args ...any) { lines = append(lines, fmt.Sprintf(format, args...)) }
	winner := ranked[0]
	if i := slices.IndexFunc(ranked, func(c *tune.Candidate) bool { return c.Failed > 0 }); i >= 0 {
		say("Failed trials lower a candidate's rank. In rank %d, %s.", i+1, ranked[i].Failure)
	}
	if len(ranked) > 1 {
		say("The winner is %s.", study.Plan.Describe(winner.Values))
		smallest, tied := winner, 0
		for _, c := range ranked {
			if c.WithinNoise {
				tied++
				if c.Parameters < smallest.Parameters {
					smallest = c
				}
			}
		}
		switch {
		case len(winner.Scores) == 1:
			say("One run of each cannot tell a better network from a luckier one: add --repeats 10.")
		case smallest != winner:
			say("It is within noise of %s, of which the smallest is %s.", plain.Count(tied, "other"), study.Plan.Describe(smallest.Values))
		case tied > 0:
			say("It is within noise of %s.", plain.Count(tied, "other"))
		case ranked[1].Beaten():
			say("Its lead is more than noise.")
		case ranked[1].P != nil:
			say("So few trials cannot prove its lead: add more --repeats.")
		}
	}
	switch {
	case study.Plan.Folds > 0:
		say("The saved model was trained once more, with no fold held out.")
	case study.Plan.Repeats > 1:
		say("The saved model is the best repeat, number %d, so its %s score is a lucky one.", winner.BestRepeat, study.ScoreName())
	}
	return lines
}
