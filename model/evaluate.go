package model

import (
	"context"
	"fmt"
	"slices"

	"example.com/nnctl/data"
	"example.com/nnctl/internal/numeric"
	"example.com/nnctl/internal/team"
)

// An Evaluation sets a model's predictions beside the right answers.
type Evaluation struct {
	Predictions
	// Rows are the table's rows that were scored: those that have a target.
	Rows []int
	// TrueClasses and TrueNumbers are laid out as Classes and Numbers are.
	TrueClasses []int
	TrueNumbers []float64
	// Labels names the model's classes, then any that only the table has. Those are never predicted.
	Labels []string
	// Loss is the mean of the training loss, over the members of an ensemble too. It is the one
	// score that row and class weights count in.
	Loss float64
}

// Evaluate scores the model on a table that has its inputs and its targets. It uses up to the
// given number of threads; 0 is all.
func (m *Model) Evaluate(ctx context.Context, t *data.Table, threads int) (*Evaluation, error) {
	return m.EvaluateRows(ctx, t, nil, threads)
}

// EvaluateRows is Evaluate on those of the given rows that have a target. Nil stands for all rows.
func (m *Model) EvaluateRows(ctx context.Context, t *data.Table, rows []int, threads int) (*Evaluation, error) {
	ex, err := newExamples(m.Encoding, t, m.ClassWeights)
	if err != nil {
		return nil, err
	}
	scored := ex.truth.Rows
	if rows != nil {
		scored = slices.DeleteFunc(slices.Clone(rows), func(row int) bool {
			_, found := slices.BinarySearch(ex.truth.Rows, row)
			return !found
		})
	}
	if len(scored) == 0 {
		return nil, fmt.Errorf("%s has no row with a value of %q to score", t.Source, m.Encoding.Targets[0])
	}
	workers := team.New(threads)
	defer workers.Close()
	e, err := m.all.evaluate(ctx, ex, scored, workers.Run)
	if err != nil {
		return nil, err
	}
	e.Tally = slices.Concat(ex.binding.Tally, ex.truth.Tally)
	return e, nil
}

func (a *averager) evaluate(ctx context.Context, ex *examples, rows []int, inParallel parallel) (*Evaluation, error) {
	out, err := a.run(ctx, ex, rows, inParallel)
	if err != nil {
		return nil, err
	}
	return newEvaluation(ex, rows, out), nil
}

func newEvaluation(ex *examples, rows []int, out *outputs) *Evaluation {
	e := &Evaluation{Predictions: decode(ex.encoding, out.values)}
	e.setTruth(ex, rows)
	total := 0.0
	for i, row := range rows {
		if ex.encoding.Task == data.Regression || ex.truth.Class(row) >= 0 { // the loss knows no other classes
			e.Loss += ex.weight(row) * out.losses[i]
			total += ex.weight(row)
		}
	}
	if total > 0 {
		e.Loss /= total
	}
	return e
}

func (e *Evaluation) setTruth(ex *examples, rows []int) {
	e.Rows, e.Labels = rows, slices.Clip(ex.encoding.Classes)
	if ex.encoding.Task == data.Regression {
		e.TrueNumbers = make([]float64, 0, len(e.Numbers))
		for _, row := range rows {
			for target := range ex.encoding.Targets {
				e.TrueNumbers = append(e.TrueNumbers, ex.truth.Number(row, target))
			}
		}
		return
	}
	e.TrueClasses = make([]int, len(rows))
	for i, row := range rows {
		if e.TrueClasses[i] = ex.truth.Class(row); e.TrueClasses[i] < 0 {
			e.TrueClasses[i] = e.unseenClass(ex.truth.Label(row), len(ex.encoding.Classes))
		}
	}
}

// unseenClass numbers a label that the model lacks. Past a number that can be shown, they share one.
func (e *Evaluation) unseenClass(label string, known int) int {
	const mostUnseen = 20
	unseen := e.Labels[known:]
	if len(unseen) >= mostUnseen && !slices.Contains(unseen, label) {
		label = "(other unseen classes)"
	}
	if i := slices.Index(unseen, label); i >= 0 {
		return known + i
	}
	e.Labels = append(e.Labels, label)
	return len(e.Labels) - 1
}

// Scores returns the number of rows, the loss and every metric of the task.
func (e *Evaluation) Scores() Scores {
	if e.TrueClasses != nil {
		return e.score(Metrics(data.Classification))
	}
	return e.score(Metrics(data.Regression))
}

func (e *Evaluation) score(metrics []*Metric) Scores {
	scores := Scores{"rows": float64(len(e.Rows)), "loss": e.Loss}
	for _, m := range metrics {
		if score := m.of(e); numeric.Finite(score) {
			scores[m.Name] = score
		}
	}
	return scores
}

// Confusion counts the rows of each true class (the outer index) by the class predicted.
func (e *Evaluation) Confusion() [][]int {
	counts := make([][]int, len(e.Labels))
	for class := range counts {
		counts[class] = make([]int, e.known())
	}
	for i, class := range e.TrueClasses {
		counts[class][e.Classes[i]]++
	}
	return counts
}

// known returns the number of the model's classes.
func (e *Evaluation) known() int { return len(e.Probabilities) / len(e.Rows) }

// Target returns the evaluation of one of a regression's targets, with the Loss of all.
func (e *Evaluation) Target(target int) *Evaluation {
	one := &Evaluation{Rows: e.Rows, Loss: e.Loss}
	for i := target; i < len(e.Numbers); i += len(e.Numbers) / len(e.Rows) {
		one.Numbers, one.TrueNumbers = append(one.Numbers, e.Numbers[i]), append(one.TrueNumbers, e.TrueNumbers[i])
	}
	return one
}
