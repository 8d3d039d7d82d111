package data

import (
	"fmt"
	"slices"
)

// A CategoryCode encodes a label. Its first Hot inputs are 0, but for a 1 in the label's slot; a slot of -1 sets none.
// The label's Effects follow, which are 0 for an unknown or missing label.
type CategoryCode struct {
	// Levels are the labels of the training rows. Those of a boolean column are "false" and "true",
	// and stand for every other spelling.
	Levels []string `json:"levels"`
	// Spellings are how the training rows wrote a boolean column, for a consumer that can only match exact text.
	Spellings []string `json:"spellings,omitempty"`
	// Slots has a slot for each level. Rare levels share Other, which is also that of an unknown label.
	Slots []int `json:"slots"`
	Other int   `json:"other"`
	// Missing is the slot of a missing value: its own if Flag is set, and otherwise the commonest level's.
	Missing int  `json:"missing"`
	Flag    bool `json:"flag,omitempty"`
	Hot     int  `json:"hot"`
	// Effects has rows with a number for each level: how far it shifts one target or class from the average.
	// Only a column with more levels than slots has them.
	Effects [][]float32 `json:"effects,omitempty"`

	levels *matcher
}

// noSlot sets no input, and noLabel is the level of a missing value.
const noSlot, noLabel = -1, -2

func (c *CategoryCode) prepare() (width int, ok bool) {
	c.levels = newMatcher(c.Levels)
	outside := func(slot int) bool { return slot < noSlot || slot >= c.Hot }
	ok = c.Hot >= 0 && c.Hot <= len(c.Levels)+2 && len(c.Slots) == len(c.Levels) &&
		!slices.ContainsFunc(c.Slots, outside) && !outside(c.Other) && !outside(c.Missing) &&
		!slices.ContainsFunc(c.Effects, func(row []float32) bool { return len(row) != len(c.Levels) })
	return c.Hot + len(c.Effects), ok
}

// Level returns the index in Levels that a label matches, or -1.
func (c *CategoryCode) Level(label string) int { return c.levels.find(label) }

func (c *CategoryCode) inputNames(column string) []string {
	names := make([]string, c.Hot)
	name := func(slot int, suffix string) {
		if slot != noSlot {
			names[slot] = column + suffix
		}
	}
	for level, slot := range c.Slots {
		name(slot, "="+c.Levels[level])
	}
	name(c.Other, " other")
	if c.Flag {
		name(c.Missing, " missing")
	}
	for i := range c.Effects {
		names = append(names, fmt.Sprintf("%s effect %d", column, i+1))
	}
	return names
}

// put writes the inputs for a level, which may be notFound or noLabel.
func (c *CategoryCode) put(dst []float32, level int) {
	clear(dst[:c.Hot+len(c.Effects)])
	slot := c.Other
	switch {
	case level == noLabel:
		slot = c.Missing
	case level >= 0:
		slot = c.Slots[level]
		for i, effects := range c.Effects {
			dst[c.Hot+i] = effects[level]
		}
	}
	if slot != noSlot {
		dst[slot] = 1
	}
}
