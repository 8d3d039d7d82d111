package tablefile

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/nnctl/data"
	"example.com/nnctl/data/internal/value"
)

// strayShare is the part of a column's cells that may be faults. With more words, the column is not one of numbers.
const strayShare = 0.05

// settle decides from the tallies how each column is to be read.
func (f *file) settle(columns []*column) {
	for _, c := range columns {
		c.holds = c.content()
	}
	for _, d := range []*dilemma{decimals, dateOrders} {
		common := commonWay(columns, d)
		for _, c := range columns {
			way := cmp.Or(*d.setting(&f.given), c.tally.way(d), common, *d.setting(&c.remembered))
			if way == "" && d == decimals && f.format.Separator == "comma" && c.pointIsLikely() {
				way = value.Point
			}
			*d.setting(&c.notation) = way
		}
	}
	for _, c := range columns {
		c.mark = map[string]byte{value.Point: '.', value.Comma: ','}[cmp.Or(f.given.Decimal, c.tally.way(decimals))]
	}
}

// pointIsLikely reports whether the column has 1.234 rather than 1,234. Where commas separate cells, and nothing
// shows a decimal comma, that point is decimal.
func (c *column) pointIsLikely() bool { return c.tally.counts[eitherNumber] > 0 && !c.tally.openComma }

// content returns whether the column holds numbers or dates, or nil for labels.
func (c *column) content() *dilemma {
	t := &c.tally
	switch c.given {
	case data.Numeric:
		return decimals
	case data.Date:
		return dateOrders
	case data.Categorical, data.Boolean, data.Text:
		return nil
	case data.Identifier:
		if t.strays(decimals).count > 0 {
			return nil
		}
	}
	if t.filled() == t.counts[infinite] {
		return decimals
	}
	for _, d := range []*dilemma{decimals, dateOrders} {
		strays := t.strays(d).count - t.counts[infinite]
		if t.values(d) > strays && (strays <= 1 || float64(strays) <= strayShare*float64(t.filled())) {
			return d
		}
	}
	return nil
}

// commonWay returns the way of writing that the columns prove, or "" if they prove none or disagree.
func commonWay(columns []*column, d *dilemma) (common string) {
	for _, c := range columns {
		switch way := c.tally.way(d); {
		case c.holds != d || way == "":
		case common != "" && common != way:
			return ""
		default:
			common = way
		}
	}
	return common
}

// open reports whether some of the tallied cells have two readings, and the column itself does not say which.
func (f *file) open(c *column, t *tally) bool {
	d := c.holds
	return d != nil && t.counts[d.either()] > 0 && *d.setting(&f.given) == "" && c.tally.way(d) == ""
}

// misread reports whether the column must be read again, after it was read in an earlier way.
func (c *column) misread(earlier reading) bool {
	d := c.holds
	return d != earlier.holds ||
		d != nil && c.tally.counts[d.either()] > 0 && (*d.setting(&c.notation) == d.ways[1]) != (*d.setting(&earlier.notation) == d.ways[1])
}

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
		note("%s read as missing, from %s", counted(e.count, "error cell"), e)
	}
	if e := t.of(dash); e.count > 0 && c.holds != nil {
		note("%s read as missing, from %s", counted(e.count, "placeholder"), e)
	}
	if c.holds == decimals && t.written.count > 0 && t.largestStored >= max(1000, 100*t.written.size()) {
		note("a spreadsheet seems to have damaged it: decimals kept as text (%s) mix with numbers as large as %g, "+
			"which probably lost their decimal mark; import the source file again", t.among(pointNumber, eitherNumber), t.largestStored)
	}
	if d := c.holds; d != nil && t.counts[d.either()] > 0 && t.way(d) == "" && *d.setting(&c.notation) != "" &&
		(d != decimals || c.notation.Decimal != value.Point || t.openComma) {
		note("%s has two readings, and is read as with %s %s", t.of(d.either()), d.flag, *d.setting(&c.notation))
	}
	return notes
}
