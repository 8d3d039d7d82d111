package trace_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/nnctl/data"
	"example.com/nnctl/data/tablefile"
	"example.com/nnctl/internal/trace"
	"example.com/nnctl/model"
)

func checkValues(t *testing.T, s trace.Step, tolerance float64, want map[string]float64) {
	t.Helper()
	got := byName(s)
	for name, value := range want {
		if x, shown := got[name]; !shown || math.Abs(float64(x)-value) > tolerance {
			t.Errorf("%s = %v (shown: %v), want %v", name, x, shown, value)
		}
	}
}

func TestLesson(t *testing.T) {
	const x, y, w1, w2, rate = 1.5, 0.9, 0.8, 0.4, 0.5
	a1 := sigmoid(x * w1)
	out := sigmoid(a1 * w2)
	g2 := (out - y) * out * (1 - out) * a1
	g1 := (out - y) * out * (1 - out) * w2 * a1 * (1 - a1) * x
	after := sigmoid(sigmoid(x*(w1-rate*g1)) * (w2 - rate*g2))
	s := example("lesson", trace.Options{}).Steps[0]
	checkValues(t, s, 2e-7, map[string]float64{
		"z1": x * w1, "a1": a1, "z2": a1 * w2, "ŷ": out, "E": (y - out) * (y - out) / 2,
		"δ1": g1 / x, "δ2": g2 / a1, "∂E/∂w1": g1, "∂E/∂w2": g2,
		"w1+": w1 - rate*g1, "w2+": w2 - rate*g2, "ŷ+": after, "E+": (y - after) * (y - after) / 2,
	})
	for i, want := range []string{
		"∂E/∂ŷ: ŷ − y, ∂ŷ/∂z2: ŷ(1 − ŷ), ∂z2/∂a1: w2, ∂a1/∂z1: a1(1 − a1), ∂z1/∂w1: x",
		"∂E/∂ŷ: ŷ − y, ∂ŷ/∂z2: ŷ(1 − ŷ), ∂z2/∂w2: a1",
	} {
		var factors []string
		for _, f := range s.Weights[i].Factors {
			factors = append(factors, f.Name+": "+f.Formula)
		}
		if got := strings.Join(factors, ", "); got != want {
			t.Errorf("the factors of w%d are %s, want %s", i+1, got, want)
		}
	}
}

// The figures are those of Matt Mazur's "A Step by Step Backpropagation Example".
func TestMazur(t *testing.T) {
	steps := example("mazur", trace.Options{Steps: 10_000}).Steps
	checkValues(t, steps[0], 3e-7, map[string]float64{
		"E": 0.298371109, "E+": 0.291027924, "∂E/∂w1": 0.000438568,
		"w1+": 0.149780716, "w2+": 0.19956143, "w3+": 0.24975114, "w4+": 0.29950229,
		"w5+": 0.35891648, "w6+": 0.408666186, "w7+": 0.511301270, "w8+": 0.561370121,
		"b1+": 0.35, "b4+": 0.6,
	})
	checkValues(t, steps[1], 5e-6, map[string]float64{"ŷ1": 0.015912196, "ŷ2": 0.984065734})
	checkValues(t, steps[1], 5e-8, map[string]float64{"E": 0.0000351085})
	for _, w := range steps[0].Weights {
		if math.Abs(float64(w.Gradient-w.Estimate)) > 1e-6 {
			t.Errorf("%s: the gradient %v is estimated as %v", w.Name, w.Gradient, w.Estimate)
		}
	}
}

func course() (model.Spec, *data.Table) {
	return must(model.ReadSpec("../../examples/course/spec.json")),
		must(tablefile.Read(context.Background(), "../../examples/course/datos.xls", data.Format{}))
}

func TestStartsWhereTrainingDoes(t *testing.T) {
	spec, table := course()
	for _, spec := range []model.Spec{spec, must(spec.Set("seed=7", `ensemble={"folds": 3}`))} {
		want := must(must(model.NewJob(spec, table)).Untrained()).Members[0].Values
		one := must(data.NewTable(data.NumericColumn("a", []float64{1}), data.NumericColumn("b", []float64{2}), data.NumericColumn("c", []float64{1})))
		for _, table := range []*data.Table{table, one} {
			if got := start(spec, table).Members[0].Values; !slices.Equal(got, want) {
				t.Errorf("on %d rows the weights start at %v, and training's at %v", table.Len(), got, want)
			}
		}
	}
}

