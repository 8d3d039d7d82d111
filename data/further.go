package data

import (
	"bytes"
	"fmt"
	"math"
	"slices"
)

// Problem is [NewProblem] for training a model further: the columns' uses and the classes are the encoding's.
func (e *Encoding) Problem(t *Table, spec Spec) (*Problem, error) {
	columns, err := e.Schema.columns(t, Input, Target, Weight)
	if err != nil {
		return nil, err
	}
	own := *t
	own.Columns = columns
	p := &Problem{Table: &own, Spec: spec, Schema: e.Schema, Classes: e.Classes}
	empty := slices.Repeat([]float64{math.NaN()}, t.Len())
	for i, field := range e.Schema {
		if columns[i] == nil {
			columns[i] = NumericColumn(field.Name, empty)
		}
	}
	if group := p.manner().Group; group != "" {
		if err := p.bringGroup(t, group); err != nil {
			return nil, fmt.Errorf("data.split.group: %w", err)
		}
	}
	truth, err := e.Truth(p.Table)
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(truth.Rows, func(row int) bool { return e.Classes != nil && truth.Class(row) == notFound }); i >= 0 {
		return nil, fmt.Errorf("%s: the model has no class %q, and cannot gain one; train a new model on all the rows",
			t.Where(truth.Rows[i]), truth.Label(truth.Rows[i]))
	}
	if len(truth.Rows) == 0 {
		return nil, fmt.Errorf("%s has no row with a target", t.name())
	}
	p.Truth, p.Notes = *truth, truth.Tally.Notes()
	return p, nil
}

func (p *Problem) bringGroup(t *Table, name string) error {
	at := p.position(name)
	if at < 0 || p.Schema[at].Use != Unused {
		return fmt.Errorf("%q must be a column that the model leaves out", name)
	}
	c, err := t.Find(name)
	p.Table.Columns[at] = c
	return err
}

// Include adds the rows that an earlier fingerprint knew, so that they go on counting as seen.
func (f *Fingerprint) Include(earlier *Fingerprint) {
	if !bytes.Equal(f.Hashes, earlier.Hashes) {
		f.Hashes, f.Roles = append(f.Hashes, earlier.Hashes...), append(f.Roles, earlier.Roles...)
	}
}
