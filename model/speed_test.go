package model

import (
	"fmt"
	"iter"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"example.com/nnctl/data"
	"example.com/nnctl/internal/part"
	"example.com/nnctl/layer"
	"example.com/nnctl/loss"
	"example.com/nnctl/optim"
)

// BenchmarkTrainingStep times whole epochs and reports the time of a step. GOMAXPROCS sets
// the number of threads.
func BenchmarkTrainingStep(b *testing.B) {
	for _, c := range []struct {
		widths  []int
		batches []int
	}{
		{[]int{2, 3, 1}, []int{1, 32, 1024}},
		{[]int{2, 8, 1}, []int{1}},
		{[]int{30, 32, 2}, []int{1}},
		{[]int{100, 1}, []int{1, 16, 1024}},
		{[]int{10, 7, 7, 7, 7, 7, 3}, []int{1, 2, 16, 256}},
		{[]int{20, 17, 17, 17, 17, 17, 17, 1}, []int{1, 64}},
		{[]int{30, 64, 64, 2}, []int{1, 2, 8, 32, 128, 1024}},
		{[]int{37, 101, 51, 1}, []int{5, 50, 500}},
		{[]int{50, 128, 500}, []int{128}},
		{[]int{200, 96, 96, 96, 5}, []int{128}},
		{[]int{54, 256, 256, 7}, []int{1, 8, 32, 256, 1024}},
		{[]int{784, 512, 256, 10}, []int{1, 4, 32, 256}},
	} {
		for _, batch := range c.batches {
			shape := strings.ReplaceAll(strings.Trim(fmt.Sprint(c.widths), "[]"), " ", "-")
			b.Run(fmt.Sprint(shape, ":", batch), func(b *testing.B) {
				benchmarkSteps(b, learnerFor(b, plainSpec(c.widths, batch), c.widths, max(4096/batch, 1)*batch))
			})
		}
	}
}

// BenchmarkPart times a step of 30-64-64-10 with each layer, loss, optimizer and schedule in turn.
func BenchmarkPart(b *testing.B) {
	for _, batch := range []int{1, 32, 320} {
		for name, spec := range withEachPart(b, batch) {
			b.Run(fmt.Sprint(name, ":", batch), func(b *testing.B) { benchmarkSteps(b, learnerFor(b, spec, partWidths, 3200)) })
		}
	}
}

func benchmarkSteps(b *testing.B, l *learner) {
	for b.Loop() {
		if _, err := l.train(b.Context()); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N*len(l.order)/l.training.BatchSize), "ns/op")
}

func TestAStepAllocatesNothing(t *testing.T) {
	for _, batch := range []int{1, 3, 200} {
		for name, spec := range withEachPart(t, batch) {
			allocations := func(steps int) float64 {
				l := learnerFor(t, spec, partWidths, 20+steps*batch)
				return testing.AllocsPerRun(2, func() { _, _ = l.train(t.Context()) })
			}
			// A thread that starts or parks allocates a little; a step that allocated would add 20.
			if few, many := allocations(1), allocations(21); many > few+15 {
				t.Errorf("%s, batch %d: %v allocations in a short epoch, %v in a longer one", name, batch, few, many)
			}
		}
	}
}

// Some CPUs take a hundred times as long over a denormal number. They would come of saturated
// units, and of moments and weights that decay without a gradient.
func TestLateEpochsHoldNoDenormals(t *testing.T) {
	widths := []int{4, 12, 12, 2}
	for _, optimizer := range []string{
		`{"type": "adam", "learning_rate": 0.5}`, `{"type": "adamw", "learning_rate": 0.5, "weight_decay": 0.2}`,
		`{"type": "rmsprop", "learning_rate": 0.1, "momentum": 0.9}`, `{"type": "sgd", "learning_rate": 0.5, "momentum": 0.9, "weight_decay": 0.05}`,
	} {
		for _, activation := range []string{"relu", "sigmoid", "silu"} {
			spec, err := plainSpec(widths, 8).Set("optimizer="+optimizer, fmt.Sprintf("layers.1=%q", activation))
			if err != nil {
				t.Fatal(err)
			}
			l := learnerFor(t, spec, widths, 8)
			for epoch := range 1500 {
				_, _ = l.train(t.Context())
				for _, x := range slices.Concat(l.net.Values, l.net.Gradients, l.net.updater.memory) {
					if size := max(x, -x); size > 0 && size < 0x1p-126 {
						t.Fatalf("%s with %s: %g in epoch %d", activation, optimizer, x, epoch)
					}
				}
			}
		}
	}
}

