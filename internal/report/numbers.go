package report

import (
	"fmt"

	"gonum.org/v1/plot/vg"

	"example.com/nnctl/data"
	"example.com/nnctl/model"
)

const (
	// mostPoints is how many rows a chart shows. More would hide each other, and slow the page.
	mostPoints  = 1500
	mostTargets = 8
)

// numbers shows the predictions of a regression. The surface is one figure, or none.
func (r *report) numbers(surface []figure) section {
	g, targets := r.shown, r.Model.Encoding.Targets
	s := section{Title: "Predictions", Intro: r.source()}
	if len(targets) > 1 {
		s.Figures = []figure{{Title: "Each target", Wide: true, Table: targetTable(g.Evaluation, targets),
			Caption: "Scores elsewhere on this page pool the targets' errors, and average their R²."}}
	}
	if len(targets) > mostTargets {
		targets, s.Intro = targets[:mostTargets], fmt.Sprintf("%s The first %d targets are drawn.", s.Intro, mostTargets)
	}
	chosen := sample(len(g.Rows), min(mostPoints, 3*mostPoints/len(targets)))
	for i, name := range targets {
		e := g.Target(i)
		pair := fitFigures(name, at(e.TrueNumbers, chosen), at(e.Numbers, chosen))
		for _, f := range pair {
			if len(targets) > 1 {
				f.Title += ": " + name
			}
			if len(chosen) < len(g.Rows) {
				f.Caption += " It shows " + g.some(len(chosen)) + "."
			}
			s.Figures = append(s.Figures, f)
		}
	}
	s.Figures = append(s.Figures, surface...)
	return s
}

func targetTable(e *model.Evaluation, targets []string) *table {
	t, metrics := &table{Class: "scores", Header: []string{"target"}}, model.Metrics(data.Regression)[1:]
	for _, m := range metrics {
		t.Header = append(t.Header, m.Title)
	}
	for i, name := range targets {
		row, one := []any{name}, e.Target(i)
		for _, m := range metrics {
			row = append(row, score(m.Name, m.Of(one)))
		}
		t.add(row...)
	}
	return t
}

func fitFigures(target string, actual, predicted []float64) []figure {
	var fits, residuals []point
	for i, y := range actual {
		fits, residuals = append(fits, point{X: y, Y: predicted[i]}), append(residuals, point{X: predicted[i], Y: y - predicted[i]})
	}
	fit := newChart("actual "+target, "predicted "+target)
	fit.scatter(fits)
	low, high := min(fit.X.Min, fit.Y.Min), max(fit.X.Max, fit.Y.Max)
	fit.add("", pen{color: ink, width: 1}, []point{{X: low, Y: low}, {X: high, Y: high}})

	rest := newChart("predicted "+target, "actual − predicted")
	rest.scatter(residuals)
	reach := max(-rest.Y.Min, rest.Y.Max)
	rest.Y.Min, rest.Y.Max = -reach, reach
	rest.add("", pen{color: ink, width: 1}, []point{{X: rest.X.Min}, {X: rest.X.Max}})
	return []figure{
		{Title: "Predicted against actual", Picture: fit.draw(), Caption: "A perfect prediction lies on the line."},
		{Title: "Residuals", Picture: rest.draw(), Caption: "An even band is good. A bend or a funnel shows where the model errs most."},
	}
}

// scatter draws points in layers that show through each other, so that a crowd is darker.
func (c *chart) scatter(points []point) {
	const layers = 12
	p := dotPen(hues[0], vg.Length(max(3.2, 5.5-float64(len(points))/200))).faded(max(0.35, 0.8-float64(len(points))/1000))
	for layer := range layers {
		c.add("", p, points[layer*len(points)/layers:(layer+1)*len(points)/layers])
	}
	pad(&c.X, 0.04)
	pad(&c.Y, 0.04)
}
