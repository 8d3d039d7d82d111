// Package wording has the sentences about a model that the terminal and the HTML report share.
package wording

import (
	"fmt"
	"strings"

	"example.com/nnctl/data"
	"example.com/nnctl/internal/plain"
	"example.com/nnctl/model"
)

// OutOfFold explains an ensemble's score, or is "" if there is none. Beside a test score it promises
// nothing, as a tuned model was chosen for its score out of fold.
func OutOfFold(s model.Summary) string {
	const meaning = "Out of fold, each row is scored by a network that did not train on it"
	switch {
	case s.Final[model.OutOfFoldPart] == nil:
		return ""
	case s.Rows[model.TestPart] > 0:
		return meaning + "."
	}
	return meaning + ": expect that on new rows."
}

// Parts lists the parts of the rows, from the most seen to the least.
var Parts = []string{model.TrainPart, model.OutOfFoldPart, model.ValidationPart, model.TestPart}

// Part spells a part's name for people.
func Part(name string) string { return strings.ReplaceAll(name, "_", " ") }

// Guess names the baseline that needs no inputs.
func Guess(task data.Task) string {
	if task == data.Regression {
		return "guess the mean"
	}
	return "guess the commonest"
}

// Model tells what a model is, and what it predicts.
func Model(m *model.Model) []string {
	e, network := m.Encoding, "A "+m.Shape()+" network"
	if len(m.Members) > 1 {
		network = fmt.Sprintf("An ensemble of %d %s networks", len(m.Members), m.Shape())
	} else if inputs := fmt.Sprint(m.Widths[0]); inputs[0] == '8' || inputs == "11" || inputs == "18" {
		network = "An " + m.Shape() + " network"
	}
	task := string(e.Task)
	if e.Classes != nil {
		task = fmt.Sprint(len(e.Classes), " classes")
	}
	return []string{
		fmt.Sprintf("%s, with %s.", network, plain.Count(m.Parameters(), "parameter")),
		fmt.Sprintf(`It predicts "%s" (%s) from %s.`, strings.Join(e.Targets, `", "`), task, plain.Count(len(e.Features), "column")),
	}
}

// Ending tells why training stopped, and which weights were kept.
func Ending(m *model.Model) string {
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
