package data

import (
	"cmp"
	"math"
	"slices"

	"example.com/nnctl/data/internal/value"
)

const (
	fewLevels   = 32    // up to this many, even a level with one row has a slot
	fewestRows  = 3     // for a slot among more levels than that
	mostLevels  = 50000 // are remembered of one column
	mostEffects = 16    // targets or classes
)

func (f *fitter) fitCategory(c *Column) *CategoryCode {
	if c.Kind == Boolean {
		return f.fitBoolean(c)
	}
	counts := c.countsIn(f.train)
	levels := slices.DeleteFunc(upTo(len(counts)), func(level int) bool { return counts[level] == 0 })
	slices.SortFunc(levels, func(a, b int) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(c.Levels[a], c.Levels[b])) })
	levels = levels[:min(len(levels), mostLevels)]
	own := min(len(levels), f.categories)
	for len(levels) > fewLevels && own > 0 && counts[levels[own-1]] < fewestRows {
		own--
	}

	code := &CategoryCode{Other: noSlot, Missing: noSlot, Hot: own}
	if own < len(levels) {
		code.Other, code.Hot = own, own+1
	}
	order, next := labelOrder(pick(c.Levels, levels), ""), 0
	for _, rank := range order {
		slot := code.Other
		if rank < own {
			slot, next = next, next+1
		}
		if rank == 0 {
			code.Missing = slot
		}
		code.Levels, code.Slots = append(code.Levels, c.Levels[levels[rank]]), append(code.Slots, slot)
	}
	if own < len(levels) {
		code.Effects = f.effects(c, pick(levels, order))
	}
	f.flagMissing(code, c)
	return code
}

// fitBoolean makes one input, which is 1 for true.
func (f *fitter) fitBoolean(c *Column) *CategoryCode {
	code := &CategoryCode{Levels: []string{"false", "true"}, Slots: []int{noSlot, 0}, Other: noSlot, Missing: noSlot, Hot: 1}
	var trues, all int
	for level, count := range c.countsIn(f.train) {
		if count > 0 {
			code.Spellings = append(code.Spellings, c.Levels[level])
		}
		if truth, _ := value.Bool(c.Levels[level]); truth {
			trues += count
		}
		all += count
	}
	if slices.Sort(code.Spellings); 2*trues > all {
		code.Missing = 0
	}
	f.flagMissing(code, c)
	return code
}

func (f *fitter) flagMissing(code *CategoryCode, c *Column) {
	if code.Flag = slices.ContainsFunc(f.train, c.missing); code.Flag {
		code.Missing, code.Hot = code.Hot, code.Hot+1
	}
}

// effects keeps a column of thousands of labels useful: it says how each of the given levels shifts each target.
func (f *fitter) effects(c *Column, levels []int) (effects [][]float32) {
	rows := slices.DeleteFunc(slices.Clone(f.train), c.missing)
	codes, outcomes := pick(c.Codes, rows), make([]float64, len(rows))
	for _, outcome := range f.outcomes() {
		for i, row := range rows {
			outcomes[i] = outcome(row)
		}
		shifts := pick(shrunkShifts(codes, len(c.Levels), outcomes), levels)
		if slices.ContainsFunc(shifts, func(shift float32) bool { return shift != 0 }) {
			effects = append(effects, shifts)
		}
	}
	return effects
}

// outcomes returns the targets, or whether a row is of each of the commonest classes.
func (f *fitter) outcomes() (outcomes []func(row int) float64) {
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
// levels, shrunk as a random-effects model would. A network trusts these as it finds them in the training rows,
// whose own outcomes went into them. So a level gets 0 unless its mean has several rows and is more signal than noise.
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
		if trust := n * between / (n*between + within); n >= fewestRows && between > 0 && trust >= 0.5 {
			shifts[level] = float32(trust * sums[level] / n / math.Sqrt(between))
		}
	}
	return shifts
}
