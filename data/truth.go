package data

import (
	"errors"
	"math"
	"slices"

	"example.com/nnctl/internal/numeric"
)

// Truth holds the right answers for the rows of a table.
type Truth struct {
	// Rows are the rows that have a target, and a weight above 0.
	Rows []int
	// Weights has a weight for each row of the table, or is nil if all are 1.
	Weights []float64
	// Tally counts the rows that have no target, or a class that the model does not know.
	Tally Tally

	targets []*Column
	classes []int // for each level of the target
}

// Class returns the index of a row's class, or -1 if the model does not know it.
func (t *Truth) Class(row int) int {
	if code := t.targets[0].Codes[row]; code >= 0 {
		return t.classes[code]
	}
	return notFound
}

// Label returns a row's class as its table spells it.
func (t *Truth) Label(row int) string { return t.targets[0].Text(row) }

// Number returns a row's value of one of the numeric targets, in its own units.
func (t *Truth) Number(row, target int) float64 { return t.targets[target].Numbers[row] }

// Weight returns how much a row counts.
func (t *Truth) Weight(row int) float64 { return weightAt(t.Weights, row) }

// newTruth finds the usable rows. The weight column may be nil.
func newTruth(t *Table, targets []*Column, weight *Column) (Truth, error) {
	truth := Truth{Rows: numeric.UpTo(t.Len()), targets: targets}
	for _, c := range targets {
		if err := t.checkFinite(c); err != nil {
			return truth, err
		}
		before := len(truth.Rows)
		truth.Rows = slices.DeleteFunc(truth.Rows, c.missing)
		truth.Tally.Add(Surprise{Column: c.Name, Cause: MissingTarget, Rows: before - len(truth.Rows)})
	}
	if weight == nil {
		return truth, nil
	}
	truth.Weights = weight.Numbers
	for _, row := range truth.Rows {
		if w := truth.Weights[row]; !(w >= 0 && w <= math.MaxFloat32) {
			return truth, t.cellError(weight, row, errors.New("a weight must be a number, 0 or more"))
		}
	}
	truth.Rows = slices.DeleteFunc(truth.Rows, func(row int) bool { return truth.Weights[row] == 0 })
	return truth, nil
}

// matchClasses numbers the target's labels as the model does, and counts those that it lacks.
func (t *Truth) matchClasses(classes []string) {
	target := t.targets[0]
	t.classes = newMatcher(classes).findAll(target.Levels)
	unseen := Surprise{Column: target.Name, Cause: UnseenClass}
	for _, row := range t.Rows {
		if t.Class(row) == notFound {
			unseen.add(1, t.Label(row))
		}
	}
	t.Tally.Add(unseen)
}

// readTruth finds a model's targets in a table, and its weights if the table has them.
func readTruth(t *Table, schema Schema, names, classes []string) (*Truth, error) {
	uses := []Use{Target}
	weighted := slices.IndexFunc(schema, func(f Field) bool { return f.Use == Weight })
	if weighted >= 0 && schema.positions(t.names())[weighted] != notFound {
		uses = append(uses, Weight)
	}
	columns, err := schema.columns(t, uses...)
	if err != nil {
		return nil, err
	}
	var weight *Column
	if weighted >= 0 {
		weight = columns[weighted]
	}
	targets := make([]*Column, len(names))
	for i, name := range names {
		if targets[i] = columns[slices.Index(schema.names(), name)]; classes != nil {
			targets[i] = targets[i].asLabels()
		}
	}
	truth, err := newTruth(t, targets, weight)
	if err == nil && classes != nil {
		truth.matchClasses(classes)
	}
	return &truth, err
}
