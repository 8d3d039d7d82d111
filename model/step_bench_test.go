package model

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"example.com/nnctl/data"
	"example.com/nnctl/layer"
	"example.com/nnctl/loss"
	"example.com/nnctl/optim"
)

// BenchmarkTrainingStep times whole epochs and reports the time of a step. Run it with -cpu to set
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
				steps := 4096 / batch
				if batch == 1 {
					steps = 1000
				}
				l := benchmarkLearner(b, c.widths, batch, steps*batch)
				for b.Loop() {
					if _, err := l.train(b.Context()); err != nil {
						b.Fatal(err)
					}
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N*steps), "ns/op")
			})
		}
	}
}

// benchmarkLearner sets up a sigmoid network with SGD for a batch of 1, and else a ReLU network with Adam.
func benchmarkLearner(b *testing.B, widths []int, batch, rows int) *learner {
	spec := Spec{Loss: loss.CrossEntropy{}, Optimizer: &optim.Adam{}, Training: Training{BatchSize: batch, MaxEpochs: 1}}
	var hidden, last layer.Layer = layer.ReLU{}, layer.Softmax{}
	if batch == 1 {
		hidden, spec.Loss, spec.Optimizer = layer.Sigmoid{}, loss.HalfSquaredError{}, &optim.SGD{LearningRate: 0.25}
	}
	outputs := widths[len(widths)-1]
	if batch == 1 || outputs == 1 {
		last = layer.Sigmoid{}
	}
	for _, units := range widths[1:] {
		spec.Layers = append(spec.Layers, &layer.Dense{Units: units}, hidden)
	}
	spec.Layers[len(spec.Layers)-1] = last
	spec, err := spec.Set("data.task=classification", "data.scale=none", `data.split={"train":1}`)
	if err != nil {
		b.Fatal(err)
	}
	job, err := NewJob(spec, noiseTable(b, rows, widths[0], max(outputs, 2)))
	if err != nil {
		b.Fatal(err)
	}
	if err := job.Split(nil, nil); err != nil {
		b.Fatal(err)
	}
	r, err := job.newRun(Options{})
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(r.close)
	return r.learners[0]
}

func noiseTable(b *testing.B, rows, inputs, classes int) *data.Table {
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
		b.Fatal(err)
	}
	return table
}
