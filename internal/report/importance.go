package report

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"

	"example.com/nnctl/data"
	"example.com/nnctl/internal/plain"
	"example.com/nnctl/model"
)

const (
	// importanceWork is about how many multiplications all the shuffles may cost. A wide table or a large
	// network gets fewer rows and shuffles, down to the least that still ranks the columns.
	importanceWork              = 1e11
	leastShuffled, mostShuffled = 200, 5000
	mostShuffles                = 5
	mostBars                    = 15
)

// An importance is how much worse a score gets when a column is shuffled.
type importance struct {
	column       string
	harm, spread float64
}

func (r *report) columns(ctx context.Context) (section, error) {
	s := section{Title: "Columns"}
	rows, shuffles := r.importanceEffort()
	ranked, err := r.importances(ctx, at(r.shown.rows, sample(len(r.shown.rows), rows)), shuffles)
	if err != nil {
		return s, err
	}
	metric, change := r.keenMetric(), "rise in "
	if metric.HigherIsBetter {
		change = "fall in "
	}
	f := figure{Title: "Which columns matter", Wide: true, Caption: fmt.Sprintf(
		"How much worse the %s gets when one column is shuffled among %s. ", metric.Title, r.shown.some(rows))}
	if shuffles > 1 {
		f.Caption += fmt.Sprintf("It is the mean of %d shuffles, ± their standard deviation. ", shuffles)
	}
	f.Caption += "Columns that say the same thing can hide each other, and none of this shows a cause."
	if ranked == nil {
		f.Caption = "There are too few rows, or their targets are too alike, to tell."
	} else {
		f.Table = importanceTable(ranked, change+metric.Title)
	}
	if s.Figures = []figure{f}; len(ranked) > mostBars {
		rest := *f.Table
		f.Table.Rows, rest.Rows = rest.Rows[:mostBars], rest.Rows[mostBars:]
		s.Figures = append(s.Figures, figure{Title: count(len(rest.Rows), "more column"), Wide: true, Folded: true, Table: &rest})
	}
	return s, nil
}

func (r *report) importanceEffort() (rows, shuffles int) {
	m, columns := r.Model, len(r.Model.Encoding.Features)
	members := len(r.shown.judge(r.shown.rows[0]).Members)
	const encodingWork = 400 // what one cell costs beside the network, in multiplications
	perRow := m.Parameters()/len(m.Members)*members + encodingWork*columns
	affordable := int(importanceWork / float64(columns) / float64(perRow))
	rows = min(len(r.shown.rows), mostShuffled, max(affordable/2, leastShuffled))
	return rows, min(max(affordable/rows, 1), mostShuffles)
}

// importances ranks the model's original columns: all the inputs made of one column move together.
// It returns nil if the rows cannot tell.
func (r *report) importances(ctx context.Context, rows []int, shuffles int) ([]importance, error) {
	t, metric := pick(r.Table, rows), r.keenMetric()
	every := sample(len(rows), len(rows))
	cost := func() (float64, error) {
		e, err := r.evaluate(ctx, t, every, func(row int) *model.Model { return r.shown.judge(rows[row]) })
		if err != nil {
			return 0, err
		}
		return metric.Cost(model.Scores{metric.Name: metric.Of(e)}), nil
	}
	intact, err := cost()
	if err != nil || len(rows) < 2 || math.IsNaN(intact) {
		return nil, err
	}
	var ranked []importance
	random := rand.New(rand.NewPCG(2, 2))
	for _, field := range r.Model.Encoding.Schema.With(data.Input) {
		column, err := t.Find(field.Name)
		if err != nil {
			return nil, err
		}
		original, harms := *column, make([]float64, shuffles)
		for i := range harms {
			*column = *pickRows(&original, random.Perm(len(rows)))
			if harms[i], err = cost(); err != nil {
				return nil, err
			}
		}
		*column = original
		mean, spread := stat.MeanStdDev(harms, nil)
		ranked = append(ranked, importance{field.Name, mean - intact, spread})
	}
	slices.SortStableFunc(ranked, func(a, b importance) int { return cmp.Compare(b.harm, a.harm) })
	return ranked, nil
}

func importanceTable(ranked []importance, title string) *table {
	t, most := &table{Class: "bars", Header: []string{"column", "", title}}, ranked[0].harm
	write := plain.Number
	if most >= 1e-4 && most < 1e12 { // as many decimals in every row, so that they line up
		write = func(x float64) string {
			decimals := max(2-int(math.Floor(math.Log10(most))), 0)
			return fmt.Sprintf("%.*f", decimals, math.Round(x*math.Pow10(decimals))/math.Pow10(decimals)+0)
		}
	}
	for _, i := range ranked {
		text := write(i.harm)
		if !math.IsNaN(i.spread) {
			text += " ± " + write(i.spread)
		}
		t.add(i.column, cell{Class: "bar", Bar: percent(i.harm, most)}, text)
	}
	return t
}
