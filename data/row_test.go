package data_test

import (
	"encoding/json"
	"fmt"
	"math"
	"regexp"
	"slices"
	"testing"
	"time"

	"example.com/nnctl/data"
)

// mixed returns a problem with every kind of column, and its rows as Go values.
func mixed(spec data.Spec, rows int) (*data.Problem, []map[string]any) {
	random := seeded(1)
	x := noise("x", rows, random)
	x.Numbers[1] = nan
	dates := generate(rows, func(int) time.Time { return time.Unix(random.Int64N(1e9), 0) })
	codes := generate(rows, func(int) string { return fmt.Sprint(random.IntN(4)) })
	paid := generate(rows, func(int) string { return []string{"no", "yes"}[random.IntN(2)] })
	zone := numbered("zone", rows, func(row int) int { return row % 6 })
	spec.MaxCategories = 4
	p := problem(spec, x, data.DateColumn("when", dates), data.CategoricalColumn("code", codes),
		ofKind(data.Boolean, data.CategoricalColumn("paid", paid)), zone, numbered("y", rows, func(row int) int { return row % 3 }))
	return p, generate(rows, func(row int) map[string]any {
		return map[string]any{
			"x": x.Numbers[row], "when": dates[row], "code": codes[row][0] - '0', "paid": paid[row] == "yes", "zone": zone.Text(row),
		}
	})
}

func TestRowEqualsBatchAfterSaving(t *testing.T) {
	for _, spec := range []data.Spec{{}, recipe, {Scale: data.Unscaled}} {
		p, rows := mixed(spec, 150)
		var e data.Encoding
		must(0, json.Unmarshal(must(json.Marshal(fit(p))), &e))
		batch, got := inputs(fit(p), p.Table), make([]float32, e.Width())
		for row, values := range rows {
			must(0, e.Row(got, values))
			equal(t, got, batch[row*e.Width():][:e.Width()])
		}
		binding, scattered := must(e.Bind(p.Table)), []int{7}
		equal(t, testing.AllocsPerRun(10, func() {
			must(0, e.Row(got, rows[0]))
			binding.Inputs(got, scattered)
		}), 0)
		equal(t, got, batch[7*e.Width():][:e.Width()])
	}
}

func TestRowTakesEveryFormOfAValue(t *testing.T) {
	type plan string
	e := fit(problem(data.Spec{Scale: data.Unscaled}, numbers("x", 0, 4), labels("c", "12345678901234567|true"), labels("y", "a|b")))
	got := make([]float32, 3)
	for _, c := range []struct {
		x, c any
		want []float32
	}{
		{float32(1.5), int64(12345678901234567), []float32{1.5, 1, 0}},
		{" 2.5", plan("TRUE"), []float32{2.5, 0, 1}},
		{true, true, []float32{1, 0, 1}},
		{new(3), int64(12345678901234568), []float32{3, 0, 0}},
		{(*int)(nil), nil, []float32{2, 1, 0}},
		{"NA", "", []float32{2, 1, 0}},
	} {
		must(0, e.Row(got, map[string]any{" X": c.x, "c": c.c, "extra": 1}))
		equal(t, got, c.want)
	}
	refused(t, e.Row(got, map[string]any{"x": 1}), `lacks the model's input column "c"`)
	refused(t, e.Values(got, []any{"one", 1}), `column "x": "one" is not a number`)
	refused(t, e.Values(got, []any{time.Now(), 1}), "cannot take a time.Time")
	refused(t, e.Numbers(got, []float64{1}), "the model takes 2")
}

// Each value of a saved encoding is replaced in turn. What still loads must work.
func TestDamagedEncodingIsRefusedOrWorks(t *testing.T) {
	p, rows := mixed(data.Spec{Scale: data.Robust, Clip: 3, Bins: 3}, 60)
	saved, refusals := string(must(json.Marshal(fit(p)))), 0
	for _, at := range regexp.MustCompile(`"[^"]*"|[-\d.e+]{1,}|\[[^][]*\]|true`).FindAllStringIndex(saved, -1) {
		for _, damage := range []string{"-2", "0", "9000000000000000000", "1e308", "1e-320", `"x"`, `"numeric"`, `"target"`, "[]", "[1]", "null"} {
			var e data.Encoding
			if json.Unmarshal([]byte(saved[:at[0]]+damage+saved[at[1]:]), &e) != nil {
				refusals++
				continue
			}
			got := make([]float32, len(e.InputNames()))
			if e.Row(got, rows[1]) == nil && slices.ContainsFunc(got, func(x float32) bool { return math.IsNaN(float64(x - x)) }) {
				t.Errorf("%s for %s gives %v", damage, saved[at[0]:at[1]], got)
			}
			if binding, err := e.Bind(p.Table); err == nil {
				binding.Inputs(got, []int{2})
			}
			if truth, err := e.Truth(p.Table); err == nil {
				e.EncodeTargets(make([]float32, e.Outputs), truth, []int{2})
			}
		}
	}
	if refusals == 0 {
		t.Error("no damage was refused")
	}
}
