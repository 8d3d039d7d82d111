package report

import (
	"context"
	"fmt"
	"math"
	"slices"

	"example.com/nnctl/data"
	"example.com/nnctl/model"
)

// The kinds of row that only another table than the training table has.
const (
	newPart  = "new"
	seenPart = "seen"
)

// fewRows are too few to draw, if another held-out group has more.
const fewRows = 30

// A group is the rows of a table that were the same thing to the model.
type group struct {
	part string
	rows []int
	// judge returns the model that scores a row: for a row of a fold, the member that held it out.
	judge func(row int) *model.Model
	*model.Evaluation
	scores model.Scores
}

// noun names one of the group's rows.
func (g *group) noun() string {
	return map[string]string{
		newPart: "unseen row", model.TestPart: "test row", model.ValidationPart: "validation row",
		model.OutOfFoldPart: "out-of-fold row", model.TrainPart: "training row", seenPart: "seen row",
	}[g.part]
}

// some names n of the group's rows, as in "1,000 of the 5,000 test rows".
func (g *group) some(n int) string {
	all := "the " + count(len(g.rows), g.noun())
	if n < len(g.rows) {
		return "a random " + grouped(n) + " of " + all
	}
	return all
}

func (g *group) all() string { return g.some(len(g.rows)) }

func (g *group) trainedOn() bool { return g.part == model.TrainPart || g.part == seenPart }

// scoreGroups sorts the rows that have a target into groups, scores them, and picks the one to draw.
func (r *report) scoreGroups(ctx context.Context) error {
	truth, err := r.Model.Encoding.Truth(r.Table)
	if err != nil {
		return err
	}
	if len(truth.Rows) == 0 {
		return fmt.Errorf("%s has no row with a value of %q to score", r.Table.Source, r.Model.Encoding.Targets[0])
	}
	roles, err := r.roles()
	if err != nil {
		return err
	}
	judge := r.judge(roles)
	rows := map[string][]int{}
	for _, row := range truth.Rows {
		part := r.part(roles[row])
		rows[part] = append(rows[part], row)
	}
	if err := r.moveCopies(rows); err != nil {
		return err
	}
	for _, part := range []string{newPart, model.TestPart, model.ValidationPart, model.OutOfFoldPart, model.TrainPart, seenPart} {
		if len(rows[part]) == 0 {
			continue
		}
		g := &group{part: part, rows: rows[part], judge: judge}
		if g.Evaluation, err = r.evaluate(ctx, r.Table, g.rows, g.judge); err != nil {
			return err
		}
		g.scores, r.groups = g.Scores(), append(r.groups, g)
		if r.shown == nil || len(r.shown.rows) < fewRows && len(g.rows) >= fewRows && !g.trainedOn() {
			r.shown = g
		} else {
			g.Evaluation = nil // a million rows of a hundred classes are large
		}
	}
	r.original = r.original && !slices.ContainsFunc(r.groups, r.scoresOtherwise)
	return r.countTwins()
}

// roles tells what each row was to the model. In the fingerprint the training table comes first,
// and any files of validation and test rows follow it.
func (r *report) roles() ([]data.Role, error) {
	all, schema := r.Model.Fingerprint, r.Model.Encoding.Schema
	n := min(r.Table.Len(), len(all.Roles), len(all.Hashes)/4)
	first := data.Fingerprint{Hashes: all.Hashes[:4*n], Roles: all.Roles[:n]}
	roles, same, err := first.Match(schema, r.Table)
	trained := 0
	for _, role := range roles {
		if role >= data.Trained {
			trained++
		}
	}
	r.original = same && trained == r.Model.Summary.Rows[model.TrainPart]
	if err == nil && !r.original {
		roles, _, err = all.Match(schema, r.Table)
	}
	return roles, err
}

func (r *report) part(role data.Role) string {
	switch fold, held := role.Fold(); {
	case held && fold < len(r.Model.Members):
		return model.OutOfFoldPart
	case role >= data.Trained && r.original:
		return model.TrainPart
	case role >= data.Trained:
		return seenPart
	case role == data.Validated:
		return model.ValidationPart
	case role == data.Tested && r.original:
		return model.TestPart
	}
	return newPart
}

func (r *report) judge(roles []data.Role) func(row int) *model.Model {
	var members []*model.Model
	if e := r.Model.Spec.Ensemble; e != nil {
		for fold := range e.Folds {
			member, err := r.Model.HoldingOut(fold, r.Table, roles)
			if err != nil { // it is not the training table, and has a new class or no weights
				member = r.Model.Only(r.Model.Members[fold])
			}
			members = append(members, member)
		}
	}
	return func(row int) *model.Model {
		if fold, held := roles[row].Fold(); held && fold < len(members) {
			return members[fold]
		}
		return r.Model
	}
}

// scoresOtherwise reports whether a group scores unlike it did in training. The fingerprint knows
// only inputs, so this is how changed targets show.
func (r *report) scoresOtherwise(g *group) bool {
	then, name := r.Model.Summary.Final[g.part], r.keenMetric().Name
	if r.copies > 0 && (g.part == model.TestPart || g.part == seenPart) {
		return false // training scored these two as one
	}
	if then["rows"] != g.scores["rows"] {
		return g.part != model.TrainPart // an ensemble that was trained further holds some of these out
	}
	if g.part == model.OutOfFoldPart && r.Model.Spec.Ensemble.Repeats > 1 {
		return false // the fingerprint has the first repeat's folds only
	}
	return math.Abs(then[name]-g.scores[name]) > 1e-4*math.Abs(then[name])+1e-6
}
