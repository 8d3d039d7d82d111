package data

import (
	"fmt"
	"math"
	"slices"
)

// A Problem is a table with each column's use settled: what to predict, from what, on which rows.
type Problem struct {
	Table *Table
	// Spec is the given spec with its task filled in, and its columns by name.
	Spec   Spec
	Schema Schema
	// Classes are in order and spelt as in the table. A regression has none.
	Classes []string
	Truth
	// Notes are what a user should know about the choices made.
	Notes []string

	exact bool
	// untrainable is why Split refuses rows that will do for a trace, which makes no split.
	untrainable error
}

// NewProblem settles what to learn from a table. If exact is set, or the spec has no scaling, each numeric column
// is exactly one input, and none is left out unless the spec says so.
func NewProblem(t *Table, spec Spec, exact bool) (*Problem, error) {
	spec, err := spec.withDefaults()
	if err != nil {
		return nil, err
	}
	if t.Len() == 0 {
		return nil, fmt.Errorf("%s has no rows", t.name())
	}
	own := *t
	own.Columns = slices.Clone(t.Columns)
	p := &Problem{Table: &own, Spec: spec, exact: exact || spec.Scale == Unscaled || t.Len() == 1}
	for _, c := range t.Columns {
		p.Schema = append(p.Schema, Field{Name: c.Name, Kind: c.Kind, Notation: c.Notation, Use: Input})
	}
	for _, step := range []func() error{p.assignColumns, p.settleTarget, p.chooseInputs} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	p.noteSlips()
	p.noteGiveaways()
	return p, nil
}

func (p *Problem) note(format string, args ...any) {
	p.Notes = append(p.Notes, fmt.Sprintf(format, args...))
}

// assignColumns gives the columns that the spec names their uses, and puts their true names in the spec.
func (p *Problem) assignColumns() (err error) {
	s := &p.Spec
	if s.Target, err = p.assign("target", Target, s.Target); err != nil {
		return err
	}
	if err = p.assignOne("weight", Weight, &s.Weight); err != nil {
		return err
	}
	if s.Ignore, err = p.assign("ignore", Unused, s.Ignore); err != nil {
		return err
	}
	if s.Split != nil {
		if err = p.assignOne("split.group", Unused, &s.Split.Group); err != nil {
			return err
		}
	}
	if inputs := p.Schema.With(Input); len(s.Target) == 0 && len(inputs) > 0 {
		last := inputs[len(inputs)-1].Name
		p.note("the target is the last column, %q (--target chooses another)", last)
		s.Target, err = p.assign("target", Target, Names{last})
	}
	if len(p.Schema.With(Input)) == 0 {
		return fmt.Errorf("%s needs a target and at least one other column to learn from; it has %s",
			p.Table.name(), quoted(p.Table.names()))
	}
	return err
}

func (p *Problem) assign(key string, use Use, given Names) (names Names, err error) {
	for _, name := range given {
		c, err := p.Table.Find(name)
		if err != nil {
			return nil, fmt.Errorf("data.%s: %w", key, err)
		}
		field := &p.Schema[p.position(c.Name)]
		if field.Use != Input && field.Use != use {
			return nil, fmt.Errorf("data.%s: column %q is the %s already", key, c.Name, field.Use)
		}
		if field.Use = use; !slices.Contains(names, c.Name) {
			names = append(names, c.Name)
		}
	}
	return names, nil
}

func (p *Problem) assignOne(key string, use Use, name *string) error {
	if *name == "" {
		return nil
	}
	names, err := p.assign(key, use, Names{*name})
	if err == nil {
		*name = names[0]
	}
	return err
}

func (p *Problem) position(name string) int {
	return slices.IndexFunc(p.Schema, func(f Field) bool { return f.Name == name })
}

// convert settles the kind of the column at a position, and returns it with that kind's storage.
func (p *Problem) convert(position int, kind Kind) (*Column, error) {
	p.Schema[position].Kind = kind
	c, err := p.Table.as(p.Schema[position], p.Table.Columns[position])
	if err != nil {
		return nil, err
	}
	p.Table.Columns[position] = c
	return c, p.Table.checkFinite(c)
}

