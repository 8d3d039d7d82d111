package tablefile

import (
	"fmt"
	"slices"

	"example.com/nnctl/data"
	"example.com/nnctl/internal/plain"
)

// A top is the first rows of a file, among which the header is sought.
type top struct {
	*block
	// rows are those that are neither empty nor comments, and in the end only the data rows.
	rows    []row
	fills   map[int]int // filled cells, by line
	comment *row        // the last one above the table, which may hold the names
	width   int         // cells in a usual row of text
	typical int         // filled cells in a usual row
	valued  []bool      // whether each column holds numbers or dates
	dated   []bool      // whether it has dates
	remarks []string
}

func newTop(head *block) *top {
	t := &top{block: head, fills: map[int]int{}, width: head.usualCount()}
	var fills []int
	for i, r := range head.rows {
		n, _ := head.fill(r)
		t.fills[r.line] = n
		switch {
		case head.hashed(r) && len(t.rows) == 0 && isProse(head, r), head.isComment(r, t.width):
			if len(t.rows) == 0 && n > 0 {
				t.comment = &head.rows[i]
			}
		case n > 0:
			t.rows, fills = append(t.rows, r), append(fills, n)
		}
	}
	if slices.Sort(fills); len(fills) > 0 {
		t.typical = fills[len(fills)/2]
	}
	t.findValued()
	return t
}

// isProse reports whether a space or another # follows a row's #, where #1 or a column named # have none.
func isProse(b *block, r row) bool {
	next := b.text[b.spans[r.first].start+1]
	return next == ' ' || next == '#'
}

// findValued marks the columns that hold numbers or dates, going by rows from the lower half.
func (t *top) findValued() {
	lower := t.rows[len(t.rows)/2:]
	var votes []int
	for i := 0; i < len(lower); i += 1 + len(lower)/16 {
		r := lower[i]
		votes = append(votes, make([]int, max(r.count-len(votes), 0))...)
		t.dated = append(t.dated, make([]bool, len(votes)-len(t.dated))...)
		for at := range r.count {
			if s := t.shape(r, at); s.isValue() {
				votes[at], t.dated[at] = votes[at]+2, t.dated[at] || s.isDate()
			} else if s == word && t.fills[r.line] > min(1, t.typical-1) {
				votes[at]--
			}
		}
	}
	t.valued = make([]bool, len(votes))
	for at, n := range votes {
		t.valued[at] = n > 0
	}
}

// findHeader returns the row that names the columns, if any, and drops it and all else above the data.
func (t *top) findHeader(given *int, schema data.Schema) (*row, error) {
	if given != nil && *given > 0 {
		header := t.block.rows[0]
		if header.line != *given || t.fills[header.line] == 0 {
			return nil, fmt.Errorf("it has nothing in row %d, which --header names", *given)
		}
		t.rows = slices.DeleteFunc(t.rows, func(r row) bool { return r.line <= header.line })
		t.skipUnits()
		return &header, nil
	}
	if len(t.rows) == 0 {
		return nil, errEmpty
	}
	first, at := max(slices.IndexFunc(t.rows, t.wide), 0), -1
	if given == nil {
		if at = t.knownHeader(schema); at < 0 {
			at = t.guessHeader(first, len(schema) > 0)
		}
	}
	if at >= 0 {
		first = at
	}
	t.skipTitles(first)
	switch {
	case at >= 0:
		header := t.rows[0]
		t.rows = t.rows[1:]
		t.skipUnits()
		return &header, nil
	case given == nil && first == 0 && t.commentNames():
		return t.comment, nil
	}
	return nil, nil
}

// wide reports whether a row has enough cells to be part of the table, and not a title.
func (t *top) wide(r row) bool {
	if words, values := t.evidence(r); words == 0 && values > 0 && (!t.isText() || r.count >= t.width) {
		return true
	}
	n, first := t.fill(r)
	if first > 0 && t.filled(t.rows[len(t.rows)/2], first-1) { // a column of row names needs no name
		n++
	}
	return 2*n > t.typical && (!t.isText() || r.count >= t.width-1)
}

