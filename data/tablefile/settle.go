package tablefile

import (
	"cmp"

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
			*d.setting(&c.notation) = cmp.Or(*d.setting(&f.given), c.way(d), common, f.likelyWay(c, d))
		}
	}
	for _, c := range columns {
		c.mark = noMark
		switch cmp.Or(f.given.Decimal, c.tally.way(decimals)) {
		case value.Point:
			c.mark = '.'
		case value.Comma:
			c.mark = ','
		}
	}
}

// resettle settles the columns on their new tallies, and returns the wanted ones that must be read again.
func (f *file) resettle(all, wanted []*column) (misread []*column) {
	earlier := make([]reading, len(wanted))
	for i, c := range wanted {
		earlier[i] = c.reading
	}
	f.settle(all)
	for i, c := range wanted {
		if c.misread(earlier[i]) {
			misread = append(misread, c)
		}
	}
	return misread
}

// likelyWay returns the way to read a column that no cell of the file decides, or "". That is the model's, but where
// commas separate the cells, 1.234 has a decimal point. If the two disagree, it could be either.
func (f *file) likelyWay(c *column, d *dilemma) string {
	remembered := *d.setting(&c.remembered)
	switch {
	case d != decimals || f.format.Separator != "comma" || c.tally.counts[eitherNumber] == 0 || c.tally.openComma:
		return remembered
	case remembered == value.Comma && f.width > 1:
		return ""
	}
	return cmp.Or(remembered, value.Point)
}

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
		switch way := c.way(d); {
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
	if d == nil || *d.setting(&f.given) != "" {
		return false
	}
	return t.counts[d.either()] > 0 && c.way(d) == "" || t.short.count > 0 && !c.tally.short.ruledOut
}

// misread reports whether the column must be read again, after it was read in an earlier way.
func (c *column) misread(earlier reading) bool {
	d := c.holds
	return d != earlier.holds ||
		d == dateOrders && (c.notation.DateOrder == value.YMD) != (earlier.notation.DateOrder == value.YMD) ||
		d != nil && c.tally.counts[d.either()] > 0 && (*d.setting(&c.notation) == d.ways[1]) != (*d.setting(&earlier.notation) == d.ways[1])
}
