package model

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"example.com/nnctl/data"
	"example.com/nnctl/internal/suggest"
)

// ClassWeights says how much each class counts in the loss. In JSON it is "balanced", or an object
// such as {"fraud": 10}.
type ClassWeights struct {
	// Balanced makes every class count the same in all.
	Balanced bool
	// Given holds weights by label. Other classes have 1.
	Given map[string]float64
}

// MarshalJSON implements json.Marshaler.
func (c ClassWeights) MarshalJSON() ([]byte, error) {
	if c.Balanced {
		return json.Marshal("balanced")
	}
	return json.Marshal(c.Given)
}

// UnmarshalJSON implements json.Unmarshaler.
func (c *ClassWeights) UnmarshalJSON(text []byte) error {
	if c.Balanced = string(text) == `"balanced"`; c.Balanced {
		return nil
	}
	if json.Unmarshal(text, &c.Given) != nil {
		return errors.New(`must be "balanced", or weights by class such as {"yes": 5}`)
	}
	for _, label := range slices.Sorted(maps.Keys(c.Given)) {
		if w := c.Given[label]; w <= 0 || w > 1e12 {
			return fmt.Errorf("the weight of %q must be above 0 and at most 1e12", label)
		}
	}
	return nil
}

// JSONSchema describes the two forms, for editors.
func (ClassWeights) JSONSchema() string {
	return `{"title": "balanced, or weights", "anyOf": [{"const": "balanced"}, {"type": "object", "additionalProperties": {"type": "number", "exclusiveMinimum": 0}}]}`
}

// fit returns a weight for each class, or nil for none.
func (c *ClassWeights) fit(classes []string, truth *data.Truth, train []int) ([]float64, error) {
	if c == nil {
		return nil, nil
	}
	weights := slices.Repeat([]float64{1}, len(classes))
	for _, label := range slices.Sorted(maps.Keys(c.Given)) {
		class := slices.Index(classes, label)
		if class < 0 {
			return nil, fmt.Errorf("training.class_weights: there is no class %q; %s", label, suggest.Among(label, classes))
		}
		weights[class] = c.Given[label]
	}
	if c.Balanced {
		for class, share := range classShares(len(classes), truth, train) {
			if share > 0 {
				weights[class] = 1 / (share * float64(len(classes)))
			}
		}
	}
	return weights, nil
}

func classShares(classes int, truth *data.Truth, rows []int) []float64 {
	shares, total := make([]float64, classes), 0.0
	for _, row := range rows {
		shares[truth.Class(row)] += truth.Weight(row)
		total += truth.Weight(row)
	}
	for class := range shares {
		shares[class] /= total
	}
	return shares
}

// rowWeights multiplies each row's own weight by its class's.
func rowWeights(t *data.Table, truth *data.Truth, classWeights []float64) []float64 {
	if classWeights == nil {
		return truth.Weights
	}
	weights := make([]float64, t.Len())
	for _, row := range truth.Rows {
		weights[row] = truth.Weight(row)
		if class := truth.Class(row); class >= 0 {
			weights[row] *= classWeights[class]
		}
	}
	return weights
}
