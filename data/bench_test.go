package data_test

import (
	"fmt"
	"sync"
	"testing"

	"example.com/nnctl/data"
)

func normalTable(rows int) *data.Table {
	random := seeded(1)
	columns := generate(30, func(i int) *data.Column { return noise(fmt.Sprint("feature_", i), rows, random) })
	return table(append(columns, numbers("y", generate(rows, func(row int) float64 { return float64(row % 2) })...))...)
}

var millionRows = sync.OnceValue(func() *data.Table { return normalTable(1e6) })

func BenchmarkInputs(b *testing.B) {
	const batch = 250
	for name, spec := range map[string]data.Spec{"plain": {}, "recipe": recipe} {
		e := fit(must(data.NewProblem(millionRows(), spec, false)))
		binding, dst := must(e.Bind(millionRows())), make([]float32, batch*e.Width())
		for order, rows := range map[string][]int{"consecutive": everyRow(1e6), "random": seeded(1).Perm(1e6)} {
			b.Run(name+"/"+order, func(b *testing.B) {
				for i := 0; b.Loop(); i = (i + batch) % len(rows) {
					binding.Inputs(dst, rows[i:i+batch])
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N*batch*30), "ns/cell")
			})
		}
	}
}

func BenchmarkRow(b *testing.B) {
	e := fit(must(data.NewProblem(normalTable(100), data.Spec{}, false)))
	dst, named, ordered := make([]float32, e.Width()), map[string]any{}, noise("", 30, seeded(2)).Numbers
	for i, f := range e.Features {
		named[fmt.Sprint(f.Name)] = ordered[i]
	}
	b.Run("named", func(b *testing.B) {
		for b.Loop() {
			must(0, e.Row(dst, named))
		}
	})
	b.Run("ordered", func(b *testing.B) {
		for b.Loop() {
			must(0, e.Numbers(dst, ordered))
		}
	})
}

func BenchmarkMillionRows(b *testing.B) {
	p := must(data.NewProblem(millionRows(), recipe, false))
	e := fit(p)
	for name, step := range map[string]func(){
		"problem":     func() { must(data.NewProblem(millionRows(), recipe, false)) },
		"split":       func() { must(p.Split(course, 1)) },
		"fit":         func() { fit(p) },
		"bind":        func() { must(e.Bind(p.Table)) },
		"fingerprint": func() { p.Fingerprint(data.Parts{Train: p.Rows}, nil) },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				step()
			}
		})
	}
}
