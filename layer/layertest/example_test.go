package layertest_test

import (
	"fmt"
	"testing"

	"gorgonia.org/tensor"

	"example.com/nnctl/layer"
	"example.com/nnctl/layer/layertest"
)

func init() { layer.Register("square", "x²", Square{}) }

type Square struct{ layer.SameWidth }

func (Square) Forward(x, y *tensor.Dense) {
	for i, v := range layer.Floats(x) {
		layer.Floats(y)[i] = v * v
	}
}

func (Square) Backward(x, _, dy, dx *tensor.Dense) {
	for i, v := range layer.Floats(x) {
		layer.Floats(dx)[i] = layer.Floats(dy)[i] * v // the mistake: the slope is 2x
	}
}

// printer stands in for a test's *testing.T.
type printer struct{ testing.TB }

func (printer) Helper()                           {}
func (printer) Errorf(format string, args ...any) { fmt.Printf(format+"\n", args...) }

func ExampleCheck() {
	layertest.Check(printer{}, Square{})
	// Output: square: gradients: dx[25] is 0.0659, but finite differences give 0.132 in a batch of 7
}
