package report

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"example.com/nnctl/data"
	"example.com/nnctl/data/tablefile"
	"example.com/nnctl/model"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// madeUp returns the lines of a CSV file, each made of two random numbers from 0 to 1.
func madeUp(rows int, seed uint64, line func(a, b float64) string) (lines []string) {
	random := rand.New(rand.NewPCG(seed, 0))
	for range rows {
		lines = append(lines, line(random.Float64(), random.Float64()))
	}
	return lines
}

func twoClasses(a, b float64) string { return fmt.Sprintf("%.6f,%.6f,%t", a, b, a+b > 1) }

func read(t *testing.T, header string, lines []string) *data.Table {
	text := strings.NewReader(header + "\n" + strings.Join(lines, "\n"))
	return must(tablefile.ReadFrom(t.Context(), "made-up.csv", text, data.Format{Header: new(1), Separator: "comma"}, nil))
}

// train runs a spec, given without its outer braces.
func train(t *testing.T, spec string, table *data.Table) *model.Model {
	return must(model.Train(t.Context(), must(model.ParseSpec([]byte("{"+spec+"}"))), table, model.Options{}))
}

// layers returns the part of a spec that trains a small network briefly.
func layers(outputs int, last string) string {
	return fmt.Sprintf(`"layers": [{"type": "dense", "units": 4}, {"type": "tanh"}, {"type": "dense", "units": %d}%s],
		"optimizer": {"type": "adam", "learning_rate": 0.05}, "training": {"max_epochs": 12}`, outputs, last)
}

const softmax = `, {"type": "softmax"}`

func subject(m *model.Model, table *data.Table) Subject {
	return Subject{Model: m, Table: table, Name: "m.safetensors", Program: "nnctl", Flag: func(string) string { return "" }, Quote: func(s string) string { return s }}
}

func scored(t *testing.T, m *model.Model, table *data.Table) *report {
	t.Helper()
	r := &report{Subject: subject(m, table)}
	if err := r.scoreGroups(t.Context()); err != nil {
		t.Fatal(err)
	}
	return r
}

func render(t *testing.T, s Subject) string {
	t.Helper()
	var page bytes.Buffer
	if err := Write(t.Context(), &page, s); err != nil {
		t.Fatal(err)
	}
	return page.String()
}
