package tablefile

import (
	"fmt"
	"slices"

	"example.com/nnctl/data/internal/value"
	"example.com/nnctl/internal/plain"
)

// fault returns what in a tally stops the column from being used, or nil.
func (f *file) fault(c *column, t *tally) error {
	at := func(e example, format string, args ...any) error {
		return fmt.Errorf("%s, row %d, column %s: %s", f.name, e.line, quote(c.name), fmt.Sprintf(format, args...))
	}
	if t.counts[uncalculated] > 0 {
		return at(t.of(uncalculated), "a formula was saved without its result; open the workbook in a spreadsheet and save it")
	}
	d := c.holds
	if d == nil {
		return nil
	}
	if strays := t.strays(d); strays.count > 0 {
		return at(strays, "%s", c.explainStrays(strays))
	}
	only, given := [2]example{t.of(d.only(0)), t.of(d.only(1))}, *d.setting(&f.given)
	for way, e := range only {
		other := only[1-way]
		switch {
		case e.line == 0:
		case given != "" && given != d.ways[way]:
			return at(e, "%s is not a %s with %s %s; correct the cell or the option", quote(e.text), d.noun, d.flag, given)
		case given == "" && other.line > 0 && other.line < e.line:
			return at(e, "%s needs %s %s, but %s needs %s; write all the column's %ss one way",
				quote(e.text), d.flag, d.ways[way], other, d.ways[1-way], d.noun)
		}
	}
	if e := t.short.example; e.count > 0 && given == "" && c.yearIsOpen() {
		return at(e, "%s may start or end with its year, and nothing in the file says which; give %s ymd, dmy or mdy", quote(e.text), d.flag)
	}
	if e := t.of(d.either()); e.count > 0 && !slices.Contains(d.ways[:], *d.setting(&c.notation)) {
		return at(e, "%s can be read as two different %ss, and nothing in the file says which; give %s %s or %[3]s %[5]s",
			quote(e.text), d.noun, d.flag, d.ways[0], d.ways[1])
	}
	return nil
}

func (c *column) explainStrays(strays example) string {
	text := fmt.Sprintf("%s is not a %s", quote(strays.text), c.holds.noun)
	if value.IsInfinite(strays.text) {
		text = quote(strays.text) + " is infinite"
	}
	if c.holds == dateOrders && isNumber(strays.text) {
		return text + "; write it as a date, or in a spreadsheet format the column as dates"
	}
	if c.given != "" {
		return text + "; correct or empty the cell"
	}
	if strays.count > 1 {
		text += fmt.Sprintf(" (the first of %d such cells)", strays.count)
	}
	return text + "; correct or empty the cell, or give --ignore or --kind " + quote(c.name+"=categorical")
}

func (c *column) note(format string, args ...any) string {
	return fmt.Sprintf("column %s: %s", quote(c.name), fmt.Sprintf(format, args...))
}

// notes returns what a user should know about a column's cells.
func (c *column) notes() (notes []string) {
	t := &c.tally
	note := func(format string, args ...any) { notes = append(notes, c.note(format, args...)) }
	if e := t.of(failed); e.count > 0 {
		note("%s read as missing, from %s", plain.Count(e.count, "error cell"), e)
	}
	if e := t.of(dash); e.count > 0 && c.holds != nil {
		note("%s read as missing, from %s", plain.Count(e.count, "placeholder"), e)
	}
	if c.holds == decimals && t.written.count > 0 && t.largestStored >= max(1000, 100*t.written.size()) {
		note("a spreadsheet seems to have damaged it: decimals kept as text (%s) mix with numbers as large as %g, "+
			"which probably lost their decimal mark; import the source file again", t.among(pointNumber, eitherNumber), t.largestStored)
	}
	if e := t.among(dayFirst, monthFirst); c.holds == dateOrders && e.count > 0 && t.swappable > 0 && e.count+t.swappable == t.values(dateOrders) {
		note("a spreadsheet seems to have damaged it: dates with a day above 12 are kept as text (%s), "+
			"so the others probably had day and month swapped; import the source file again", e)
	}
	if d := c.holds; d != nil && t.counts[d.either()] > 0 && t.way(d) == "" && *d.setting(&c.notation) != "" &&
		(d != decimals || c.notation.Decimal != value.Point || t.openComma) {
		note("%s has two readings, and is read as with %s %s", t.of(d.either()), d.flag, *d.setting(&c.notation))
	}
	return notes
}
