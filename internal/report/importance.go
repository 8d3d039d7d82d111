package report

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"

	"example.com/nnctl/data"
	"example.com/nnctl/model"
)

// Each shuffle predicts from every column, so one for each column would take time by their square.
// Past mostRankedColumns, columns are first shuffled in groups, and those of keptGroups go on.
const mostRankedColumns, screenedGroups, keptGroups = 500, 80, 20

// An importance is how much worse a score gets when a column is shuffled.
type importance struct {
	column       string
	harm, spread float64
}

// A shuffler scores a copy of some rows, with columns out of order.
type shuffler struct {
	table  *data.Table
	cost   func() (float64, error)
	random *rand.Rand
}

// importances ranks the model's original columns: all the inputs made of one column move together.
// It returns nil if the rows cannot tell.
func (r *report) importances(ctx context.Context, rows []int, shuffles int) ([]importance, error) {
	t, metric, every := pick(r.Table, rows), r.keenMetric(), sample(len(rows), len(rows))
	s := shuffler{table: t, random: rand.New(rand.NewPCG(2, 2)), cost: func() (float64, error) {
		e, err := r.evaluate(ctx, t, every, func(row int) *model.Model { return r.shown.judge(rows[row]) })
		if err != nil {
			return 0, err
		}
		return metric.Cost(model.Scores{metric.Name: metric.Of(e)}), nil
	}}
	intact, err := s.cost()
	if err != nil || len(rows) < 2 || math.IsNaN(intact) {
		return nil, err
	}
	columns, err := s.inputs(r.Model.Encoding.Schema)
	for err == nil && len(columns) > mostRankedColumns {
		columns, err = s.screen(columns)
	}
	if err != nil {
		return nil, err
	}
	var ranked []importance
	for _, column := range columns {
		costs := make([]float64, shuffles)
		for i := range costs {
			if costs[i], err = s.costWithout(column); err != nil {
				return nil, err
			}
		}
		mean, spread := stat.MeanStdDev(costs, nil)
		ranked = append(ranked, importance{column.Name, mean - intact, spread})
	}
	slices.SortStableFunc(ranked, func(a, b importance) int { return cmp.Compare(b.harm, a.harm) })
	return ranked, nil
}

// inputs returns the table's columns that the model reads, and names them as it does.
func (s shuffler) inputs(schema data.Schema) (columns []*data.Column, err error) {
	var names []string
	for _, c := range s.table.Columns {
		names = append(names, c.Name)
	}
	positions, err := schema.Match(s.table.Source, names)
	if err != nil {
		return nil, err
	}
	for i, field := range schema {
		if field.Use == data.Input {
			column := s.table.Columns[positions[i]]
			column.Name, columns = field.Name, append(columns, column)
		}
	}
	return columns, nil
}

// screen cuts the columns into groups, and returns those of the groups whose shuffling does most harm.
func (s shuffler) screen(columns []*data.Column) (kept []*data.Column, err error) {
	type batch struct {
		columns []*data.Column
		cost    float64
	}
	batches := make([]batch, screenedGroups)
	for i := range batches {
		b := &batches[i]
		b.columns = columns[i*len(columns)/screenedGroups : (i+1)*len(columns)/screenedGroups]
		if b.cost, err = s.costWithout(b.columns...); err != nil {
			return nil, err
		}
	}
	slices.SortStableFunc(batches, func(a, b batch) int { return cmp.Compare(b.cost, a.cost) })
	for _, b := range batches[:keptGroups] {
		kept = append(kept, b.columns...)
	}
	return kept, nil
}

// costWithout shuffles some columns alike, scores the rows, and puts the columns back.
func (s shuffler) costWithout(columns ...*data.Column) (float64, error) {
	order := s.random.Perm(s.table.Len())
	for _, column := range columns {
		original := *column
		*column = *pickRows(column, order)
		defer func() { *column = original }()
	}
	return s.cost()
}
