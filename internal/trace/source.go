package trace

import (
	"fmt"
	"slices"
	"strings"

	"example.com/nnctl/data"
	"example.com/nnctl/internal/plain"
	"example.com/nnctl/layer"
	"example.com/nnctl/model"
)

// Start returns the model that training a job would start from, but with no split of the rows, so
// that one is enough. The notes say what else was changed to that end.
func Start(job *model.Job) (m *model.Model, notes []string, err error) {
	if len(job.Problem.Rows) == 1 && job.Spec.Data.Scale != data.Unscaled {
		notes = append(notes, "one row gives nothing to scale by, so its numbers are used as they are")
		if job, err = job.Set("data.scale=none"); err != nil {
			return nil, nil, err
		}
	}
	whole := *job
	whole.Parts = data.Parts{Train: job.Problem.Rows}
	if e := job.Spec.Ensemble; e != nil && len(whole.Parts.Train) < e.Folds {
		whole.Spec.Ensemble = nil // a lone network starts as the first member does
	}
	if p := job.Problem; p.Classes != nil && !slices.ContainsFunc(p.Rows, func(row int) bool { return p.Class(row) != p.Class(p.Rows[0]) }) {
		if whole.Problem, err = withClassForEachUnit(job); err != nil {
			return nil, nil, err
		}
	}
	m, err = whole.Untrained()
	return m, notes, err
}

// withClassForEachUnit numbers on the classes of rows that all have one, and so cannot show how many there are.
func withClassForEachUnit(job *model.Job) (*data.Problem, error) {
	p := *job.Problem
	encoding, err := data.FitInputs(&p, p.Rows)
	if err != nil {
		return nil, err
	}
	m := model.Model{Spec: job.Spec, Encoding: encoding}
	network, err := layer.NewNetwork(job.Spec.Layers, m.Config(layer.Config{MaxRows: 1}))
	if err != nil {
		return nil, err
	}
	p.Classes = slices.Clone(p.Classes)
	for len(p.Classes) < min(network.Outputs(), data.MaxClasses) {
		p.Classes = append(p.Classes, fmt.Sprint(len(p.Classes)))
	}
	return &p, nil
}

// A source hands out the rows of a table in turn, encoded as for training.
type source struct {
	encoding *data.Encoding
	table    *data.Table
	binding  *data.Binding
	truth    *data.Truth
	rows     []int
	columns  map[string]*data.Column // by the model's name for each
}

func newSource(e *data.Encoding, table *data.Table, chosen []int) (s *source, err error) {
	s = &source{encoding: e, table: table, columns: map[string]*data.Column{}}
	if s.binding, err = e.Bind(table); err != nil {
		return nil, err
	}
	if s.truth, err = e.Truth(table); err != nil {
		return nil, err
	}
	for _, row := range chosen {
		if row < 1 || row > table.Len() {
			return nil, fmt.Errorf("there is no row %d: %s has %s, counted from 1 below the header", row, table.Source, plain.Count(table.Len(), "row"))
		}
		if !s.usable(row - 1) {
			return nil, fmt.Errorf("row %d cannot be learnt from: its target is missing or an unknown class, or its weight is 0; choose another", row)
		}
		s.rows = append(s.rows, row-1)
	}
	if chosen == nil {
		s.rows = slices.DeleteFunc(slices.Clone(s.truth.Rows), func(row int) bool { return !s.usable(row) })
	}
	if len(s.rows) == 0 {
		return nil, fmt.Errorf("%s has no row with a target that the model knows", table.Source)
	}
	return s, s.findColumns()
}

func (s *source) usable(row int) bool {
	_, found := slices.BinarySearch(s.truth.Rows, row)
	return found && (s.encoding.Task == data.Regression || s.truth.Class(row) >= 0)
}

func (s *source) findColumns() error {
	var names []string
	for _, c := range s.table.Columns {
		names = append(names, c.Name)
	}
	positions, err := s.encoding.Schema.Match(s.table.Source, names)
	for i, position := range positions {
		if position >= 0 {
			s.columns[s.encoding.Schema[i].Name] = s.table.Columns[position]
		}
	}
	return err
}

// load puts a step's row in the batch, and returns which it is.
func (s *source) load(b *model.Batch, step int) int {
	row := s.rows[(step-1)%len(s.rows):][:1]
	s.binding.Inputs(layer.Floats(b.Input), row)
	s.encoding.EncodeTargets(layer.Floats(b.Target), s.truth, row)
	return row[0]
}

// describe says where in a row each input and target comes from.
func (s *source) describe(d *Detail, row int) {
	e, names := s.encoding, s.encoding.InputNames()
	for _, f := range e.Features {
		start, end := f.Span()
		for i := start; i < end; i++ {
			d.Inputs[i].Column, d.Inputs[i].Cell = names[i], s.columns[f.Name].Text(row)
		}
		if code := f.Number; code != nil && d.Inputs[start].Cell != "" && s.columns[f.Name].Kind != data.Date {
			d.Inputs[start].Scaling = scaling(code.Scale)
			if code.Clip > 0 {
				d.Inputs[start].Scaling += fmt.Sprintf(", clipped softly at ±%v", code.Clip)
			}
		}
	}
	for j := range d.Targets {
		name := e.Targets[min(j, len(e.Targets)-1)]
		target := &d.Targets[j]
		target.Column, target.Cell = name, s.columns[name].Text(row)
		if e.Task == data.Classification {
			target.Column += "=" + e.Classes[j+len(e.Classes)-e.Outputs] // a lone unit is the second class's
		} else {
			target.Scaling = scaling(e.TargetScales[j])
		}
	}
}

func scaling(s data.Scale) string {
	if s == (data.Scale{Factor: 1}) {
		return ""
	}
	return strings.Replace(fmt.Sprintf("(cell − %.7g) / %.7g", s.Center, 1/s.Factor), "− -", "+ ", 1)
}
