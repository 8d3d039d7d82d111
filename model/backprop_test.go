package model_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"example.com/nnctl/data"
	"example.com/nnctl/layer"
	"example.com/nnctl/model"
)

func sigmoid(z float64) float64 { return 1 / (1 + math.Exp(-z)) }

func TestLessonFollowsTheChainRule(t *testing.T) {
	const x, y, rate = 1.5, 0.9, 0.5
	table := must(data.NewTable(data.NumericColumn("x", []float64{x}), data.NumericColumn("y", []float64{y})))
	spec := must(model.ReadSpec("../examples/lesson/spec.json"))
	w1, w2 := 0.8, 0.4
	for step := 1; step <= 10; step++ {
		a1 := sigmoid(x * w1)
		out := sigmoid(a1 * w2)
		halfSquare := (y - out) * (y - out) / 2
		byW2 := (out - y) * out * (1 - out) * a1
		byW1 := (out - y) * out * (1 - out) * w2 * a1 * (1 - a1) * x
		w1, w2 = w1-rate*byW1, w2-rate*byW2

		spec.Training.MaxEpochs = step
		m := train(t, spec, table)
		got := append(weights(m), m.Members[0].History.TrainLoss[step-1])
		if diff := cmp.Diff([]float64{w1, w2, halfSquare}, got, cmpopts.EquateApprox(0, 1e-6)); diff != "" {
			t.Fatalf("w1, w2 and the error in step %d:\n%s", step, diff)
		}
	}
}

// courseStep is the exercise's rule for one sample. It changes w, which is laid out as by weights.
func courseStep(w []float64, h int, x1, x2, target float64) {
	const rate = 0.25
	hidden, biases, v, outBias := w[:2*h], w[2*h:3*h], w[3*h:4*h], &w[4*h]
	y, sum := make([]float64, h), *outBias
	for j := range h {
		y[j] = sigmoid(hidden[2*j]*x1 + hidden[2*j+1]*x2 + biases[j])
		sum += v[j] * y[j]
	}
	out := sigmoid(sum)
	delta := out * (1 - out) * (target - out)
	*outBias += rate * delta
	for j := range h {
		deltaJ := y[j] * (1 - y[j]) * v[j] * delta
		v[j] += rate * delta * y[j]
		hidden[2*j] += rate * deltaJ * x1
		hidden[2*j+1] += rate * deltaJ * x2
		biases[j] += rate * deltaJ
	}
}

func TestCourseNetworkFollowsItsFormulas(t *testing.T) {
	x1, x2, class := []float64{0.3, -1.2, 2, 0.7, -0.4}, []float64{1, 0.5, -1.5, 0, -2}, []float64{1, 0, 0, 1, 0}
	table := must(data.NewTable(data.NumericColumn("x1", x1), data.NumericColumn("x2", x2), data.NumericColumn("class", class)))
	for h := 2; h <= 8; h++ {
		spec := must(must(model.ReadSpec("../examples/course/spec.json")).Set(
			fmt.Sprint("layers.0.units=", h), `data.split={"train": 1}`, "training.shuffle=false"))
		want := weights(must(must(model.NewJob(spec, table)).Untrained()))
		for _, w := range want {
			if w == 0 || math.Abs(w) > 0.5 {
				t.Errorf("h=%d: a weight starts at %v", h, w)
			}
		}
		for epoch := 1; epoch <= 3; epoch++ {
			for i := range class {
				courseStep(want, h, x1[i], x2[i], class[i])
			}
			spec.Training.MaxEpochs = epoch
			if diff := cmp.Diff(want, weights(train(t, spec, table)), cmpopts.EquateApprox(0, 1e-6)); diff != "" {
				t.Fatalf("h=%d, epoch %d:\n%s", h, epoch, diff)
			}
		}
	}
}

// randomBatch sets a network up with random inputs, and one class for each row.
func randomBatch(spec model.Spec, rows, threads int) (*model.Sequential, *model.Batch) {
	net := must(model.NewSequential(spec, layer.Config{Inputs: 5, MaxRows: rows, Training: true, Threads: threads}))
	b, random := net.Batch(rows), rand.New(rand.NewPCG(1, 2))
	for i := range layer.Floats(b.Input) {
		layer.Floats(b.Input)[i] = float32(random.NormFloat64())
	}
	for row := range rows {
		layer.Row(b.Target, row)[random.IntN(net.Outputs())] = 1
	}
	return net, b
}

func TestGradientsMatchFiniteDifferences(t *testing.T) {
	for _, loss := range []string{"half_squared_error", "cross_entropy"} {
		for _, rows := range []int{1, 7} {
			net, b := randomBatch(smallSpec("loss.type="+loss), rows, 1)
			net.Forward(b)
			net.Backward(b)
			for _, p := range net.Params {
				for i := range p.Len() {
					const step = 1.0 / 128
					w := &p.Value[p.Index(i)]
					lossAt := func(x float32) float64 { *w, x = x, *w; defer func() { *w = x }(); return net.Forward(b) }
					want := (lossAt(*w+step) - lossAt(*w-step)) / (2 * step * float64(rows))
					if got := float64(p.Grad[p.Index(i)]); math.Abs(got-want) > 2e-4 {
						t.Errorf("%s on %d rows: %s[%d] has the gradient %g, want %g", loss, rows, p.Name, i, got, want)
					}
				}
			}
		}
	}
}

func TestWeightOfTwoIsARepeatedRow(t *testing.T) {
	column := func(name string, numbers ...float64) *data.Column { return data.NumericColumn(name, numbers) }
	spec := smallSpec(`data={"target": "y", "task": "classification", "scale": "none", "split": {"train": 1}}`, `optimizer={"type": "sgd", "learning_rate": 0.3}`)
	repeated := train(t, spec, must(data.NewTable(column("x", 1, 2, 2, -1), column("y", 0, 1, 1, 2))))
	spec.Data.Weight = "w"
	weighted := train(t, spec, must(data.NewTable(column("x", 1, 2, -1), column("y", 0, 1, 2), column("w", 1, 2, 1))))
	spec.Data.Weight, spec.Training.ClassWeights = "", &model.ClassWeights{Given: map[string]float64{"1": 2}}
	byClass := train(t, spec, must(data.NewTable(column("x", 1, 2, -1), column("y", 0, 1, 2))))
	for _, m := range []*model.Model{weighted, byClass} {
		if diff := cmp.Diff(weights(repeated), weights(m), cmpopts.EquateApprox(0, 1e-5)); diff != "" {
			t.Error(diff)
		}
	}
}

func TestClippingAndGroupsScaleTheStep(t *testing.T) {
	table := madeUp(16, 1)
	step := func(assignments ...string) (length float64, first float64) {
		spec := must(smallSpec(`optimizer={"type": "sgd", "learning_rate": 1}`, "data.split.train=1", "training.max_epochs=1").Set(assignments...))
		before, after := weights(must(must(model.NewJob(spec, table)).Untrained())), weights(train(t, spec, table))
		for i := range before {
			length = math.Hypot(length, after[i]-before[i])
		}
		return length, after[0] - before[0]
	}
	free, first := step()
	if clipped, _ := step("training.clip_norm=0.01"); free < 0.1 || math.Abs(clipped-0.01) > 1e-5 {
		t.Errorf("a step of length %g was clipped to %g, want 0.01", free, clipped)
	}
	if _, halved := step(`training.groups=[{"match": "layers.0", "rate": 0.5}]`); math.Abs(halved-first/2) > 1e-6 {
		t.Errorf("at half the rate a weight moved by %g, want half of %g", halved, first)
	}
}
