package layer_test

import (
	"testing"

	"example.com/nnctl/internal/parttest"
	"example.com/nnctl/layer"
	"example.com/nnctl/layer/formula"
)

// That each formula is right is one of the rules of layertest.Check.
func TestEveryRegisteredLayerHasAFormula(t *testing.T) {
	parttest.Each(t, func(t *testing.T, l layer.Layer) {
		if y := network(t, layer.Config{Inputs: 10, MaxRows: 1}, l).Formula(formula.Input(10), 0, 1); y.Err != nil {
			t.Error(y.Err)
		}
	})
}
