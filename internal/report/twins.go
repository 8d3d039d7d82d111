package report

import (
	"slices"

	"example.com/nnctl/data"
	"example.com/nnctl/model"
)

// rolesByInputs gives each row the most seen role of all the rows that had its inputs.
func (r *report) rolesByInputs(rows []int) ([]data.Role, error) {
	// With one row twice it cannot be the training table, whose rows would be known by their places.
	roles, _, err := r.Model.Fingerprint.Match(r.Model.Encoding.Schema, pick(r.Table, slices.Concat(rows, rows[:1])))
	if err != nil {
		return nil, err
	}
	return roles[:len(rows)], nil
}

// moveCopies counts test rows as seen if they match a training row and came from a file of their own,
// which nothing kept apart from the training file.
func (r *report) moveCopies(rows map[string][]int) error {
	test, split := rows[model.TestPart], r.Model.Spec.Data.Split
	if test == nil || split != nil && split.Test > 0 {
		return nil
	}
	roles, err := r.rolesByInputs(test)
	if err != nil {
		return err
	}
	rows[model.TestPart] = nil
	for i, row := range test {
		part := model.TestPart
		if roles[i] >= data.Trained {
			part = seenPart
		}
		rows[part] = append(rows[part], row)
	}
	r.copies = len(test) - len(rows[model.TestPart])
	return nil
}

func (r *report) countTwins() error {
	g := r.shown
	if g.trainedOn() || g.part == newPart {
		return nil
	}
	roles, err := r.rolesByInputs(g.rows)
	for _, role := range roles {
		if role == data.Trained || role > data.Trained && g.part != model.OutOfFoldPart {
			r.twins++
		}
	}
	return err
}

// manyTwins is false for the few that match in a large table by the chance of their hashes.
func (r *report) manyTwins() bool { return 100*r.twins >= len(r.shown.rows) }
