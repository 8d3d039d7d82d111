package report

import (
	"context"
	"fmt"
	"math"

	"example.com/nnctl/internal/plain"
)

const (
	// importanceWork is about how many multiplications all the shuffles may cost. A wide table or a large
	// network gets fewer rows and shuffles, down to the least that still ranks the columns.
	importanceWork              = 1e11
	leastShuffled, mostShuffled = 200, 5000
	mostShuffles                = 5
	mostBars                    = 15
)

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
	if all := len(r.Model.Encoding.Features); len(ranked) < all {
		f.Caption += fmt.Sprintf("Of the %s, these %d are left after shuffling them in groups, and dropping the groups that mattered least. ",
			count(all, "column"), len(ranked))
	}
	f.Caption += "Columns that say the same thing can hide each other, and none of this shows a cause."
	if ranked == nil {
		f.Caption = "There are too few rows, or their targets are too alike, to tell."
	} else {
		f.Table = importanceTable(ranked, change+metric.Title)
	}
	s.Figures = []figure{f}
	if len(ranked) > mostBars {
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
	affordable := int(importanceWork / float64(min(columns, mostRankedColumns)) / float64(perRow))
	rows = min(len(r.shown.rows), mostShuffled, max(affordable/2, leastShuffled))
	return rows, min(max(affordable/rows, 1), mostShuffles)
}

func importanceTable(ranked []importance, title string) *table {
	t, most := &table{Class: "bars", Header: []string{"column", "", title}}, ranked[0].harm
	write := plain.Number
	if most >= 1e-4 && most < 1e12 { // as many decimals in every row, so that they line up
		write = func(x float64) string {
			decimals := max(2-int(math.Floor(math.Log10(most))), 0)
			return fmt.Sprintf("%.*f", decimals, math.Round(x*math.Pow10(decimals))/math.Pow10(decimals)+0) // adding 0 turns -0 into 0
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
