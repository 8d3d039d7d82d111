package tablefile

import (
	"bytes"
	"cmp"
	"errors"
	"slices"
	"strings"

	"example.com/nnctl/data"
	"example.com/nnctl/data/internal/value"
)

// The separators, with the one first that is least likely to be there by chance.
var (
	separatorNames = []string{"tab", "semicolon", "bar", "comma", "space"}
	dialects       = []dialect{'\t', ';', '|', ',', spaces, gaps}
)

func (d dialect) name() string {
	if d.aligned() {
		return "space"
	}
	return separatorNames[slices.Index(dialects, d)]
}

// chooseDialect returns the named separator, or that of Excel's sep= line, or the one that fits best.
func (s *sample) chooseDialect(name string) dialect {
	if stated := s.cutSepLine(); name == "" && stated != 0 {
		return stated
	}
	var best dialect
	bestFit := -1
	for _, d := range dialects {
		if name != "" && name != d.name() {
			continue
		}
		if fit := s.fit(d); fit > bestFit {
			best, bestFit = d, fit
		}
	}
	if name != "" {
		return best
	}
	if single := s.singleColumn(); bestFit == 0 || single != 0 && 2*s.lines() > bestFit {
		return cmp.Or(single, ',')
	}
	return best
}

func (s *sample) cutSepLine() dialect {
	first, rest, _ := bytes.Cut(s.text, newline)
	named, ok := strings.CutPrefix(strings.ToLower(strings.Trim(string(first), "\" \r")), "sep=")
	if !ok || named == "" || !slices.Contains(dialects, dialect(named[0])) {
		return 0
	}
	s.text, s.line = rest, s.line+1
	return dialect(named[0])
}

// splitBy returns the sample's whole rows.
func (s *sample) splitBy(d dialect) (*block, error) {
	b := &block{dialect: d, firstLine: s.line, last: s.whole}
	b.text = append(make([]byte, 0, len(s.text)+lookahead), s.text...)
	err := b.split()
	if at, ok := errors.AsType[rowError](err); ok && errors.Is(at.error, errOpenQuote) && !s.whole && len(b.rows) > 0 {
		err = nil // the sample ends inside a cell
	}
	return b, err
}

// isContent reports whether a line is neither empty nor plainly a comment.
func isContent(line []byte) bool {
	return len(bytes.TrimSpace(line)) > 0 && !bytes.HasPrefix(line, []byte("# "))
}

// lines counts those that can earn points in fit.
func (s *sample) lines() (n int) {
	for line := range bytes.Lines(s.text) {
		if isContent(line) && line[0] != '#' {
			n++
		}
	}
	return n
}

// singleColumn returns a separator under which every line is one clean cell, such as 1,5 under a semicolon, or 0.
func (s *sample) singleColumn() dialect {
	for _, d := range []dialect{',', ';'} {
		b, err := s.splitBy(d)
		if err == nil && !slices.ContainsFunc(b.rows, func(r row) bool { return !b.hashed(r) && (r.count > 1 || !b.clean(r)) }) {
			return d
		}
	}
	return 0
}

// hashed reports whether a row of text starts with an unquoted #.
func (b *block) hashed(r row) bool {
	if !b.isText() || r.count == 0 {
		return false
	}
	s := b.spans[r.first]
	return s.end > s.start && b.text[s.start] == '#' && !b.quoted(s)
}

func (b *block) quoted(s span) bool { return s.start > 0 && b.text[s.start-1] == '"' }

// usualCount returns the commonest number of cells in a row, leaving aside rows of one cell.
func (b *block) usualCount() int {
	rows, usual := map[int]int{}, 1
	for _, r := range b.rows {
		if r.count > 1 && !b.hashed(r) {
			if rows[r.count]++; rows[r.count] > rows[usual] || rows[r.count] == rows[usual] && r.count > usual {
				usual = r.count
			}
		}
	}
	return usual
}

// fit gives a point for each row with the usual number of cells, and another if the row is clean.
func (s *sample) fit(d dialect) (points int) {
	if !d.aligned() && bytes.IndexByte(s.text, byte(d)) < 0 {
		return 0
	}
	b, err := s.splitBy(d)
	if err != nil {
		return 0
	}
	count := b.usualCount()
	for _, r := range b.rows {
		if r.count == count && count > 1 && !b.hashed(r) {
			points++
			if b.clean(r) {
				points++
			}
		}
	}
	return points
}

// clean reports whether no cell of a row looks like several, as some do under a wrong separator.
func (b *block) clean(r row) bool {
	return !slices.ContainsFunc(b.spans[r.first:r.first+r.count], func(s span) bool {
		text := value.Trim(b.view(s))
		if !strings.ContainsAny(text, "\t;|, ") || b.quoted(s) {
			return false
		}
		if shape, _ := classifyText(text, data.Notation{}); shape.isValue() {
			return false
		}
		return strings.ContainsAny(text, "\t;|,") || slices.ContainsFunc(strings.Fields(text), isNumber)
	})
}

func isNumber(text string) bool {
	_, ok := value.Number(text, "")
	return ok
}
