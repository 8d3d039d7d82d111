package loss_test

import (
	"math"
	"slices"
	"testing"

	"gorgonia.org/tensor"

	"example.com/nnctl/internal/parttest"
	"example.com/nnctl/layer"
	"example.com/nnctl/loss"
)

// batch makes outputs of the scores: through the last layer if there is one, or else as they are.
func batch(last layer.Layer, rows int, scores, target []float32) *loss.Batch {
	matrix := func(numbers []float32) *tensor.Dense {
		return tensor.New(tensor.WithShape(rows, len(numbers)/rows), tensor.WithBacking(slices.Clone(numbers)))
	}
	b := &loss.Batch{
		Logits: matrix(scores), Output: matrix(scores), Target: matrix(target),
		Gradient: matrix(slices.Repeat([]float32{7}, len(scores))), Losses: slices.Repeat([]float64{7}, rows),
	}
	if last != nil {
		last.Forward(b.Logits, b.Output)
	}
	return b
}

type recording struct {
	Last             string
	Scores, Target   []float32
	Losses, Gradient []float64
}

func TestLossesMatchPyTorch(t *testing.T) {
	lastLayers := map[string]layer.Layer{"softmax": layer.Softmax{}, "sigmoid": layer.Sigmoid{}}
	parttest.Recorded(t, "losses", func(t *testing.T, l loss.Loss, want recording) {
		b := batch(lastLayers[want.Last], len(want.Losses), want.Scores, want.Target)
		l.Evaluate(b)
		parttest.Close(t, "losses", b.Losses, want.Losses, 1e-6)
		parttest.Close(t, "gradient", layer.Floats(b.Gradient), want.Gradient, 1e-6)
	}, nil)
}

func lastLayerFor(l loss.Loss, width int) layer.Layer {
	if _, ok := l.(loss.OnLogits); !ok {
		return nil
	}
	if width == 1 {
		return layer.Sigmoid{}
	}
	return layer.Softmax{}
}

func TestANaNSpoilsItsRowAndNoOther(t *testing.T) {
	parttest.Each(t, func(t *testing.T, l loss.Loss) {
		for _, width := range []int{1, 3} {
			for place := range 2 * width { // among the first row's scores, then its targets
				numbers := [2][]float32{make([]float32, 2*width), make([]float32, 2*width)}
				numbers[place/width][place%width] = float32(math.NaN())
				b := batch(lastLayerFor(l, width), 2, numbers[0], numbers[1])
				l.Evaluate(b)
				gradient := layer.Floats(b.Gradient)
				if !math.IsNaN(b.Losses[0]) || !math.IsNaN(float64(gradient[place%width])) || math.IsNaN(b.Losses[1]+float64(gradient[width])) {
					t.Errorf("%v gives losses %v and gradient %v", numbers, b.Losses, gradient)
				}
			}
		}
	})
}

func TestEvaluateAllocatesNothing(t *testing.T) {
	parttest.Each(t, func(t *testing.T, l loss.Loss) {
		b := batch(lastLayerFor(l, 2), 2, []float32{1, 2, 3, 4}, []float32{0, 1, 1, 0})
		if count := testing.AllocsPerRun(10, func() { l.Evaluate(b) }); count > 0 {
			t.Errorf("%g allocations", count)
		}
	})
}
