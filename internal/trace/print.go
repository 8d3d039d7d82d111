package trace

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"example.com/nnctl/internal/plain"
)

// A page is a medium that a trace is written in.
type page interface {
	heading(level int, title string)
	// say writes a paragraph, of sentences that may hold formulas between backquotes.
	say(sentences ...string)
	// table takes an l or an r for each column, and the header as its first row. Names in a column
	// that is aligned by m are formulas.
	table(align string, rows [][]string)
	formulas(lines []string)
	equations(groups []group)
	// chain writes a weight's gradient as the product of its factors.
	chain(w Weight)
}

func (t *Trace) write(p page) {
	p.heading(1, fmt.Sprintf("Backpropagation in a %s network, with %s", t.Network, plain.Count(t.Parameters, "parameter")))
	if t.Notes != nil {
		p.say(t.Notes...)
	}
	for _, s := range t.Steps {
		p.heading(2, fmt.Sprintf("Step %d, on row %d", s.Step, s.Row))
		if s.Detail != nil {
			t.writeDetail(p, s)
		} else {
			writeSummary(p, s)
		}
	}
	if len(t.Progress) > 1 {
		p.heading(2, "The error, step by step")
		rows := [][]string{{"step", "row", "before", "after"}}
		for _, o := range t.Progress {
			rows = append(rows, []string{strconv.Itoa(o.Step), strconv.Itoa(o.Row), fixed(o.Error), fixed(o.ErrorAfter)})
		}
		p.table("rrrr", rows)
	}
}

func (t *Trace) writeDetail(p page, s Step) {
	writeGivens(p, slices.Concat(s.Inputs, s.Targets))

	last := len(s.Forward) - 1
	p.heading(3, "Forward")
	p.equations(groups(s.Forward[:last]))
	p.heading(3, "Error")
	p.equations(groups(s.Forward[last:]))
	p.heading(3, "Backward")
	if slices.ContainsFunc(s.Weights, func(w Weight) bool { return w.Factors != nil }) {
		p.say("A neuron's `δ` is `∂E/∂z`, the slope of the error along its sum.")
	}
	p.equations(groups(s.Backward))
	writeChains(p, s.Weights)
	t.writeUpdate(p, s.Weights)

	p.heading(3, "After the step")
	p.equations([]group{{"output", s.OutputsAfter}})
	p.say(s.movement())
}

func writeGivens(p page, givens []Given) {
	rows, align := [][]string{{"name", "value", "column", "cell", "scaling"}}, "mrll"
	for _, g := range givens {
		rows = append(rows, []string{g.Name, short(g.Value), g.Column, cmp.Or(g.Cell, "(empty)"), g.Scaling})
		if g.Scaling != "" {
			align = "mrlll"
		}
	}
	for i := range rows {
		rows[i] = rows[i][:len(align)]
	}
	p.table(align, rows)
}

func groups(stages []Stage) (groups []group) {
	for _, s := range stages {
		label := s.Type
		if s.Path == "loss" && !strings.Contains(label, " ") {
			label = "loss"
		}
		if s.Takes == nil {
			groups = append(groups, group{label, s.Equations})
		} else {
			groups = append(groups, group{label + " takes", s.Takes}, group{label + " gives", s.Equations})
		}
	}
	return groups
}

// writeChains goes from the last layer to the first, as backpropagation does.
func writeChains(p page, weights []Weight) {
	chained := slices.DeleteFunc(slices.Clone(weights), func(w Weight) bool { return w.Factors == nil })
	slices.SortStableFunc(chained, func(a, b Weight) int { return b.layer - a.layer })
	if len(chained) > 0 {
		p.heading(3, "The chain rule for each weight")
	}
	for _, w := range chained {
		p.chain(w)
	}
}

func (t *Trace) writeUpdate(p page, weights []Weight) {
	p.heading(3, "Update by "+t.Optimizer)
	if t.Rule != nil {
		p.formulas(t.Rule)
	}
	rows := [][]string{{"weight", "where", "old", "gradient", "estimate", "change", "new"}}
	var checks []Check
	var names []string
	for _, w := range weights {
		rows = append(rows, []string{
			w.Name, cmp.Or(w.Joins, w.Place), fixed(w.Old), fixed(w.Gradient), w.estimate(), fixed(w.Change), fixed(w.New),
		})
		checks, names = append(checks, w.Check), append(names, w.Name)
	}
	p.table("mlrrrrr", rows)
	writeVerdicts(p, names, checks)
}

func writeVerdicts(p page, names []string, checks []Check) {
	sentences := []string{"The estimate is the finite difference `(E(w + h) − E(w − h)) / (2·h)`, as `h` goes to 0."}
	by, widest := map[Verdict][]string{}, 0.0
	for i, c := range checks {
		by[c.Verdict] = append(by[c.Verdict], names[i])
		if c.Verdict == Agrees {
			widest = max(widest, math.Abs(float64(c.Gradient-c.Estimate)))
		}
	}
	if names := by[Differs]; names != nil {
		sentences = append(sentences, "It DIFFERS from the gradient of "+strings.Join(names, ", ")+": a layer's Backward, or the loss's gradient, may be wrong.")
	}
	if names := by[Corner]; names != nil {
		sentences = append(sentences, "The error has a corner at or near "+strings.Join(names, ", ")+", as where a ReLU's input is 0.",
			"There the estimate averages the slopes of the two sides, and the gradient takes one.")
	}
	if which := "every"; by[Agrees] != nil {
		if len(by) > 1 {
			which = "every other"
		}
		bound := math.Pow(10, math.Ceil(math.Log10(max(widest, 1e-5))))
		sentences = append(sentences, fmt.Sprintf("It agrees with %s gradient, to within %s.", which, strconv.FormatFloat(bound, 'f', -1, 32)))
	}
	p.say(sentences...)
}

func (o Outcome) movement() string {
	switch {
	case o.ErrorAfter < o.Error:
		return fmt.Sprintf("The error fell from %s to %s.", short(o.Error), short(o.ErrorAfter))
	case o.ErrorAfter > o.Error:
		return fmt.Sprintf("The error rose from %s to %s.", short(o.Error), short(o.ErrorAfter))
	}
	return fmt.Sprintf("The error stayed at %s.", short(o.Error))
}

func writeSummary(p page, s Step) {
	p.say("The network is too large to show each number, so this is a summary. A size is a root mean square.")
	rows := [][]string{{"layer", "type", "outputs", "zeros", "min", "max", "size", "gradient size"}}
	for _, l := range s.Summary.Layers {
		gradient := "-"
		if l.GradientSize != nil {
			gradient = fixed(*l.GradientSize)
		}
		rows = append(rows, []string{l.Path, l.Type, strconv.Itoa(l.Outputs), strconv.Itoa(l.Zeros), fixed(l.Min), fixed(l.Max), fixed(l.Size), gradient})
	}
	p.table("llrrrrrr", rows)

	rows = [][]string{{"weights", "count", "size", "gradient size", "change size", "largest gradient", "estimate"}}
	var checks []Check
	var names []string
	for _, w := range s.Summary.Parameters {
		rows = append(rows, []string{
			w.Name, strconv.Itoa(w.Count), fixed(w.Size), fixed(w.GradientSize), fixed(w.ChangeSize), fixed(w.Steepest.Gradient), w.Steepest.estimate(),
		})
		checks, names = append(checks, w.Steepest), append(names, w.Name)
	}
	p.table("lrrrrrr", rows)
	writeVerdicts(p, names, checks)
	p.say(s.movement())
}
