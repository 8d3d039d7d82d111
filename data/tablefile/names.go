package tablefile

import (
	"slices"
	"strings"
)

// commentNames reports whether the comment just above the table names its columns, as NumPy writes them.
func (t *top) commentNames() bool {
	return t.comment != nil && t.comment.line+1 == t.rows[0].line && t.width > 1 && len(t.cellsIn(*t.comment)) == t.width
}

// cellsIn returns a row's cells as text, without the mark of a comment.
func (t *top) cellsIn(r row) []string {
	cells := make([]string, r.count)
	for at := range cells {
		cells[at] = t.word(r, at)
	}
	if !t.hashed(r) || !isProse(t.block, r) || strings.HasPrefix(cells[0], "# of ") {
		return cells
	}
	if cells[0] = strings.TrimLeft(cells[0], "# "); t.dialect.aligned() {
		return cells[1:]
	}
	return cells
}

// namesIn returns a header's names by position. R leaves out the one above its row names.
func (t *top) namesIn(r row) []string {
	names := t.cellsIn(r)
	if !t.isText() || t.dialect == ',' && !t.quoted(t.spans[r.first]) {
		return names
	}
	seen := map[string]bool{}
	for _, below := range t.rows {
		if below.line <= r.line {
			continue
		}
		if below.count != len(names)+1 || seen[t.word(below, 0)] || len(seen) == 0 && !t.filled(below, len(names)) {
			return names
		}
		seen[t.word(below, 0)] = true
	}
	if len(seen) == 0 {
		return names
	}
	return slices.Insert(names, 0, "")
}

var units = strings.Fields(`% $ € £ ¥ usd eur gbp mg g kg t lb lbs oz nm µm um mm cm m km in ft mi ml l ms s sec min h hr
	day days year years hz khz v mv a ma w kw kwh j kj kcal n kn pa kpa mpa hpa bar psi mol mmol ppm rpm mph deg rad k kb mb gb`)

// isUnit accepts a unit of measure such as km/h, anything in brackets, and a rule such as |---|.
func isUnit(s string) bool {
	if strings.Trim(s, "-–=:+_") == "" || strings.HasPrefix(s, "°") || s[0] == '(' || s[0] == '[' {
		return true
	}
	first, _, _ := strings.Cut(strings.ToLower(s), "/")
	return slices.Contains(units, strings.TrimRight(first, "^23²³"))
}

func (t *top) holdsUnits(r row) bool {
	words, values := t.evidence(r)
	return words > 0 && values == 0 && !slices.ContainsFunc(t.cellsIn(r), func(s string) bool { return !isUnit(s) })
}

// skipUnits drops a row of units below the header.
func (t *top) skipUnits() {
	if len(t.rows) > 1 && t.holdsUnits(t.rows[0]) {
		t.remark("skipped row %d, which holds units or a rule", t.rows[0].line)
		t.rows = t.rows[1:]
	}
}
