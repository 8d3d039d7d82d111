package export

import (
	"fmt"
	"io"
	"math"
	"strings"
	"testing"
	"time"

	"example.com/nnctl/layer"
	"example.com/nnctl/layer/formula"
	"example.com/nnctl/layer/layertest"
)

func TestThePlanPredictsAsTheModelDoes(t *testing.T) {
	for name, m := range models(t) {
		t.Run(name, func(t *testing.T) {
			p := must(newPlan(m))(t)
			for _, r := range newRows {
				values := formula.Values{}
				for _, c := range p.columns {
					values[c.value] = []float64{valueOf(c, r[c.Name])}
				}
				if prediction := values.Of(p.prediction); p.Classes == nil {
					wantPrediction(t, m, r, "", prediction)
				} else {
					wantPrediction(t, m, r, p.Classes[int(prediction[0])], values.Of(p.probabilities))
				}
			}
		})
	}
}

func valueOf(c column, cell any) float64 {
	date, isDate := cell.(time.Time)
	switch {
	case cell == nil && c.Category != nil:
		return missingLabel
	case cell == nil:
		return math.NaN()
	case c.Category != nil:
		return float64(labelNumber(c.Category, fmt.Sprint(cell)))
	case isDate:
		return float64(date.Unix())
	}
	return cell.(float64)
}

func TestAnOutsideLayerCanOptIn(t *testing.T) { layertest.Check(t, Mirror{}) }

func init() {
	layer.Register("refused_plain", "has no formula", withoutFormula{})
	layer.Register("refused_heir", "inherits a formula", heir{})
}

type (
	heir           struct{ layer.Tanh }
	withoutFormula struct{ layer.Tanh }
)

// Formula hides the inherited method, so that the layer is not Exportable.
func (withoutFormula) Formula() {}

func TestALayerWithNoFormulaOfItsOwnIsRefusedByName(t *testing.T) {
	for middle, want := range map[string]string{
		`"refused_plain"`: "layers.1 (refused_plain): the layer cannot be exported",
		`"refused_heir"`:  "layers.1 (refused_heir): the layer cannot be exported",
		`{"type": "residual", "layers": ["relu", "refused_heir"]}`: "layers.1.layers.1 (refused_heir): the layer cannot be exported",
	} {
		m := train(t, `["grade"]`, `"layers": [{"type": "dense", "units": 3}, `+middle+`, "softmax"]`)
		_, err := ONNX(io.Discard, m)
		for _, err := range []error{err, Workbook(io.Discard, m)} {
			if err == nil || !strings.HasPrefix(err.Error(), want) {
				t.Errorf("%s: got %v, want %s", middle, err, want)
			}
		}
	}
}