// chooseInputs leaves out the columns that can teach nothing.
func (p *Problem) chooseInputs() error {
	if p.exact && (p.Spec.Bins > 0 || p.Spec.Scale == Unscaled && p.Spec.Clip > 0) {
		p.note("each number is exactly one input, so data.bins has no effect, nor has data.clip without scaling")
		p.Spec.Bins = 0
	}
	if p.Spec.Scale == Unscaled {
		p.Spec.Clip = 0
	}
	var reasons []string
	leftOut := map[string][]string{}
	for i, c := range p.Table.Columns {
		if p.Schema[i].Use != Unused {
			p.Notes = append(p.Notes, c.Notes...)
		}
		if p.Schema[i].Use != Input {
			continue
		}
		if reason := p.useless(c); reason != "" {
			if leftOut[reason] == nil {
				reasons = append(reasons, reason)
			}
			p.Schema[i].Use, leftOut[reason] = Unused, append(leftOut[reason], c.Name)
		} else if err := p.admit(i, c); err != nil {
			return err
		}
	}
	for _, reason := range reasons {
		p.note("left out as %s: %s", reason, quoted(leftOut[reason]))
	}
	if len(p.Schema.With(Input)) == 0 {
		return fmt.Errorf("%s has no column to learn from: all but the target are identifiers, free text, "+
			"constant or ignored (data.kinds sets a column's kind)", p.Table.name())
	}
	return nil
}

func (p *Problem) admit(position int, c *Column) error {
	kind := c.Kind
	if kind == Identifier {
		kind = Numeric
	}
	_, err := p.convert(position, kind)
	return err
}

// useless returns why a column can teach nothing, or "".
func (p *Problem) useless(c *Column) string {
	switch {
	case p.exact && c.Numbers != nil:
		return ""
	case c.Kind == Identifier:
		return "identifiers"
	case c.Kind == Text:
		return "free text"
	case c.Fault != nil || c.varies(p.Rows) || len(p.Rows) == 1:
		return ""
	case c.missing(p.Rows[0]):
		return "empty"
	}
	return "constant"
}

// varies reports whether the rows differ, if only in what is missing.
func (c *Column) varies(rows []int) bool {
	return slices.ContainsFunc(rows, func(row int) bool { return c.key(row) != c.key(rows[0]) })
}

// Add appends the rows of a table that is kept for validation or test, and returns those that have a target.
// They join neither Rows nor Classes, so they influence nothing that is fitted.
func (p *Problem) Add(t *Table) (rows []int, err error) {
	truth, err := readTruth(t, p.Schema, p.Spec.Target, p.Classes)
	if err != nil {
		return nil, err
	}
	if len(truth.Rows) == 0 {
		return nil, fmt.Errorf("%s has no row with a target", t.name())
	}
	columns, err := p.Schema.columns(t, Input, Target)
	if err != nil {
		return nil, err
	}
	for _, row := range truth.Rows {
		rows = append(rows, p.Table.Len()+row)
	}
	for _, note := range truth.Tally.Notes() {
		p.note("%s, %s", t.name(), note)
	}
	if p.Weights != nil {
		p.Weights = slices.Clip(p.Weights)
		for row := range t.Len() {
			p.Weights = append(p.Weights, truth.Weight(row))
		}
	}
	p.Table = p.Table.followedBy(t, columns)
	for i, name := range p.Spec.Target {
		p.targets[i] = p.Table.Columns[p.position(name)]
	}
	if p.Classes != nil {
		p.classes = newMatcher(p.Classes).findAll(p.targets[0].Levels)
	}
	return rows, nil
}

// followedBy returns a new table with the rows of more added, from its matching columns. A nil column is empty.
func (t *Table) followedBy(more *Table, columns []*Column) *Table {
	both := &Table{Source: t.name() + " or " + more.name(), Format: t.Format, Notes: t.Notes}
	for _, part := range []*Table{t, more} {
		for row := range part.Len() {
			both.Lines = append(both.Lines, int32(part.line(row)))
		}
	}
	empty := NumericColumn("", slices.Repeat([]float64{math.NaN()}, more.Len()))
	for i, c := range t.Columns {
		added := columns[i]
		if added == nil {
			added = empty
		}
		if c.Numbers == nil {
			added = added.asLabels()
		}
		both.Columns = append(both.Columns, c.followedBy(added))
	}
	return both
}