// BenchmarkPredictInto times one row of named values through 30-64-64-2.
func BenchmarkPredictInto(b *testing.B) {
	predict := oneRowPredictor(b)
	b.ReportAllocs()
	for b.Loop() {
		predict()
	}
}

func TestPredictIntoAllocatesNothing(t *testing.T) {
	if testing.Short() {
		t.Skip("the race detector, which runs the short tests, empties pools at random")
	}
	if n := testing.AllocsPerRun(100, oneRowPredictor(t)); n > 0 {
		t.Errorf("%v allocations", n)
	}
}

func oneRowPredictor(t testing.TB) func() {
	m, err := Train(t.Context(), plainSpec([]int{30, 64, 64, 2}, 32), noiseTable(t, 100, 30, 2), Options{})
	if err != nil {
		t.Fatal(err)
	}
	row, p := map[string]any{}, &Prediction{}
	for i := range 30 {
		row[fmt.Sprint("c", i)] = float64(i-15) / 10
	}
	return func() {
		if err := m.PredictInto(p, row); err != nil {
			t.Fatal(err)
		}
	}
}

// plainSpec is a sigmoid network with SGD for a batch of 1, and else a ReLU network with Adam.
func plainSpec(widths []int, batch int) Spec {
	spec := Spec{Loss: loss.CrossEntropy{}, Optimizer: &optim.Adam{}, Training: Training{BatchSize: batch, MaxEpochs: 1}}
	var hidden, last layer.Layer = layer.ReLU{}, layer.Softmax{}
	if batch == 1 {
		hidden, spec.Loss, spec.Optimizer = layer.Sigmoid{}, loss.HalfSquaredError{}, &optim.SGD{LearningRate: 0.25}
	}
	if batch == 1 || widths[len(widths)-1] == 1 {
		last = layer.Sigmoid{}
	}
	for _, units := range widths[1:] {
		spec.Layers = append(spec.Layers, &layer.Dense{Units: units}, hidden)
	}
	spec.Layers[len(spec.Layers)-1] = last
	return spec
}

var partWidths = []int{30, 64, 64, 10}

// withEachPart yields a plain spec with each registered part put in. A layer takes the place of the first activation.
func withEachPart(t testing.TB, batch int) iter.Seq2[string, Spec] {
	return func(yield func(string, Spec) bool) {
		for key, family := range []reflect.Type{
			reflect.TypeFor[layer.Layer](), reflect.TypeFor[loss.Loss](), reflect.TypeFor[optim.Optimizer](), reflect.TypeFor[optim.Schedule](),
		} {
			for _, d := range part.FamilyOf(family).Describe() {
				example := strings.ReplaceAll(string(d.Example), "10", "64") // a residual must end as wide as it starts
				spec := plainSpec(partWidths, 2)
				spec.Training.BatchSize = batch
				spec, err := spec.Set([]string{"layers.1=", "loss=", "optimizer=", "training.schedule="}[key] + example)
				if err != nil {
					t.Fatal(err)
				}
				if _, full := spec.Optimizer.(optim.FullBatch); !full && !yield(d.Name, spec) {
					return
				}
			}
		}
	}
}

func learnerFor(t testing.TB, spec Spec, widths []int, rows int) *learner {
	spec, err := spec.Set("data.task=classification", "data.scale=none", `data.split={"train":1}`)
	if err != nil {
		t.Fatal(err)
	}
	job, err := NewJob(spec, noiseTable(t, rows, widths[0], max(widths[len(widths)-1], 2)))
	if err != nil {
		t.Fatal(err)
	}
	if err := job.Split(nil, nil); err != nil {
		t.Fatal(err)
	}
	r, err := job.newRun(Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(r.close)
	return r.learners[0]
}

func noiseTable(t testing.TB, rows, inputs, classes int) *data.Table {
	random, columns := rand.New(rand.NewPCG(1, 2)), make([]*data.Column, inputs+1)
	for j := range columns {
		numbers := make([]float64, rows)
		for i := range numbers {
			if numbers[i] = random.NormFloat64(); j == inputs {
				numbers[i] = float64(i % classes)
			}
		}
		columns[j] = data.NumericColumn(fmt.Sprint("c", j), numbers)
	}
	table, err := data.NewTable(columns...)
	if err != nil {
		t.Fatal(err)
	}
	return table
}
