package report

import (
	"fmt"
	"slices"

	"gonum.org/v1/plot"

	"example.com/nnctl/internal/wording"
	"example.com/nnctl/model"
)

// mostCurves is how many of an ensemble's members are drawn.
const mostCurves = 10

func (r *report) training() section {
	m := r.Model
	s, members := section{Title: "Training", Intro: wording.Ending(m)}, m.Members[:min(len(m.Members), mostCurves)]
	if len(m.Members) > len(members) {
		s.Intro += fmt.Sprintf(" The first %d networks are drawn.", len(members))
	}
	c := newChart("epoch", "loss")
	addCurves(c, "training rows", 0, members, func(h model.History) []float64 { return h.TrainLoss })
	addValidation(c, members, "loss")
	if useLog(&c.Y) {
		c.YTitle = "loss, on a log scale"
	}
	pad(&c.Y, 0.05)
	markBest(c, members, "loss")
	s.Figures = []figure{{Title: "Learning curves", Picture: c.draw(),
		Caption: "The training loss is the mean over an epoch, while the weights change. " +
			"A validation loss that rises as it falls means that the network is learning its rows by heart."}}

	metric := r.metric(model.Headline(m.Encoding.Task))
	if rule := m.Spec.Training.EarlyStopping; rule != nil && rule.Metric != "loss" && members[0].History.Validation[rule.Metric] != nil {
		metric = r.metric(rule.Metric)
	}
	if members[0].History.Validation[metric.Name] == nil {
		s.Figures[0].Wide = true
		s.Figures[0].Caption = "The mean over each epoch, while the weights change. There were no validation rows."
		return s
	}
	c = newChart("epoch", metric.Title)
	addValidation(c, members, metric.Name)
	scoreAxis(&c.Y, metric.Name)
	markBest(c, members, metric.Name)
	f := figure{Title: "Validation " + metric.Title, Picture: c.draw(), Caption: "Measured on the validation rows after each epoch."}
	if len(m.Members) > 1 {
		f.Caption = "A pale line for each network, measured after each epoch on the fold that it held out, and a strong one for their mean."
	}
	s.Figures = append(s.Figures, f)
	return s
}

func addValidation(c *chart, members []*model.Member, metric string) {
	if members[0].History.Validation != nil {
		addCurves(c, "validation rows", 1, members, func(h model.History) []float64 { return h.Validation[metric] })
	}
}

func addCurves(c *chart, label string, hue int, members []*model.Member, values func(model.History) []float64) {
	const stretches = 150
	var mean []point // for as long as every member trained
	for m, member := range members {
		var line []point
		for i, y := range values(member.History) {
			line = append(line, point{X: float64(i + 1), Y: y})
		}
		if m == 0 {
			mean = slices.Clone(line)
		}
		mean = mean[:min(len(mean), len(line))]
		for i := range mean {
			mean[i].Y += (line[i].Y - mean[i].Y) / float64(m+1)
		}
		if len(members) > 1 {
			c.add("", pen{color: hues[hue], width: 0.8}.faded(0.3), thin(line, stretches))
		}
	}
	p := pen{color: hues[hue], width: 1.6}
	if len(mean) == 1 {
		p = markPen(hue)
	}
	c.add(label, p, thin(mean, stretches))
	c.X.Min, c.X.Tick.Marker = 0, plot.TickerFunc(wholeTicks)
}

// markBest marks the epochs whose weights were kept.
func markBest(c *chart, members []*model.Member, metric string) {
	var best []point
	for _, member := range members {
		if h := member.History; h.BestEpoch > 0 && h.Validation[metric] != nil {
			best = append(best, point{X: float64(h.BestEpoch), Y: h.Validation[metric][h.BestEpoch-1]})
		}
	}
	if best == nil {
		return
	}
	label := "best epochs"
	if len(members) == 1 {
		label = "best epoch, " + grouped(int(best[0].X))
		c.add("", guide, []point{{X: best[0].X, Y: c.Y.Min}, {X: best[0].X, Y: c.Y.Max}})
	}
	c.add("", dotPen(white, 8), best)
	c.add(label, dotPen(ink, 5.5), best)
}
