package report

import (
	"context"
	"slices"

	"example.com/nnctl/data"
	"example.com/nnctl/model"
)

// evaluate scores each row by its judge.
func (r *report) evaluate(ctx context.Context, t *data.Table, rows []int, judge func(row int) *model.Model) (*model.Evaluation, error) {
	var judges []*model.Model
	shares := map[*model.Model][]int{}
	for _, row := range rows {
		m := judge(row)
		if shares[m] == nil {
			judges = append(judges, m)
		}
		shares[m] = append(shares[m], row)
	}
	var all *model.Evaluation
	for _, m := range judges {
		e, err := m.EvaluateRows(ctx, t, shares[m], r.Threads)
		if err != nil {
			return nil, err
		}
		all = join(all, e)
	}
	return all, nil
}

// join adds e's rows to those of all, which may be nil. It leaves the loss, which no picture shows.
func join(all, e *model.Evaluation) *model.Evaluation {
	if all == nil {
		return e
	}
	renumbered := make([]int, len(e.Labels)) // each numbers the classes unknown to the model in its own way
	for class, label := range e.Labels {
		renumbered[class] = slices.Index(all.Labels, label)
		if renumbered[class] < 0 {
			renumbered[class], all.Labels = len(all.Labels), append(all.Labels, label)
		}
	}
	for _, class := range e.TrueClasses {
		all.TrueClasses = append(all.TrueClasses, renumbered[class])
	}
	all.Rows, all.Classes = append(all.Rows, e.Rows...), append(all.Classes, e.Classes...)
	all.Probabilities = append(all.Probabilities, e.Probabilities...)
	all.Numbers, all.TrueNumbers = append(all.Numbers, e.Numbers...), append(all.TrueNumbers, e.TrueNumbers...)
	return all
}
