package cli

import (
	"example.com/nnctl/data"
	"example.com/nnctl/internal/plain"
	"example.com/nnctl/internal/wording"
	"example.com/nnctl/model"
)

// trainingResult is what train --json prints.
type trainingResult struct {
	model.Summary
	Task       data.Task `json:"task"`
	Target     []string  `json:"target"`
	Classes    []string  `json:"classes,omitempty"`
	Parameters int       `json:"parameters"`
	Model      string    `json:"model"`
}

func newTrainingResult(m *model.Model, path string) trainingResult {
	return trainingResult{m.Summary, m.Encoding.Task, m.Encoding.Targets, m.Encoding.Classes, m.Parameters(), path}
}

func (c call) printTraining(m *model.Model, path string) error {
	if c.Bool("json") {
		return c.printJSON(newTrainingResult(m, path))
	}
	c.printSummary(m)
	c.printf("")
	c.printf("Saved as %s", path)
	return nil
}

// printSummary tells what a model is, how its training ended, and how it scored.
func (c call) printSummary(m *model.Model) {
	for _, sentence := range wording.Model(m) {
		c.printf("%s", sentence)
	}
	c.printf("%s", wording.Ending(m))
	c.print(scoreTable(m))
	if sentence := wording.OutOfFold(m.Summary); sentence != "" {
		c.printf("")
		c.printf("%s", sentence)
	}
}

// scoreTable sets each part's scores before and after training beside those of a blind guess.
func scoreTable(m *model.Model) *plain.Table {
	s, headline := m.Summary, model.Metrics(m.Encoding.Task)[1]
	t := &plain.Table{Align: "l"}
	t.Add("", "rows", headline.Title+" before", "after", wording.Guess(m.Encoding.Task), "loss before", "after")
	for _, name := range wording.Parts {
		if final, ok := s.Final[name]; ok {
			score := func(scores model.Scores) string { return plain.Score(headline.Name, scores[headline.Name]) }
			t.Add(wording.Part(name), int(final["rows"]),
				score(s.Initial[name]), score(final), score(s.Baseline[name]), s.Initial[name]["loss"], final["loss"])
		}
	}
	return t
}
