package report

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/nnctl/model"
)

func TestRowsKeepTheirRoles(t *testing.T) {
	lines := madeUp(400, 1, twoClasses)
	single, ensemble := train(t, layers(2, softmax), read(t, "a,b,y", lines)), train(t, layers(2, softmax)+`, "ensemble": {}`, read(t, "a,b,y", lines))
	reversed, relabelled := slices.Clone(lines), slices.Clone(lines)
	slices.Reverse(reversed)
	for i := range 20 {
		relabelled[i] = strings.NewReplacer("true", "false", "false", "true").Replace(lines[i])
	}
	type outcome struct {
		Rows     map[string]int
		Shown    string
		Original bool
	}
	for name, c := range map[string]struct {
		ensemble bool
		lines    []string
		want     outcome
	}{
		"the training table":  {false, lines, outcome{map[string]int{"train": 280, "validation": 60, "test": 60}, "test", true}},
		"in another order":    {false, reversed, outcome{map[string]int{"seen": 280, "validation": 60, "new": 60}, "new", false}},
		"with other targets":  {false, relabelled, outcome{map[string]int{"train": 280, "validation": 60, "test": 60}, "test", false}},
		"with more rows":      {false, slices.Concat(lines, madeUp(50, 2, twoClasses)), outcome{map[string]int{"seen": 280, "validation": 60, "new": 110}, "new", false}},
		"folds":               {true, lines, outcome{map[string]int{"out_of_fold": 400}, "out_of_fold", true}},
		"folds and a few new": {true, slices.Concat(reversed, madeUp(3, 2, twoClasses)), outcome{map[string]int{"out_of_fold": 400, "new": 3}, "out_of_fold", false}},
		"new to the folds":    {true, madeUp(50, 2, twoClasses), outcome{map[string]int{"new": 50}, "new", false}},
	} {
		m := single
		if c.ensemble {
			m = ensemble
		}
		r := scored(t, m, read(t, "a,b,y", c.lines))
		got := outcome{map[string]int{}, r.shown.part, r.original}
		for _, g := range r.groups {
			got.Rows[g.part] = len(g.rows)
		}
		if diff := cmp.Diff(c.want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}

	final, got := ensemble.Summary.Final, scored(t, ensemble, read(t, "a,b,y", reversed)).shown.scores["log_loss"]
	if want := final["out_of_fold"]["log_loss"]; math.Abs(got-want) > 1e-6 || math.Abs(got-final["train"]["log_loss"]) < 1e-4 {
		t.Errorf("the folds' log loss is %v, want that out of fold, not that of all members, among %v", got, final)
	}
}

func TestCopiesOfTrainingRowsAreCounted(t *testing.T) {
	table := read(t, "a,b,y", slices.Repeat(madeUp(10, 1, twoClasses), 40))
	for _, spec := range []string{layers(2, softmax), layers(2, softmax) + `, "ensemble": {}`} {
		r := scored(t, train(t, spec, table), table)
		if r.twins != len(r.shown.rows) || len(r.notes()) != 1 {
			t.Errorf("%d of %s have a twin, with notes %q; want all, and one note", r.twins, r.shown.all(), r.notes())
		}
	}
}

func TestATestFileCannotPassTrainingRowsOff(t *testing.T) {
	lines := madeUp(200, 1, twoClasses)
	for _, c := range []struct {
		fresh, rows int
		shown       string
	}{{40, 40, "test"}, {0, 200, "out_of_fold"}} {
		job := must(model.NewJob(must(model.ParseSpec([]byte("{"+layers(2, softmax)+`, "ensemble": {}}`))), read(t, "a,b,y", lines)))
		test := read(t, "a,b,y", slices.Concat(lines[:50], madeUp(c.fresh, 2, twoClasses)))
		r := scored(t, must(job.Run(t.Context(), model.Options{Test: test})), job.Problem.Table)
		if r.shown.part != c.shown || len(r.shown.rows) != c.rows || r.copies != 50 || !r.original || len(r.notes()) != 1 {
			t.Errorf("with %d fresh rows it shows %s, with %d copies, the notes %q, and original %t", c.fresh, r.shown.all(), r.copies, r.notes(), r.original)
		}
	}
}
