package tablefile

import (
	"math/bits"

	"example.com/nnctl/data/internal/value"
)

// shortDates tallies the dates that have a third reading, with a two-digit year first: 20-01-13 may be of 2020.
type shortDates struct {
	example
	// ruledOut says that another date of the column has its year last.
	ruledOut bool
	// starts and ends have a bit for each number that stands at that end of a date.
	starts, ends uint64
}

func (d *shortDates) add(s shape, line int, text string) {
	start, end, ok := value.YearFirst(text)
	if !ok {
		d.ruledOut = d.ruledOut || s != date
		return
	}
	d.example.add(line, func() string { return value.Trim(text) })
	d.starts, d.ends = d.starts|1<<(start%64), d.ends|1<<end
}

func (d *shortDates) join(later shortDates) {
	d.example.join(later.example)
	d.ruledOut, d.starts, d.ends = d.ruledOut || later.ruledOut, d.starts|later.starts, d.ends|later.ends
}

func (d *shortDates) possible() bool { return d.count > 0 && !d.ruledOut }

// yearMayLead reports whether the year must be reckoned with at the start of the column's dates. With slashes or
// points it is last by custom, unless the last number varies more than the first, as days do.
func (c *column) yearMayLead() bool {
	d := &c.tally.short
	return d.possible() &&
		(c.remembered.DateOrder == value.YMD || d.text[2] == '-' || bits.OnesCount64(d.ends) > bits.OnesCount64(d.starts))
}

// way returns the way of writing that the column's own cells prove, or "".
func (c *column) way(d *dilemma) string {
	if d == dateOrders && c.yearMayLead() {
		return ""
	}
	return c.tally.way(d)
}

// yearIsOpen reports whether neither the other columns nor the model gave an order that the short dates fit.
func (c *column) yearIsOpen() bool {
	order := c.notation.DateOrder
	return c.yearMayLead() && order != value.YMD && (order == "" || c.tally.way(dateOrders) != "" && c.tally.way(dateOrders) != order)
}
