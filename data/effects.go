package data

import (
	"math"
	"slices"

	"example.com/nnctl/internal/numeric"
)

const (
	mostEffects = 16 // targets or classes
	crossFolds  = 5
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

// HasEffects reports whether any input was fitted to the targets. See [CategoryCode].
func (e *Encoding) HasEffects() bool { return slices.ContainsFunc(e.Features, Feature.hasEffects) }

func (f Feature) hasEffects() bool { return f.Category != nil && len(f.Category.Effects) > 0 }

// Without returns the encoding with its effects fitted again, as if some of the training rows were not there.
// The problem and the training rows are those of [FitInputs]. Both lists ascend.
func (e *Encoding) Without(p *Problem, train, some []int) *Encoding {
	refitted, f, rest := *e, newFitter(p, train), without(train, some)
	refitted.Features = slices.Clone(e.Features)
	for i, feature := range e.Features {
		if !feature.hasEffects() {
			continue
		}
		c, code := p.Table.Columns[p.position(feature.Name)], *feature.Category
		levels, outcomes := code.levels.findAll(c.Levels), f.telling(c)
		code.Effects = slices.Clone(code.Effects)
		for j := range min(len(outcomes), len(code.Effects)) {
			code.Effects[j] = make([]float32, len(code.Levels))
			for label, shift := range effects(c, rest, outcomes[j]) {
				if levels[label] >= 0 && shift != 0 {
					code.Effects[j][levels[label]] = shift
				}
			}
		}
		refitted.Features[i].Category = &code
	}
	return &refitted
}

// CrossFit returns the binding to train with. A label's effect holds its own rows' targets, so a network would
// trust it too much, and score too well on rows that it holds out. Here the rows of each fold get effects
// fitted without that fold. With no folds given, it cuts its own.
func (e *Encoding) CrossFit(p *Problem, train []int, folds []Parts) (*Binding, error) {
	b, err := e.Bind(p.Table)
	if err == nil && folds == nil {
		shuffled := *p
		shuffled.Spec.Split = nil
		folds, err = shuffled.Folds(train, min(crossFolds, len(train)), 0)
	}
	if err != nil {
		return nil, err
	}
	b.folds = make([]uint8, p.Table.Len())
	for i, fold := range folds {
		for _, row := range fold.Validation {
			b.folds[row] = uint8(i + 1)
		}
		features := e.Without(p, train, fold.Validation).Features
		for j := range b.columns {
			c := &b.columns[j]
			same := slices.IndexFunc(features, func(f Feature) bool { return f.Name == c.Name })
			c.byFold = append(c.byFold, features[same].Category)
		}
	}
	return b, nil
}

// outcomes returns the targets, or whether a row is of each of the commonest classes.
func (f *fitter) outcomes() (outcomes []outcome) {
	if f.Classes == nil {
		for _, target := range f.targets[:min(len(f.targets), mostEffects)] {
			outcomes = append(outcomes, target.key)
		}
		return outcomes
	}
	sizes, classes := make([]int, len(f.Classes)), numeric.UpTo(len(f.Classes))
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
