package data_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"example.com/nnctl/data"
)

var (
	nan       = math.NaN()
	unbounded = data.Output{Width: 1, Low: math.Inf(-1), High: math.Inf(1)}
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func numbers(name string, values ...float64) *data.Column { return data.NumericColumn(name, values) }

// labels makes a column from labels between bars.
func labels(name, values string) *data.Column {
	return data.CategoricalColumn(name, strings.Split(values, "|"))
}

func ofKind(kind data.Kind, c *data.Column) *data.Column {
	c.Kind = kind
	return c
}

func generate[T any](n int, value func(row int) T) []T {
	values := make([]T, n)
	for row := range values {
		values[row] = value(row)
	}
	return values
}

func everyRow(n int) []int { return generate(n, func(row int) int { return row }) }

func noise(name string, rows int, random *rand.Rand) *data.Column {
	return data.NumericColumn(name, generate(rows, func(int) float64 { return random.NormFloat64() }))
}

func numbered(name string, rows int, number func(row int) int) *data.Column {
	return data.CategoricalColumn(name, generate(rows, func(row int) string { return fmt.Sprint("c", number(row)) }))
}

func seeded(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0)) }

func table(columns ...*data.Column) *data.Table { return must(data.NewTable(columns...)) }

func problem(spec data.Spec, columns ...*data.Column) *data.Problem {
	return must(data.NewProblem(table(columns...), spec, false))
}

// fit fits on all of a problem's rows, for a linear last layer.
func fit(p *data.Problem) *data.Encoding {
	e, out := must(data.FitInputs(p, p.Rows)), unbounded
	out.Width = max(len(p.Classes), len(p.Spec.Target))
	return must(e, e.FitTargets(p, p.Rows, out))
}

func inputs(e *data.Encoding, t *data.Table) []float32 {
	dst := generate(t.Len()*e.Width(), func(int) float32 { return 99 }) // every input must be written
	must(e.Bind(t)).Inputs(dst, everyRow(t.Len()))
	return dst
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

func near[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateApprox(0, 2e-6)); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

func refused(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Errorf("got the error %v, want one with %q", err, words)
	}
}

func noted(t *testing.T, notes []string, words string, want bool) {
	t.Helper()
	if strings.Contains(strings.Join(notes, "\n"), words) != want {
		t.Errorf("a note with %q: want %v, got %q", words, want, notes)
	}
}
