package layer_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"example.com/nnctl/internal/parttest"
	"example.com/nnctl/layer"
	"example.com/nnctl/layer/layertest"
)

func TestEveryRegisteredLayerKeepsTheRules(t *testing.T) {
	parttest.Each(t, func(t *testing.T, l layer.Layer) { layertest.Check(t, l) })
}

func TestOtherOptionsAndWidthsKeepTheRules(t *testing.T) {
	for _, spec := range []string{
		`{"type": "dense", "units": 1, "bias": false}`,
		`{"type": "dropout", "rate": 0}`,
		`{"type": "dropout", "rate": 0.9}`,
		`{"type": "leaky_relu", "slope": 0}`,
		`{"type": "batch_norm", "momentum": 1}`,
		`{"type": "residual", "layers": ["layer_norm", "gelu", {"type": "dropout", "rate": 0.2}]}`,
		`{"type": "residual", "layers": ["batch_norm", {"type": "residual", "layers": ["relu", "scale"]}]}`,
	} {
		for _, width := range []int{3, 16, 37} {
			t.Run(fmt.Sprint(spec, width), func(t *testing.T) {
				layertest.Check(t, parttest.Decode[layer.Layer](t, spec), layertest.Inputs(width))
			})
		}
	}
	t.Run("a bend after dropout", func(t *testing.T) {
		layertest.Check(t, &layer.Residual{Layers: []layer.Layer{&layer.Dropout{}, layer.Tanh{}}}, layertest.BiasedInTraining())
	})
}

// testDropout holds the mask to the binomial distribution: each place of the 64 that are drawn
// together, each pair of neighbours, and each place from one batch to the next.
func testDropout(t *testing.T) {
	const rows, width = 4000, 64
	ones := slices.Repeat([]float32{1}, rows*width)
	for _, rate := range []float64{0.003, 0.1, 0.5, 0.75, 0.99} {
		net := network(t, layer.Config{Inputs: width, MaxRows: rows, Training: true, Seed: 1}, &layer.Dropout{Rate: &rate})
		mask, next := output(net, ones), output(net, ones)
		var byPlace [width]int
		var dropped, withNeighbour, twice int
		for i, m := range mask {
			if m != 0 {
				parttest.Close(t, "a kept 1", mask[i:i+1], []float64{1 / (1 - rate)}, 1e-7)
				continue
			}
			dropped++
			byPlace[i%width]++
			if i%2 == 0 && mask[i+1] == 0 {
				withNeighbour++
			}
			if next[i] == 0 {
				twice++
			}
		}
		wantBinomial(t, "dropped", dropped, len(mask), rate)
		wantBinomial(t, "dropped with their neighbour", withNeighbour, len(mask)/2, rate*rate)
		wantBinomial(t, "dropped twice running", twice, len(mask), rate*rate)
		for place, count := range byPlace {
			wantBinomial(t, fmt.Sprint("dropped at place ", place), count, rows, rate)
		}
	}
}

func wantBinomial(t *testing.T, what string, count, trials int, chance float64) {
	t.Helper()
	mean := float64(trials) * chance
	if math.Abs(float64(count)-mean) > 4.5*math.Sqrt(mean*(1-chance)) {
		t.Errorf("%d of %d were %s, want about %.0f", count, trials, what, mean)
	}
}

func TestBatchNormTakesOneRowByItsRunningStatistics(t *testing.T) {
	net := network(t, layer.Config{Inputs: 1, MaxRows: 2, Training: true}, &layer.BatchNorm{Momentum: 1})
	forward(net, []float32{1, 5}) // mean 3, unbiased variance 8
	before := slices.Clone(net.Values)
	parttest.Close(t, "y", output(net, []float32{7}), []float64{4 / math.Sqrt(8)}, 1e-6)
	if !slices.Equal(net.Values, before) {
		t.Error("one row changed the running statistics")
	}
}

func TestBatchNormStandardisesALargeSteadyColumn(t *testing.T) {
	const rows = 100_000
	net := network(t, layer.Config{Inputs: 1, MaxRows: rows, Training: true}, &layer.BatchNorm{})
	parttest.Close(t, "y", output(net, slices.Repeat([]float32{9999, 10001}, rows/2))[:2], []float64{-1, 1}, 1e-4)
}

func TestANaNSpoilsOnlyWhatDependsOnIt(t *testing.T) {
	parttest.Each(t, func(t *testing.T, l layer.Layer) {
		const width = 10
		net := network(t, layer.Config{Inputs: width, MaxRows: 2}, l)
		isNaN := func(x float32) bool { return math.IsNaN(float64(x)) }
		for place := range width {
			x := make([]float32, 2*width)
			x[place] = float32(math.NaN())
			if y := output(net, x); !slices.ContainsFunc(y[:len(y)/2], isNaN) || slices.ContainsFunc(y[len(y)/2:], isNaN) {
				t.Fatalf("%v gives %v", x, y)
			}
		}
	})
}

func TestResidualKnowsOfStartValuesInside(t *testing.T) {
	for weights, want := range map[string]bool{"null": false, "[[2]]": true} {
		l := parttest.Decode[layer.Layer](t, `{"type": "residual", "layers": ["tanh", {"type": "dense", "units": 1, "weights": `+weights+`}]}`)
		if got := l.(layer.Preset).HasStartValues(); got != want {
			t.Errorf("weights %s: HasStartValues = %t", weights, got)
		}
	}
}

// BenchmarkStep times Forward and Backward of the layers that go between dense ones.
func BenchmarkStep(b *testing.B) {
	const rows, width = 128, 96
	for _, name := range []string{"relu", "leaky_relu", "elu", "gelu", "silu", "softplus", "scale", "dropout", "layer_norm", "batch_norm"} {
		b.Run(name, func(b *testing.B) {
			l := parttest.Decode[layer.Layer](b, `"`+name+`"`)
			net := network(b, layer.Config{Inputs: width, MaxRows: rows, Training: true, InputGradient: true}, l)
			pass := forward(net, wave(rows*width))
			copy(layer.Floats(pass.Gradients[1]), wave(rows*width))
			for b.Loop() {
				pass.Forward(0, 1)
				pass.Backward(1)
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*rows*width), "ns/number")
		})
	}
}

func wave(count int) []float32 {
	numbers := make([]float32, count)
	for i := range numbers {
		numbers[i] = float32(math.Sin(float64(i * i)))
	}
	return numbers
}
