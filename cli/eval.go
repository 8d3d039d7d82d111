package cli

import (
	"fmt"
	"slices"

	"example.com/nnctl/data"
	"example.com/nnctl/internal/plain"
	"example.com/nnctl/model"
)

// widestMatrix is the most classes whose confusion matrix fits a terminal.
const widestMatrix = 16

func evalCommand() command {
	return command{
		name: "eval", summary: "score a saved model on a table that has the right answers",
		examples: []string{"nnctl eval --model churn.safetensors --data march.xlsx"},
		flags:    slices.Concat(flags{modelFlag()}, dataFlags(), flags{threadsFlag(), jsonFlag()}),
		required: []string{"model", "data"},
		run:      eval,
	}
}

func eval(c call) error {
	m, table, err := c.modelAndData()
	if err != nil {
		return err
	}
	e, err := m.Evaluate(c.ctx, table, c.Int("threads"))
	if err != nil {
		return err
	}
	c.note(e.Tally.Notes()...)
	seen, err := trainedOn(m, table, e.Rows)
	if err != nil {
		return err
	}
	if seen > 0 {
		c.note(fmt.Sprintf("%d of these %d rows match rows that the model trained on, so new rows may score worse", seen, len(e.Rows)))
	}
	if c.Bool("json") {
		return c.printJSON(evalResult(m.Encoding, e, seen))
	}
	printScores(c, m.Encoding, e)
	if m.Encoding.Task == data.Classification {
		c.print(classTable(e, len(m.Encoding.Classes)))
	}
	return nil
}

// modelAndData loads --model, and reads --data by its columns.
func (c call) modelAndData() (*model.Model, *data.Table, error) {
	m, err := model.Load(c.String("model"))
	if err != nil {
		return nil, nil, err
	}
	table, err := c.readData(m.Encoding.Schema)
	if err != nil {
		return nil, nil, err
	}
	c.note(table.Notes...)
	return m, table, nil
}

func trainedOn(m *model.Model, table *data.Table, rows []int) (n int, err error) {
	roles, _, err := m.Fingerprint.Match(m.Encoding.Schema, table)
	if err != nil {
		return 0, err
	}
	for _, row := range rows {
		if roles[row] >= data.Trained {
			n++
		}
	}
	return n, nil
}

func evalResult(encoding *data.Encoding, e *model.Evaluation, seen int) map[string]any {
	result := map[string]any{"rows_trained_on": seen}
	for name, score := range e.Scores() {
		result[name] = score
	}
	if e.Tally != nil {
		result["unexpected"] = e.Tally
	}
	if encoding.Task == data.Classification {
		result["classes"], result["confusion"] = e.ByClass(), e.Confusion()
	} else if len(encoding.Targets) > 1 {
		targets := map[string]model.Scores{}
		for i, name := range encoding.Targets {
			targets[name] = targetScores(e, i)
		}
		result["targets"] = targets
	}
	return result
}

// targetScores leaves out the loss, which is that of all targets together.
func targetScores(e *model.Evaluation, target int) model.Scores {
	scores := e.Target(target).Scores()
	delete(scores, "loss")
	return scores
}

// printScores lists the metrics, with a column for each target if there are several.
func printScores(c call, encoding *data.Encoding, e *model.Evaluation) {
	t, columns := &plain.Table{Align: "l"}, []model.Scores{e.Scores()}
	if len(encoding.Targets) > 1 {
		header := []any{"", "all"}
		for i, name := range encoding.Targets {
			header, columns = append(header, name), append(columns, targetScores(e, i))
		}
		t.Add(header...)
	}
	t.Add("rows", len(e.Rows))
	for _, metric := range model.Metrics(encoding.Task) {
		row := []any{metric.Title}
		for _, scores := range columns {
			cell := "-"
			if score, defined := scores[metric.Name]; defined {
				cell = plain.Score(metric.Name, score)
			}
			row = append(row, cell)
		}
		t.Add(row...)
	}
	t.Print(c.out)
}

// classTable is the confusion matrix, if it is narrow enough, with each class's precision and recall.
func classTable(e *model.Evaluation, known int) *plain.Table {
	t, header, shown := &plain.Table{Align: "l"}, []any{`actual \ predicted`}, known
	if known > widestMatrix {
		header, shown = []any{"class"}, 0
	}
	for _, label := range e.Labels[:shown] {
		header = append(header, label)
	}
	t.Add(append(header, "rows", "precision", "recall")...)
	confusion := e.Confusion()
	for class, s := range e.ByClass() {
		row := []any{s.Label}
		for _, count := range confusion[class][:shown] {
			row = append(row, count)
		}
		t.Add(append(row, s.Rows, plain.Share(s.Precision, s.Predicted), plain.Share(s.Recall, s.Rows))...)
	}
	return t
}
