package data_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"example.com/nnctl/data"
)

func TestFingerprintKnowsRowsInAnotherFile(t *testing.T) {
	const rows = 200
	x, c := noise("x", rows, seeded(1)), numbered("c", rows, func(row int) int { return row % 7 })
	p := problem(data.Spec{}, x, c, numbered("y", rows, func(row int) int { return row % 2 }))
	parts := must(p.Split(course, 1))
	var f data.Fingerprint
	must(0, json.Unmarshal(must(json.Marshal(p.Fingerprint(parts, nil))), &f))

	want := make([]data.Role, rows)
	for role, part := range map[data.Role][]int{data.Trained: parts.Train, data.Validated: parts.Validation, data.Tested: parts.Test} {
		for _, row := range part {
			want[row] = role
		}
	}
	roles, same, err := f.Match(p.Schema, p.Table)
	equal(t, []any{roles, same, err}, []any{want, true, nil})

	// Reversed, cut, extended, in capitals and with 32-bit numbers.
	later := table(
		data.CategoricalColumn("C", append(generate(50, func(i int) string { return strings.ToUpper(c.Text(49 - i)) }), "c0")),
		data.NumericColumn("x", append(generate(50, func(i int) float64 { return float64(float32(x.Numbers[49-i])) }), 0.123)))
	slices.Reverse(want[:50])
	roles, same, err = f.Match(p.Schema, later)
	equal(t, []any{roles, same, err}, []any{append(want[:50], data.Unseen), false, nil})

	f.Roles = f.Roles[1:]
	_, _, err = f.Match(p.Schema, later)
	refused(t, err, "damaged")
}

func TestRepeatedRowTakesTheMostSeenRole(t *testing.T) {
	p := problem(data.Spec{}, numbers("x", 1, 1, 2, 2, 3), labels("y", "a|b|a|b|a"))
	folds := []data.Parts{{Validation: []int{0, 2}}, {Validation: []int{3, 4}}}
	roles, _, err := p.Fingerprint(data.Parts{Train: []int{0, 2, 3, 4}, Test: []int{1}}, folds).Match(p.Schema, table(numbers("x", 1, 2, 3)))
	first, _ := must(roles, err)[0].Fold()
	last, held := roles[2].Fold()
	equal(t, []any{first, roles[1], last, held}, []any{0, data.Trained, 1, true})
}

func TestDigestFollowsUsedValuesAlone(t *testing.T) {
	digest := func(x, ignored float64, y string) string {
		return problem(data.Spec{Ignore: data.Names{"i"}}, numbers("x", 1, x), numbers("i", 1, ignored), labels("y", y)).Digest()
	}
	base := digest(2, 2, "a|b")
	equal(t, []bool{digest(2, 3, "a|b") == base, digest(2+1e-12, 2, "a|b") == base, digest(2, 2, "b|a") == base}, []bool{true, false, false})
}
