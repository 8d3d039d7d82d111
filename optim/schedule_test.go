package optim_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"example.com/nnctl/internal/part"
	"example.com/nnctl/internal/parttest"
	"example.com/nnctl/optim"
)

// progress is the state before a step of a run with the given loss in each epoch.
func progress(step, steps int, losses []float64) *optim.Progress {
	epoch := step * len(losses) / steps
	return &optim.Progress{Step: step, Steps: steps, Epoch: epoch, Epochs: len(losses), Losses: losses[:epoch]}
}

func factors(s optim.Schedule, steps int, losses []float64) []float64 {
	all := make([]float64, steps)
	for step := range all {
		all[step] = s.Factor(progress(step, steps, losses))
	}
	return all
}

func TestSchedulesMatchPyTorch(t *testing.T) {
	parttest.Recorded(t, "schedules", func(t *testing.T, s optim.Schedule, want struct{ Losses, Factors []float64 }) {
		parttest.Close(t, "factors", factors(s, len(want.Factors), want.Losses), want.Factors, 1e-9)
	}, map[string]func(*testing.T){"cycles": testCycles})
}

// testCycles finds the waves where they belong: the k-th of n ends at t = (2ᵏ − 1) / (2ⁿ − 1).
func testCycles(t *testing.T) {
	const firstWave = 1000
	for spec, want := range map[string][]float64{
		`"cycles"`:                       {1000, 3000, 7000, 15000},
		`{"type": "cycles", "count": 2}`: {1000, 3000},
	} {
		all := append(factors(parttest.Decode[optim.Schedule](t, spec), int(slices.Max(want)), []float64{1}), 1)
		var troughs []float64
		for i := 1; i < len(all)-1; i++ {
			if all[i] < all[i-1] && all[i] < all[i+1] {
				troughs = append(troughs, float64(i))
			}
		}
		parttest.Close(t, "troughs", troughs, want, 1.0/firstWave)
		// The first wave is halfway up at 2^¼ − 1 of its length, and at its top at √2 − 1.
		parttest.Close(t, "start, halfway, top", []float64{all[0], all[189], all[414]}, []float64{0, 0.5, 1}, 2e-3)
	}
}

func TestAFactorDependsOnProgressAlone(t *testing.T) {
	parttest.Each(t, func(t *testing.T, s optim.Schedule) {
		rapid.Check(t, func(t *rapid.T) {
			losses := rapid.SliceOfN(rapid.Float64Range(-1, 1), 1, 60).Draw(t, "losses")
			steps := len(losses) * rapid.IntRange(1, 3).Draw(t, "steps in an epoch")
			step := rapid.IntRange(0, steps-1).Draw(t, "step")
			copies, err := part.Clone("", []optim.Schedule{s, s})
			if err != nil {
				t.Fatal(err)
			}
			want, at := factors(copies[0], steps, losses)[step], progress(step, steps, losses)
			if rewound, resumed := copies[0].Factor(at), copies[1].Factor(at); rewound != want || resumed != want || !(want > 0 && want <= 1) {
				t.Fatalf("%g in one run, %g when rewound, %g when resumed", want, rewound, resumed)
			}
		})
	})
}

func TestAWarmUpMayFillTheRun(t *testing.T) {
	parttest.Close(t, "factors", factors(optim.Cosine{WarmupEpochs: 3}, 3, make([]float64, 3)), []float64{0.25, 0.5, 0.75}, 0)
}
