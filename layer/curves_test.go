package layer_test

import (
	"testing"

	"example.com/nnctl/internal/parttest"
	"example.com/nnctl/layer"
	"example.com/nnctl/layer/layertest"
)

func testCurves(t *testing.T) {
	net := network(t, layer.Config{Inputs: 2, Ranks: []int{1}, MaxRows: 4}, &layer.Curves{Units: 1, Pieces: 4})
	copy(net.Params[0].Value, []float32{2, 0, 4, -2}) // halved and summed: 0, 1, 1, 3, 2, whose mean is 1.4
	parttest.Close(t, "y", output(net, []float32{7, -5, 7, -0.75, 7, 0.25, 7, 1}),
		[]float64{7, -5, -1.4, 7, -0.75, -0.9, 7, 0.25, 0.6, 7, 1, 0.6}, 1e-6)

	noRanks := network(t, layer.Config{Inputs: 2, Ranks: []int{}, MaxRows: 1}, &layer.Curves{})
	parttest.Close(t, "y without ranks", output(noRanks, []float32{3, 4}), []float64{3, 4}, 0)

	layertest.Check(t, &layer.Curves{Units: 3, Pieces: 1}, layertest.Inputs(17))
}
