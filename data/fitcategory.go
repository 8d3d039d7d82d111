package data

import (
	"cmp"
	"slices"

	"example.com/nnctl/data/internal/value"
	"example.com/nnctl/internal/numeric"
)

const (
	fewLevels  = 32    // up to this many, even a level with one row has a slot
	fewestRows = 3     // for a slot among more levels than that
	mostLevels = 50000 // are remembered of one column
)

func (f *fitter) fitCategory(c *Column) *CategoryCode {
	if c.Kind == Boolean {
		return f.fitBoolean(c)
	}
	counts := c.countsIn(f.train)
	levels := slices.DeleteFunc(numeric.UpTo(len(counts)), func(level int) bool { return counts[level] == 0 })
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
		for _, outcome := range f.telling(c) {
			code.Effects = append(code.Effects, pick(effects(c, f.train, outcome), pick(levels, order)))
		}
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