func TestStepsAreThoseOfTraining(t *testing.T) {
	spec, table := course()
	for _, optimizer := range []string{`{"type": "sgd", "learning_rate": 0.25, "momentum": 0.5}`, "adamw", "rmsprop"} {
		spec := must(spec.Set("optimizer="+optimizer, `data.split={"train": 1}`, "data.scale=standard",
			`training={"batch_size": 1, "max_epochs": 2, "shuffle": false, "clip_norm": 0.1}`))
		trained := must(model.Train(t.Context(), spec, table, model.Options{}))
		m := start(spec, table)
		before := slices.Clone(m.Members[0].Values)
		steps := must(trace.Run(t.Context(), m, table, trace.Options{Steps: 2 * table.Len()})).Steps
		var got, want []float32
		for _, p := range trained.Members[0].Params {
			want = append(want, p.Numbers()...)
			for _, w := range steps[1].Weights {
				if strings.HasPrefix(w.Place, p.Name) {
					got = append(got, w.New)
				}
			}
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s: the weights differ from training's:\n%s", optimizer, diff)
		}
		if !slices.Equal(before, m.Members[0].Values) {
			t.Errorf("%s: the model has changed", optimizer)
		}
	}
}

func TestRowsTakeTurns(t *testing.T) {
	table := must(data.NewTable(data.NumericColumn("x", []float64{1, 2, 3}), data.NumericColumn("y", []float64{0.1, math.NaN(), 0.3})))
	for want, options := range map[string]trace.Options{
		"[1]": {}, "[1 3 1]": {Steps: 3}, "[3 3]": {Rows: []int{3}, Steps: 2}, "[3 1]": {Rows: []int{3, 1}},
	} {
		var rows []int
		for _, s := range run(`{"data": {"scale": "none"}, "layers": [{"type": "dense", "units": 1}]}`, table, options).Steps {
			if rows = append(rows, s.Row); s.Inputs[0].Value != float32(s.Row) {
				t.Errorf("row %d has x = %v", s.Row, s.Inputs[0].Value)
			}
		}
		if fmt.Sprint(rows) != want {
			t.Errorf("%+v takes rows %v, want %s", options, rows, want)
		}
	}
}

func TestSummaryMatchesDetail(t *testing.T) {
	const spec = `{"layers": [{"type": "dense", "units": 60}, "relu", {"type": "dense", "units": 1}], "optimizer": "sgd"}`
	summary := run(spec, oneRow(2, 1), trace.Options{}).Steps[0]
	full := run(spec, oneRow(2, 1), trace.Options{Full: true}).Steps[0]
	if summary.Detail != nil || full.Summary != nil || summary.Outcome != full.Outcome {
		t.Fatalf("the summary is %+v, and the full step %+v", summary, full)
	}
	for _, p := range summary.Summary.Parameters {
		var squares [3]float64
		var steepest float64
		for _, w := range full.Weights {
			if strings.HasPrefix(w.Place, p.Name) {
				for i, x := range []float32{w.Old, w.Gradient, w.Change} {
					squares[i] += float64(x) * float64(x)
				}
				steepest = max(steepest, math.Abs(float64(w.Gradient)))
			}
		}
		for i, got := range []float32{p.Size, p.GradientSize, p.ChangeSize} {
			if want := math.Sqrt(squares[i] / float64(p.Count)); math.Abs(float64(got)-want) > 1e-6*want {
				t.Errorf("%s: size %d is %v, want %v", p.Name, i, got, want)
			}
		}
		if math.Abs(float64(p.Steepest.Gradient)) != steepest || p.Steepest.Verdict != trace.Agrees {
			t.Errorf("%s: the steepest is %+v, want %v", p.Name, p.Steepest, steepest)
		}
	}
	zeros := slices.DeleteFunc(full.Forward[1].Equations, func(e trace.Equation) bool { return e.Value != 0 })
	if got := summary.Summary.Layers[2].Zeros; got != len(zeros) {
		t.Errorf("the ReLU has %d zeros, want %d", got, len(zeros))
	}
}

func TestEndsEarly(t *testing.T) {
	table := oneRow(100, 1)
	m := start(must(model.ParseSpec([]byte(`{"layers": [{"type": "dense", "units": 1}], "optimizer": {"type": "sgd", "learning_rate": 1}}`))), table)
	if _, err := trace.Run(t.Context(), m, table, trace.Options{Steps: 100}); !errors.Is(err, model.ErrDiverged) {
		t.Errorf("a run that overflows gives %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := trace.Run(ctx, m, table, trace.Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled run gives %v", err)
	}
}
