package data

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
)

const (
	spareWidth  = 2048 // the inputs that a table's categories may add, before each column gets fewer
	fewestInBin = 20   // rows, unless even bins would have fewer
)

// A fitter fits the codes of columns on the training rows.
type fitter struct {
	*Problem
	train            []int
	categories       int
	numbers, weights []float64 // the present values of the column at hand
}

// FitInputs fits the encoding of the inputs, on the given rows alone. FitTargets completes it.
func FitInputs(p *Problem, train []int) (*Encoding, error) {
	if len(train) == 0 {
		return nil, errors.New("there are no training rows")
	}
	f := newFitter(p, train)
	e := &Encoding{Schema: p.Schema, Task: p.Spec.Task, Targets: p.Spec.Target, Classes: p.Classes}
	for i, c := range p.Table.Columns {
		if p.Schema[i].Use != Input {
			continue
		}
		feature := Feature{Name: c.Name}
		switch {
		case !p.exact && !c.varies(train):
		case p.Schema[i].Kind.holdsNumbers():
			if feature.Number = f.fitNumber(c); !feature.Number.valid() || !feature.Number.accepts(feature.Number.Fill) {
				return nil, f.tooLarge(c)
			}
		default:
			feature.Category = f.fitCategory(c)
		}
		e.Features = append(e.Features, feature)
	}
	if err := e.prepareInputs(); err != nil {
		return nil, fmt.Errorf("%s: %w", p.Table.name(), err)
	}
	return e, nil
}

func newFitter(p *Problem, train []int) *fitter {
	labelled := len(slices.DeleteFunc(p.Schema.With(Input), func(f Field) bool { return f.Kind != Categorical }))
	return &fitter{
		Problem:    p,
		train:      train,
		categories: cmp.Or(p.Spec.MaxCategories, min(max(spareWidth/max(labelled, 1), 8), 128)),
	}
}

// gather collects the values that a column has in the training rows, and describes them.
func (f *fitter) gather(c *Column) Summary {
	f.numbers, f.weights = slices.Grow(f.numbers[:0], len(f.train)), f.weights[:0]
	for _, row := range f.train {
		if x := c.Numbers[row]; !math.IsNaN(x) {
			if f.numbers = append(f.numbers, x); f.Weights != nil {
				f.weights = append(f.weights, f.Weights[row])
			}
		}
	}
	return summarize(f.numbers, f.weights)
}

// tooLarge names the training cell of a column that is furthest from 0.
func (f *fitter) tooLarge(c *Column) error {
	row := slices.MaxFunc(f.train, func(a, b int) int { return cmp.Compare(math.Abs(c.Numbers[a]), math.Abs(c.Numbers[b])) })
	return f.Table.cellError(c, row, refusal(c.Numbers[row]))
}

func (f *fitter) fitNumber(c *Column) *NumberCode {
	s := f.gather(c)
	code := &NumberCode{Scale: spanning(0, 1), Fill: s.Mean, Clip: f.Spec.Clip, Flag: !f.exact && s.Count < len(f.train)}
	if s.Count == 0 {
		return code
	}
	var sorted []float64
	if f.Spec.Scale == Robust || f.Spec.Bins > 1 {
		sorted = sortedSample(f.numbers)
	}
	switch {
	case f.Spec.Scale == Robust:
		code.Fill = quantile(sorted, 0.5)
		code.Scale = spanning(code.Fill, cmp.Or(quantile(sorted, 0.75)-quantile(sorted, 0.25), (s.Max-s.Min)/2))
	case f.Spec.Scale == MinMax:
		code.Scale = spanning(s.Min, s.Max-s.Min)
	case f.Spec.Scale == Standard || c.Kind == Date: // nobody means a billion seconds as an input
		code.Scale = spanning(s.Mean, s.Deviation)
	}
	if c.Kind == Date {
		code.Periods = seasons(f.numbers, s.Max-s.Min)
	}
	if f.Spec.Bins > 1 {
		code.Edges = binEdges(sorted, f.Spec.Bins)
	}
	return code
}

// spanning returns the scale that takes center to 0, and a distance of spread to 1. No spread counts as 1.
func spanning(center, spread float64) Scale {
	if spread < 1e-300 {
		spread = 1
	}
	return Scale{Center: center, Factor: 1 / spread}
}

// binEdges cuts sorted numbers into about that many bins of equal count. A common value, such as the 0 in a column
// of mostly 0, counts for one bin at most, which leaves the other bins to the other values.
// It returns nil for a single bin, which would only repeat the number.
func binEdges(sorted []float64, bins int) []float64 {
	values, counts := sorted[:1:1], []float64{0}
	for _, x := range sorted {
		if x != values[len(values)-1] {
			values, counts = append(values, x), append(counts, 0)
		}
		counts[len(counts)-1]++
	}
	size := float64(len(sorted)) / float64(bins)
	least := min(size, fewestInBin)
	for range 8 { // each round comes nearer to the size that makes so many bins
		total := 0.0
		for _, count := range counts {
			total += min(count, size)
		}
		size = max(total/float64(bins), least)
	}
	edges, filled := []float64{values[0]}, 0.0
	for i := 1; i < len(values); i++ {
		filled += (min(counts[i-1], size) + min(counts[i], size)) / 2
		if i == len(values)-1 || filled >= 0.999*size && len(edges) < bins {
			edges, filled = append(edges, values[i]), max(filled-size, 0)
		}
	}
	if len(edges) < 3 {
		return nil
	}
	return edges
}

// Lengths of time, in seconds.
const (
	day  = 24 * 60 * 60
	week = 7 * day
	year = 365.2425 * day
)

// seasons returns the periods that the dates cover and vary in. Three waves tell apart all seven days of a week.
func seasons(dates []float64, span float64) (periods []float64) {
	for _, cycle := range []struct{ length, step, waves float64 }{{year, 2 * day, 2}, {week, day, 3}, {day, 1, 3}} {
		start := phase(dates[0], cycle.length)
		varies := slices.ContainsFunc(dates, func(x float64) bool {
			shift := math.Abs(phase(x, cycle.length) - start)
			return min(shift, 1-shift)*cycle.length > 0.9*cycle.step
		})
		for wave := 1.0; varies && span >= 0.9*cycle.length && wave <= cycle.waves; wave++ {
			periods = append(periods, cycle.length/wave)
		}
	}
	return periods
}
