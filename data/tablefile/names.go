package tablefile

import (
	"math"
	"slices"
	"strings"

	"example.com/nnctl/data"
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

// countsUp reports whether a row has names such as 2019, 2020, 2021 or 0, 1, 2, which the next row does not continue.
func (t *top) countsUp(i int) bool {
	if i+1 >= len(t.rows) {
		return false
	}
	names, below := t.numbersIn(t.rows[i]), t.numbersIn(t.rows[i+1])
	if len(names) < 2 || !evenSteps(names) || len(below) > 2 && evenSteps(below) {
		return false
	}
	words, _ := t.evidence(t.rows[i])
	isYear := func(x float64) bool { return x >= 1800 && x <= 2200 && x == math.Floor(x) }
	fractions := slices.ContainsFunc(below, func(x float64) bool { return x != math.Floor(x) })
	years := isYear(names[0]) && names[1] == names[0]+1 && !slices.ContainsFunc(below, isYear)
	positions := names[0] == 0 && names[1] == 1 && fractions && len(names) > 2
	if !years && !positions && len(names) < 6 && (words == 0 || len(names) < 3 && names[0] != 0) {
		return false
	}
	t.remark("row %d counts up, so it is read as the header (--header 0 reads it as data)", t.rows[i].line)
	return true
}

func (t *top) numbersIn(r row) (numbers []float64) {
	for at := range r.count {
		if s, x := classify(t.cell(r, at), data.Notation{}); s.isNumber() {
			numbers = append(numbers, x)
		}
	}
	return numbers
}

func evenSteps(xs []float64) bool {
	for i := 1; i < len(xs); i++ {
		if step := xs[1] - xs[0]; step == 0 || math.Abs(xs[i]-xs[i-1]-step) > math.Abs(step)/100 {
			return false
		}
	}
	return true
}
