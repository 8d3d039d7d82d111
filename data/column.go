package data

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"example.com/nnctl/data/internal/value"
	"example.com/nnctl/internal/numeric"
	"example.com/nnctl/internal/suggest"
)

// NewTable makes a table of columns that have equal lengths and different names.
func NewTable(columns ...*Column) (*Table, error) {
	t := &Table{Columns: columns}
	taken := map[string]bool{}
	for _, c := range columns {
		if c.Len() != t.Len() {
			return nil, fmt.Errorf("column %q has %d rows, and %q has %d", c.Name, c.Len(), columns[0].Name, t.Len())
		}
		if taken[value.Clean(c.Name)] {
			return nil, fmt.Errorf("two columns are named %q", c.Name)
		}
		taken[value.Clean(c.Name)] = true
	}
	return t, nil
}

// NumericColumn makes a column that shares the given numbers. NaN is a missing value.
func NumericColumn(name string, numbers []float64) *Column {
	return &Column{Name: name, Kind: Numeric, Numbers: numbers}
}

// DateColumn makes a column of dates. The zero time is a missing value.
func DateColumn(name string, dates []time.Time) *Column {
	c := &Column{Name: name, Kind: Date, Numbers: make([]float64, len(dates))}
	for i, date := range dates {
		c.Numbers[i] = unixSeconds(date)
	}
	return c
}

func unixSeconds(date time.Time) float64 {
	if date.IsZero() {
		return math.NaN()
	}
	return float64(date.Unix()) + float64(date.Nanosecond())/1e9
}

// CategoricalColumn makes a column of labels. What is missing in a file, such as "" and "NA", is missing here.
func CategoricalColumn(name string, labels []string) *Column {
	c := &Column{Name: name, Kind: Categorical, Codes: make([]int32, len(labels))}
	codes := map[string]int32{}
	for i, label := range labels {
		c.Codes[i] = -1
		if !value.IsMissing(label) {
			c.Codes[i] = intern(c, codes, value.Label(label), func() string { return value.Clean(label) })
		}
	}
	return c
}

// Find returns the column with the given name, or at the given position from 1.
// Surrounding spaces and Unicode form never matter, nor does letter case where only one name fits.
func (t *Table) Find(column string) (*Column, error) {
	names := t.names()
	if i, _ := newMatcher(names).findName(column); i >= 0 {
		return t.Columns[i], nil
	}
	position, err := strconv.Atoi(value.Trim(column))
	switch {
	case err != nil:
		return nil, fmt.Errorf("%s has no column %q: %s", t.name(), column, suggest.Among(column, names))
	case position < 1 || position > len(names):
		return nil, fmt.Errorf("%s has no column %d: its columns are numbered 1 to %d", t.name(), position, len(names))
	}
	return t.Columns[position-1], nil
}

// Where names a row for a message, by its line in the file if it has one.
func (t *Table) Where(row int) string { return fmt.Sprintf("%s, row %d", t.name(), t.line(row)) }

func (t *Table) line(row int) int {
	if row < len(t.Lines) {
		return int(t.Lines[row])
	}
	return row + 1
}

func (t *Table) name() string { return cmp.Or(t.Source, "the table") }

func (t *Table) names() []string {
	names := make([]string, len(t.Columns))
	for i, c := range t.Columns {
		names[i] = c.Name
	}
	return names
}

// cellError says what is wrong with one cell.
func (t *Table) cellError(c *Column, row int, err error) error {
	return fmt.Errorf("%s, column %q: %w", t.Where(row), c.Name, err)
}

// Missing counts the rows that have no value.
func (c *Column) Missing() int {
	n := 0
	for row := range c.Len() {
		if c.missing(row) {
			n++
		}
	}
	return n
}

func (c *Column) missing(row int) bool {
	if c.Numbers != nil {
		return math.IsNaN(c.Numbers[row])
	}
	return c.Codes[row] < 0
}

// key returns a number that is equal in rows with equal values, and less than any other where there is none.
func (c *Column) key(row int) float64 {
	switch {
	case c.missing(row):
		return math.Inf(-1)
	case c.Numbers != nil:
		return c.Numbers[row]
	}
	return float64(c.Codes[row])
}

// Summary describes a column's numbers, missing ones aside. With a Count of 0, the rest is 0.
func (c *Column) Summary() Summary {
	numbers := slices.DeleteFunc(slices.Clone(c.Numbers), func(x float64) bool { return !numeric.Finite(x) })
	return summarize(numbers, nil)
}

// Counts returns the number of rows that hold each of Levels.
func (c *Column) Counts() []int {
	counts := make([]int, len(c.Levels))
	for _, code := range c.Codes {
		if code >= 0 {
			counts[code]++
		}
	}
	return counts
}

// Text returns a row's value as text: its label, its number or its ISO date, or "" if it is missing.
func (c *Column) Text(row int) string {
	switch {
	case c.missing(row):
		return ""
	case c.Codes != nil:
		return c.Levels[c.Codes[row]]
	case c.Kind == Date:
		return string(value.AppendDate(nil, c.Numbers[row]))
	}
	return cmp.Or(c.Spellings[c.Numbers[row]], string(value.AppendNumber(nil, c.Numbers[row])))
}
