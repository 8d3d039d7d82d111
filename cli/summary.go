package cli

import (
	"fmt"
	"strings"

	"example.com/nnctl/data"
	"example.com/nnctl/internal/plain"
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
	e, network := m.Encoding, "A "+m.Shape()+" network"
	if len(m.Members) > 1 {
		network = fmt.Sprintf("An ensemble of %d %s networks", len(m.Members), m.Shape())
	}
	task := string(e.Task)
	if e.Classes != nil {
		task = fmt.Sprint(len(e.Classes), " classes")
	}
	c.printf("%s, with %s.", network, plain.Count(m.Parameters(), "parameter"))
	c.printf(`It predicts "%s" (%s) from %s.`, strings.Join(e.Targets, `", "`), task, plain.Count(len(e.Features), "column"))
	c.printf("%s", ending(m))
	c.print(scoreTable(m))
	if _, ok := m.Summary.Final[model.OutOfFoldPart]; ok {
		c.printf("")
		c.printf("Out of fold, each row is scored by a network that did not train on it: expect that on new rows.")
	}
}

func ending(m *model.Model) string {
	s := m.Summary
	reason := map[model.StopReason]string{
		model.MaxEpochs:      "max_epochs was reached",
		model.TargetLoss:     "the target loss was reached",
		model.TargetAccuracy: "the target accuracy was reached",
		model.Interrupted:    "it was interrupted",
	}[s.StopReason]
	if rule := m.Spec.Training.EarlyStopping; rule != nil && s.StopReason == model.Patience {
		reason = "patience ran out, with no gain for " + plain.Count(rule.Patience, "epoch")
	}
	kept := fmt.Sprintf("Kept the best epoch, %d.", s.BestEpoch)
	if len(s.Members) > 0 {
		var best []string
		for _, member := range s.Members {
			best = append(best, fmt.Sprint(member.BestEpoch))
		}
		kept = "Kept the best epochs: " + strings.Join(best, ", ") + "."
	} else if s.Rows[model.ValidationPart] == 0 {
		kept = "Kept the last weights."
	}
	return fmt.Sprintf("Stopped after %s: %s. %s", plain.Count(s.Epochs, "epoch"), reason, kept)
}

// scoreTable sets each part's scores before and after training beside those of a blind guess.
func scoreTable(m *model.Model) *plain.Table {
	s, headline := m.Summary, model.Metrics(m.Encoding.Task)[1]
	guess := "guess the commonest"
	if m.Encoding.Task == data.Regression {
		guess = "guess the mean"
	}
	t := &plain.Table{Align: "l"}
	t.Add("", "rows", headline.Title+" before", "after", guess, "loss before", "after")
	for _, name := range []string{model.TrainPart, model.OutOfFoldPart, model.ValidationPart, model.TestPart} {
		if final, ok := s.Final[name]; ok {
			score := func(scores model.Scores) string { return plain.Score(headline.Name, scores[headline.Name]) }
			t.Add(strings.ReplaceAll(name, "_", " "), int(final["rows"]),
				score(s.Initial[name]), score(final), score(s.Baseline[name]), s.Initial[name]["loss"], final["loss"])
		}
	}
	return t
}
