package data

import (
	"math"
	"slices"
)

const (
	mostEffects = 16 // targets or classes
	crossParts  = 10
)

// An outcome is a target's number, or whether a row is of a class.
type outcome = func(row int) float64

// telling returns the outcomes that a column's labels shift.
func (f *fitter) telling(c *Column) []outcome {
	return slices.DeleteFunc(f.outcomes(), func(o outcome) bool {
		return !slices.ContainsFunc(effects(c, f.train, o), func(shift float32) bool { return shift != 0 })
	})
}

// effects keeps a column of thousands of labels useful: it says how each level shifts an outcome in the given rows.
func effects(c *Column, rows []int, of outcome) []float32 {
	rows = slices.DeleteFunc(slices.Clone(rows), c.missing)
	outcomes := make([]float64, len(rows))
	for i, row := range rows {
		outcomes[i] = of(row)
	}
	return shrunkShifts(pick(c.Codes, rows), len(c.Levels), outcomes)
}

// crossEffects stand in for a column's effects in the training rows.
type crossEffects struct {
	parts  []int8                  // of each row of the table; -1 if it is no training row
	shifts [crossParts][][]float32 // for each part, outcome and code: as the other parts have it
}

// CrossFit returns the binding to train with. A label's effect holds its own rows' targets, so a network would
// trust it too much, and score too well on rows that it holds out. Here each training row gets effects
// fitted without it. The problem and the rows are those of [FitInputs]. With no effects, the result is b.
func (b *Binding) CrossFit(p *Problem, train []int) *Binding {
	hasEffects := func(c boundColumn) bool { return c.Category != nil && len(c.Category.Effects) > 0 }
	if !slices.ContainsFunc(b.columns, hasEffects) {
		return b
	}
	crossed, f, parts := *b, newFitter(p, train), slices.Repeat([]int8{-1}, p.Table.Len())
	crossed.columns = slices.Clone(b.columns)
	for _, row := range train {
		parts[row] = int8(mix(uint64(row)) % crossParts)
	}
	for i, bound := range b.columns {
		if !hasEffects(bound) {
			continue
		}
		c, cross := p.Table.Columns[p.position(bound.Name)], &crossEffects{parts: parts}
		outcomes := f.telling(c)
		for part := range int8(crossParts) {
			others := slices.DeleteFunc(slices.Clone(train), func(row int) bool { return parts[row] == part })
			for _, o := range outcomes {
				cross.shifts[part] = append(cross.shifts[part], effects(c, others, o))
			}
		}
		crossed.columns[i].cross = cross
	}
	return &crossed
}

// put overwrites a row's effects, if it is a training row with a label.
func (e *crossEffects) put(dst []float32, row int, code int32) {
	if part := e.parts[row]; part >= 0 && code >= 0 {
		for i, shifts := range e.shifts[part] {
			dst[i] = shifts[code]
		}
	}
}

// outcomes returns the targets, or whether a row is of each of the commonest classes.
func (f *fitter) outcomes() (outcomes []outcome) {
	if f.Classes == nil {
		for _, target := range f.targets[:min(len(f.targets), mostEffects)] {
			outcomes = append(outcomes, target.key)
		}
		return outcomes
	}
	sizes, classes := make([]int, len(f.Classes)), upTo(len(f.Classes))
	for _, row := range f.train {
		sizes[max(f.Class(row), 0)]++
	}
	slices.SortStableFunc(classes, func(a, b int) int { return sizes[b] - sizes[a] })
	if len(classes) == 2 {
		classes = []int{1}
	}
	for _, class := range classes[:min(len(classes), mostEffects)] {
		outcomes = append(outcomes, func(row int) float64 { return indicator(f.Class(row) == class) })
	}
	return outcomes
}

// shrunkShifts returns how far each level's mean outcome lies from the mean of all, in standard deviations between
// levels, shrunk as a random-effects model would.
func shrunkShifts(codes []int32, levels int, outcomes []float64) []float32 {
	all := summarize(outcomes, nil)
	counts, sums := make([]float64, levels), make([]float64, levels)
	for i, code := range codes {
		counts[code]++
		sums[code] += outcomes[i] - all.Mean
	}
	var present, explained, squaredCounts float64
	for level, n := range counts {
		if n > 0 {
			present, explained, squaredCounts = present+1, explained+sums[level]*sums[level]/n, squaredCounts+n*n
		}
	}
	rows := float64(len(codes))
	within := max(rows*all.Deviation*all.Deviation-explained, 0) / (rows - present)
	between := (explained - (present-1)*within) / (rows - squaredCounts/rows)
	shifts := make([]float32, levels)
	for level, n := range counts {
		if trust := n * between / (n*between + within); n > 0 && between > 0 {
			shifts[level] = float32(trust * sums[level] / n / math.Sqrt(between))
		}
	}
	return shifts
}
