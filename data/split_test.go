package data_test

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"example.com/nnctl/data"
)

var course = data.Split{Train: 0.3, Validation: 0.3, Test: 0.4}

func lists(parts data.Parts) [][]int { return [][]int{parts.Train, parts.Validation, parts.Test} }

func classProblem(rows int, spec data.Spec, class func(row int) int, more ...*data.Column) *data.Problem {
	return problem(spec, append(more, noise("x", rows, seeded(1)), numbered("y", rows, class))...)
}

func count(rows []int, holds func(row int) bool) float64 {
	return float64(len(rows) - len(slices.DeleteFunc(slices.Clone(rows), holds)))
}

func checkPartition(t rapid.TB, parts [][]int, rows []int) {
	all := slices.Sorted(slices.Values(slices.Concat(parts...)))
	if !slices.Equal(all, rows) || slices.ContainsFunc(parts, func(part []int) bool { return !slices.IsSorted(part) }) {
		t.Fatalf("%v are not ascending parts of %v", parts, rows)
	}
}

func TestSplitIsExactAndStratified(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rows, classes := rapid.IntRange(20, 400).Draw(t, "rows"), rapid.IntRange(2, 5).Draw(t, "classes")
		train := rapid.IntRange(3, 8).Draw(t, "train")
		validation := rapid.IntRange(0, 10-train).Draw(t, "validation")
		shares := []float64{float64(train) / 10, float64(validation) / 10, float64(10-train-validation) / 10}
		p := classProblem(rows, data.Spec{}, func(row int) int { return (row * row / 3) % classes })
		parts := lists(must(p.Split(data.Split{Train: shares[0], Validation: shares[1], Test: shares[2]}, rapid.Uint64().Draw(t, "seed"))))
		checkPartition(t, parts, p.Rows)
		for i, part := range parts {
			if math.Abs(float64(len(part))-shares[i]*float64(rows)) >= 1 {
				t.Fatalf("part %d has %d rows", i, len(part))
			}
			for class := range p.Classes {
				of := func(row int) bool { return p.Class(row) == class }
				if got, fair := count(part, of), count(p.Rows, of)*float64(len(part))/float64(rows); math.Abs(got-fair) >= 2 {
					t.Fatalf("part %d has %v rows of class %d, not about %v", i, got, class, fair)
				}
			}
		}
	})
}

func TestSplitFollowsTheSeed(t *testing.T) {
	p := problem(data.Spec{}, noise("x", 1000, seeded(1)), noise("y", 1000, seeded(2)))
	first, second := must(p.Split(course, 1)), must(p.Split(course, 2))
	equal(t, must(p.Split(course, 1)), first)
	if shared := count(first.Test, func(row int) bool { return slices.Contains(second.Test, row) }); shared < 120 || shared > 200 {
		t.Errorf("two seeds share %v test rows, and chance would give 160", shared)
	}
	top := slices.Sorted(slices.Values(p.Table.Columns[1].Numbers))[900]
	equal(t, count(first.Test, func(row int) bool { return p.Number(row, 0) >= top }), 40)
}

func TestEveryClassTrains(t *testing.T) {
	p := classProblem(100, data.Spec{}, func(row int) int { return min(row, 20) })
	for seed := range uint64(20) {
		parts := must(p.Split(course, seed))
		equal(t, parts.Train[:20], everyRow(20))
		equal(t, len(parts.Train), 30)
	}
}

func TestRedrawKeepsTheTestRows(t *testing.T) {
	p := classProblem(100, data.Spec{}, func(row int) int { return row % 2 })
	parts := must(p.Split(course, 1))
	again := must(p.Redraw(parts, 2))
	checkPartition(t, lists(again), p.Rows)
	equal(t, again.Test, parts.Test)
	if len(again.Train) != 30 || slices.Equal(again.Train, parts.Train) {
		t.Errorf("%v was redrawn as %v", parts.Train, again.Train)
	}
}

func TestFileOrder(t *testing.T) {
	split := course
	split.Order = data.FileOrder
	p := classProblem(10, data.Spec{Split: &split}, func(row int) int { return row % 2 })
	equal(t, lists(must(p.Split(split, 1))), [][]int{{0, 1, 2}, {3, 4, 5}, {6, 7, 8, 9}})
	equal(t, must(p.Folds(everyRow(6), 3, 1))[1], data.Parts{Train: []int{0, 1, 4, 5}, Validation: []int{2, 3}})
}

func TestGroupsStayTogether(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		groups := append(rapid.SliceOfN(rapid.IntRange(0, 30), 10, 200).Draw(t, "groups"), 0, 1, 2)
		split := data.Split{Train: 0.8, Validation: 0.1, Test: 0.1, Group: "g"}
		split.Order = rapid.SampledFrom([]data.Order{data.Shuffled, data.FileOrder}).Draw(t, "order")
		p := classProblem(len(groups), data.Spec{Split: &split}, func(row int) int { return row % 3 },
			numbered("g", len(groups), func(row int) int { return groups[row] }))
		seed := rapid.Uint64().Draw(t, "seed")
		folds := must(p.Folds(p.Rows, 3, seed))
		for _, parts := range [][][]int{lists(must(p.Split(split, seed))), {folds[0].Validation, folds[1].Validation, folds[2].Validation}} {
			checkPartition(t, parts, p.Rows)
			home := map[int]int{}
			for i, part := range parts {
				for _, row := range part {
					if before, seen := home[groups[row]]; seen && before != i {
						t.Fatalf("group %d is in two parts", groups[row])
					}
					home[groups[row]] = i
				}
				if len(part) == 0 || p.Schema[0].Use != data.Unused {
					t.Fatalf("part %d has %d rows, and the group column is %s", i, len(part), p.Schema[0].Use)
				}
			}
		}
	})
}

func TestFoldsShareRareClassesEvenly(t *testing.T) {
	p := classProblem(503, data.Spec{}, func(row int) int { return min(row/10, 1) })
	for _, fold := range must(p.Folds(p.Rows, 5, 1)) {
		checkPartition(t, lists(fold), p.Rows)
		equal(t, len(fold.Validation)/2, 50)
		equal(t, count(fold.Validation, func(row int) bool { return p.Class(row) == 0 }), 2)
	}
}

func TestSplitsAreRefused(t *testing.T) {
	p := classProblem(4, data.Spec{}, func(row int) int { return row % 2 })
	for want, split := range map[string]data.Split{
		"add up to 1":          {Train: 0.7, Test: 0.2},
		"above 0":              {Test: 1},
		"leaves none for test": {Train: 0.9, Test: 0.1},
		"2 groups, too few":    {Train: 0.5, Validation: 0.25, Test: 0.25, Group: "y"},
		"neither shuffled":     {Train: 1, Order: "sorted"},
	} {
		_, err := p.Split(split, 1)
		refused(t, err, want)
	}
	_, err := p.Folds(p.Rows, 5, 1)
	refused(t, err, "too few rows for 5 folds")
	_, err = p.Folds(p.Rows, 1, 1)
	refused(t, err, "from 2 to")
}
