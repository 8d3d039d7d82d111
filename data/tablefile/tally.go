package tablefile

import (
	"fmt"
	"math"
	"strings"
	"time"

	"example.com/nnctl/data/internal/grid"
)

// A tally counts a column's cells by shape.
type tally struct {
	counts [shapes]int
	// firsts holds the first cell of each shape that a message may name.
	firsts [shapes]*example
	// openComma says that a number with two readings had a comma, as 1,234 has.
	openComma bool
	short     shortDates
	// Of a workbook's numbers, the largest that is stored as such, and the decimals that are stored as text.
	largestStored float64
	written       magnitude
	// swappable counts the stored dates whose day could be a month.
	swappable int
}

// An example is the first of some cells or rows, and their number.
type example struct {
	count int
	line  int
	text  string
}

func (e *example) add(line int, text func() string) {
	if e.count++; e.count == 1 {
		e.line, e.text = line, strings.Clone(text())
	}
}

// join adds what was seen further down.
func (e *example) join(later example) {
	if e.count == 0 {
		*e = later
	} else {
		e.count += later.count
	}
}

func (e example) String() string { return fmt.Sprintf("%s in row %d", quote(e.text), e.line) }

// A magnitude is the usual size of some numbers, as a mean of their binary exponents.
type magnitude struct{ count, sum int }

func (m *magnitude) add(x float64) {
	if x != 0 {
		_, exponent := math.Frexp(x)
		m.count, m.sum = m.count+1, m.sum+exponent
	}
}

func (m magnitude) plus(n magnitude) magnitude { return magnitude{m.count + n.count, m.sum + n.sum} }

func (m magnitude) size() float64 { return math.Exp2(float64(m.sum) / float64(m.count)) }

func (t *tally) add(s shape, line int, c grid.Cell) {
	t.openComma = t.openComma || s == eitherNumber && strings.Contains(c.Text, ",")
	switch {
	case c.Type == grid.Date && time.Unix(int64(c.Number), 0).UTC().Day() <= 12:
		t.swappable++
	case s.isDate() && c.Type == grid.Text:
		t.short.add(s, line, c.Text)
	}
	if t.counts[s]++; t.firsts[s] == nil && s != missing {
		t.firsts[s] = &example{line: line, text: strings.Clone(strings.TrimSpace(c.String()))}
	}
}

// proof returns an empty tally that remembers the cells which proved a decimal mark,
// as cells like them are counted as plain numbers from then on.
func (t *tally) proof() (p tally) {
	p.firsts[pointNumber], p.firsts[commaNumber] = t.firsts[pointNumber], t.firsts[commaNumber]
	return p
}

// join adds the tally of later rows.
func (t *tally) join(later *tally) {
	for s, n := range later.counts {
		if t.counts[s] += n; t.firsts[s] == nil {
			t.firsts[s] = later.firsts[s]
		}
	}
	t.openComma = t.openComma || later.openComma
	t.short.join(later.short)
	t.swappable += later.swappable
	t.largestStored, t.written = max(t.largestStored, later.largestStored), t.written.plus(later.written)
}

// among returns the number of cells whose shapes lie from one to another, and the first of them.
func (t *tally) among(from, to shape) (e example) {
	for s := from; s <= to; s++ {
		if first := t.firsts[s]; first != nil && (e.line == 0 || first.line < e.line) {
			e.line, e.text = first.line, first.text
		}
		e.count += t.counts[s]
	}
	return e
}

func (t *tally) of(s shape) example { return t.among(s, s) }

// values counts the numbers or the dates.
func (t *tally) values(d *dilemma) int { return t.among(d.common, d.either()).count }

// filled counts the cells that are neither missing nor stand for a missing value.
func (t *tally) filled() int { return t.among(word, eitherDate).count }

// strays returns the filled cells that are not numbers, or not dates.
func (t *tally) strays(d *dilemma) example {
	other := decimals
	if d == decimals {
		other = dateOrders
	}
	words, values := t.among(word, infinite), t.among(other.common, other.either())
	if words.count == 0 || values.count > 0 && values.line < words.line {
		words, values = values, words
	}
	words.count += values.count
	return words
}

// way returns the way of writing that the cells prove, or "" if they prove none or both.
func (t *tally) way(d *dilemma) string {
	switch first, second := t.firsts[d.only(0)] != nil, t.firsts[d.only(1)] != nil; {
	case first == second:
		return ""
	case first:
		return d.ways[0]
	}
	return d.ways[1]
}
