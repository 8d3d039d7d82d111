package tablefile

import (
	"fmt"
	"maps"
	"slices"

	"example.com/nnctl/data"
)

// A column says how one column of a file is read, and what its cells have shown so far.
type column struct {
	name string
	at   int // in a row
	// given is the kind that the user or a model demands, if any.
	given data.Kind
	// remembered is the notation of the model's training file.
	remembered data.Notation

	reading
	tally tally
}

// A reading is a way to turn a column's cells into values.
type reading struct {
	// holds tells numbers from dates, and is nil for labels.
	holds    *dilemma
	notation data.Notation
	// mark is the decimal mark that the column itself has proved, or noMark.
	mark byte
}

// columns returns all the file's columns, settled on its first rows, and those that are wanted:
// with a schema, the ones that have the given uses.
func (f *file) columns(schema data.Schema, uses ...data.Use) (all, wanted []*column, err error) {
	var positions []int
	if schema != nil {
		if positions, err = f.match(schema); err != nil {
			return nil, nil, err
		}
	}
	for i, name := range f.names {
		all = append(all, &column{name: name, at: f.places[i]})
	}
	for i, field := range schema {
		if positions[i] >= 0 && slices.Contains(uses, field.Use) {
			c := all[positions[i]]
			c.name, c.given, c.remembered = field.Name, field.Kind, field.Notation
			wanted = append(wanted, c)
		}
	}
	if schema == nil {
		wanted = all
		for _, name := range slices.Sorted(maps.Keys(f.format.Kinds)) {
			i, err := find(f.name, f.names, name)
			if err != nil {
				return nil, nil, fmt.Errorf("--kind: %w", err)
			}
			all[i].given = f.format.Kinds[name]
		}
	}
	f.survey(all)
	return all, wanted, nil
}

// survey tallies every column over the file's first rows, and settles them on that.
func (f *file) survey(columns []*column) {
	if _, err := f.tidy(f.head); err != nil {
		f.head.rows = slices.DeleteFunc(f.head.rows, func(r row) bool { return r.count != f.width }) // a pass reports it
	}
	var p piece
	for _, c := range columns {
		how := reading{holds: decimals, notation: f.given, mark: noMark}
		if c.given == data.Date {
			how.holds = dateOrders
		}
		p.parse(f.head, c.at, how)
		c.tally = p.tally
	}
	f.settle(columns)
}

// usedNotation returns the part of the notation that concerns the column.
func (c *column) usedNotation() (n data.Notation) {
	if d := c.holds; d != nil {
		*d.setting(&n) = *d.setting(&c.notation)
	}
	return n
}
