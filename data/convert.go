package data

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"example.com/nnctl/data/internal/value"
)

// as returns c with the storage that the field's kind has: numbers, or codes and levels.
func (t *Table) as(field Field, c *Column) (*Column, error) {
	switch {
	case c.Fault != nil:
		return nil, c.Fault
	case !field.Kind.holdsNumbers():
		return c.asLabels(), nil
	case c.Numbers != nil:
		return c, nil
	}
	numbers := make([]float64, len(c.Codes))
	for row := range numbers {
		var err error
		if numbers[row], err = field.parse(c.Text(row)); err != nil {
			return nil, t.cellError(c, row, err)
		}
	}
	return &Column{Name: c.Name, Kind: field.Kind, Numbers: numbers, Notation: field.Notation}, nil
}

func (k Kind) holdsNumbers() bool { return k == Numeric || k == Date }

// parse reads text as the field's number or date.
func (f *Field) parse(text string) (float64, error) {
	if value.IsMissing(text) {
		return math.NaN(), nil
	}
	read, notation, what := value.Number, f.Decimal, "a number"
	if f.Kind == Date {
		read, notation, what = value.Date, f.DateOrder, "a date"
	}
	x, ok := read(text, notation)
	if !ok {
		return 0, fmt.Errorf("%q is not %s", text, what)
	}
	return x, nil
}

// asLabels returns c as codes and levels.
func (c *Column) asLabels() *Column {
	if c.Numbers == nil {
		return c
	}
	labels := &Column{Name: c.Name, Kind: Categorical, Codes: make([]int32, len(c.Numbers))}
	codes := map[float64]int32{}
	for row, x := range c.Numbers {
		labels.Codes[row] = -1
		if !math.IsNaN(x) {
			labels.Codes[row] = intern(labels, codes, x, func() string { return c.Text(row) })
		}
	}
	return labels
}

// intern returns the code of the level with the given key, and adds the level to c if it is new.
func intern[K comparable](c *Column, codes map[K]int32, key K, spelling func() string) int32 {
	code, known := codes[key]
	if !known {
		code = int32(len(c.Levels))
		codes[key], c.Levels = code, append(c.Levels, spelling())
	}
	return code
}

// followedBy returns a new column with the rows of c and then those of more, which has the same storage.
func (c *Column) followedBy(more *Column) *Column {
	both := *c
	if c.Numbers != nil {
		both.Numbers, both.Codes = slices.Concat(c.Numbers, more.Numbers), nil
		return &both
	}
	recode := newMatcher(c.Levels).findAll(more.Levels)
	both.Levels = slices.Clone(c.Levels)
	for level, code := range recode {
		if code < 0 {
			recode[level], both.Levels = len(both.Levels), append(both.Levels, more.Levels[level])
		}
	}
	both.Codes = slices.Concat(c.Codes, more.Codes)
	for row, code := range more.Codes {
		if code >= 0 {
			both.Codes[len(c.Codes)+row] = int32(recode[code])
		}
	}
	return &both
}

var errInfinite = errors.New("the value is infinite; correct it or leave the cell empty")

// checkFinite refuses an infinity, which only a table made in memory can hold.
func (t *Table) checkFinite(c *Column) error {
	if row := slices.IndexFunc(c.Numbers, func(x float64) bool { return math.Abs(x) > math.MaxFloat64 }); row >= 0 {
		return t.cellError(c, row, errInfinite)
	}
	return nil
}