// evidence counts the words and the values that a row has in the columns of values. Dates above numbers count
// as words, but for a single one, such as a title has.
func (t *top) evidence(r row) (words, values int) {
	dates := 0
	for at, valued := range t.valued {
		switch s := t.shape(r, at); {
		case !valued:
		case s == word || s == dash:
			words++
		case s.isDate() && !t.dated[at]:
			dates++
		case s.isValue():
			values++
		}
	}
	if dates > 1 {
		return words + dates, values
	}
	return words, values + dates
}

// mostTitles is how many rows may stand above a header.
const mostTitles = 64

// knownHeader returns the row that has most of a model's column names, or -1.
func (t *top) knownHeader(schema data.Schema) int {
	best, most := -1, len(schema.With(data.Input))/2
	for i, r := range t.rows[:min(len(t.rows), mostTitles)] {
		if len(schema) == 0 || most >= len(schema.With(data.Input)) {
			break
		}
		positions, _ := schema.Match("", t.namesIn(r))
		if n := len(slices.DeleteFunc(positions, func(at int) bool { return at < 0 })); n > most {
			best, most = i, n
		}
	}
	return best
}

// guessHeader returns the row that names the columns, or -1. The first wide row is where the table seems to start.
func (t *top) guessHeader(first int, modelKnown bool) int {
	if !slices.Contains(t.valued, true) {
		return t.headerOfWords(first, modelKnown)
	}
	best, widest := -1, 0
	for i := first; i < min(len(t.rows), first+mostTitles); i++ {
		r := t.rows[i]
		words, values := t.evidence(r)
		n, apart := t.breadth(r), i > first && i < len(t.rows)/2 && r.line > t.rows[i-1].line+1
		names := words > 0 && values == 0 && (best < 0 || !t.holdsUnits(r)) || i == first && (words > values || t.countsUp(i))
		if names && t.wide(r) && (n > widest || apart && n >= min(widest, t.typical) && (best < 0 || best == i-1)) {
			best = i
		} else if best >= 0 && !names && t.fills[r.line] >= t.typical {
			break
		}
		widest = max(widest, n)
	}
	return best
}

// breadth counts the columns that a row could name. What may be a comment, or a title that splits into too many
// cells, names only one. A heading over several columns counts once.
func (t *top) breadth(r row) int {
	if t.hashed(r) || t.isText() && t.fills[r.line] > t.width {
		return 1
	}
	return len(slices.DeleteFunc(slices.Compact(t.cellsIn(r)), func(name string) bool { return name == "" }))
}

// headerOfWords takes the first row of a table of words for its header, unless its cells come again below.
func (t *top) headerOfWords(first int, modelKnown bool) int {
	r, below := t.rows[first], t.rows[first+1:]
	if len(below) > 1 && t.fills[below[0].line] > t.fills[r.line] && t.fills[r.line] < t.typical && t.filled(r, 0) {
		return t.headerOfWords(first+1, modelKnown)
	}
	again := 0
	for at := range r.count {
		name := t.word(r, at)
		if name != "" && slices.ContainsFunc(below, func(other row) bool { return t.word(other, at) == name }) {
			again++
		}
	}
	if 2*again > t.fills[r.line] || modelKnown && (again > 0 || len(below) < 8) {
		return -1
	}
	return first
}

func (t *top) skipTitles(n int) {
	if n > 0 {
		_, at := t.fill(t.rows[0])
		t.remark("skipped %s above the table, from %s in row %d (--header names the header's row)",
			plain.Count(n, "row"), quote(t.word(t.rows[0], at)), t.rows[0].line)
	}
	t.rows = t.rows[n:]
}

func (t *top) remark(format string, args ...any) {
	t.remarks = append(t.remarks, fmt.Sprintf(format, args...))
}
