package optim_test

import (
	"math"
	"slices"
	"testing"

	"example.com/nnctl/internal/part"
	"example.com/nnctl/internal/parttest"
	"example.com/nnctl/optim"
)

func span(o optim.Optimizer, weights ...float32) *optim.Span {
	s := &optim.Span{Weights: slices.Clone(weights), RateFactor: 1, DecayFactor: 1}
	for range o.Memory() {
		s.Memory = append(s.Memory, make([]float32, len(weights)))
	}
	return s
}

func step(o optim.Optimizer, s *optim.Span, gradients []float32) {
	s.Gradients = gradients
	s.Step++
	o.Update(s)
}

type recording struct {
	Start     []float32
	Gradients [][]float32
	Weights   [][]float64
}

func TestOptimizersMatchPyTorch(t *testing.T) {
	parttest.Recorded(t, "optimizers", func(t *testing.T, o optim.Optimizer, want recording) {
		s := span(o, want.Start...)
		for i, gradients := range want.Gradients {
			step(o, s, gradients)
			parttest.Close(t, "weights", s.Weights, want.Weights[i], 5e-6)
		}
	}, nil)
}

func TestFactorsScaleTheRateAndTheDecay(t *testing.T) {
	set := func(t *testing.T, o optim.Optimizer, rate, decay string) optim.Optimizer {
		assignments := []string{"0.learning_rate=" + rate, "0.weight_decay=" + decay}
		if part.Name(o) == "rprop" {
			assignments = assignments[:1] // it has no decay
		}
		changed, err := part.Set([]optim.Optimizer{o}, assignments...)
		if err != nil {
			t.Fatal(err)
		}
		return changed[0]
	}
	parttest.Each(t, func(t *testing.T, o optim.Optimizer) {
		plain, factored := set(t, o, "0.125", "0.5"), set(t, o, "0.5", "0.25")
		want, got := span(o, 1, -2), span(o, 1, -2)
		got.RateFactor, got.DecayFactor = 0.25, 2
		for range 3 {
			step(plain, want, []float32{0.5, 0.25})
			step(factored, got, []float32{0.5, 0.25})
		}
		if !slices.Equal(got.Weights, want.Weights) {
			t.Errorf("got %v, want %v", got.Weights, want.Weights)
		}
	})
}

func TestARateFactorOfZeroFreezesTheWeights(t *testing.T) {
	parttest.Each(t, func(t *testing.T, o optim.Optimizer) {
		s := span(o, 0, 1)
		s.RateFactor = 0
		for range 20 {
			step(o, s, []float32{1, -1})
		}
		parttest.Close(t, "weights", s.Weights, []float64{0, 1}, 0)
	})
}

func TestPaddingExtremesAndNaN(t *testing.T) {
	parttest.Each(t, func(t *testing.T, o optim.Optimizer) {
		s := span(o, 0, 0, 0, 0)
		for range 200 {
			step(o, s, []float32{0, 1e4, -1e4, float32(math.NaN())})
		}
		if w := s.Weights; w[0] != 0 || !(w[1] < 0 && w[1] > -1e5) || w[2] != -w[1] || !math.IsNaN(float64(w[3])) {
			t.Errorf("gradients of 0, ±1e4 and NaN lead to %v", w)
		}
	})
}

func TestUpdateAllocatesNothing(t *testing.T) {
	parttest.Each(t, func(t *testing.T, o optim.Optimizer) {
		s, gradients := span(o, 1, 2), []float32{3, 4}
		if count := testing.AllocsPerRun(10, func() { step(o, s, gradients) }); count > 0 {
			t.Errorf("%g allocations", count)
		}
	})
}
