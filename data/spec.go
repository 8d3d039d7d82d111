package data

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
)

// Spec is the "data" section of a spec: what to predict, and how columns become inputs.
type Spec struct {
	Target        Names   `json:"target,omitempty" doc:"the column or columns to predict, by name or position; the last if absent"`
	Ignore        Names   `json:"ignore,omitempty" doc:"columns to leave out, by name or position"`
	Task          Task    `json:"task,omitempty" enum:"classification,regression" doc:"inferred from the target if absent"`
	Weight        string  `json:"weight,omitempty" doc:"a column that says how much each row counts"`
	Scale         Scaling `json:"scale,omitempty" enum:"standard,minmax,robust,none" doc:"how numbers are scaled; standard if absent from a spec with layers"`
	Clip          float64 `json:"clip,omitempty" min:"0" doc:"squeezes scaled numbers smoothly between -clip and clip; 0 is off"`
	Bins          int     `json:"bins,omitempty" min:"0" max:"256" doc:"adds each number's rank, from -1 to 1, by this many quantile bins; 0 is off"`
	MaxCategories int     `json:"max_categories,omitempty" min:"0" max:"65536" doc:"the most categories of a column that get an input each; if absent, 128, or fewer in a wide table"`
	Split         *Split  `json:"split,omitempty" doc:"how the rows are shared between training, validation and test"`
	Format
}

// Task is the kind of answer that a model gives.
type Task string

// The tasks.
const (
	Classification Task = "classification"
	Regression     Task = "regression"
)

// Scaling is a way to bring numbers near 0.
type Scaling string

// The scalings.
const (
	Standard Scaling = "standard" // by the mean and the standard deviation
	MinMax   Scaling = "minmax"   // into 0 to 1
	Robust   Scaling = "robust"   // by the median and the interquartile range
	Unscaled Scaling = "none"
)

const maxBins = 256

// Names lists columns by name, or by position from 1. In JSON it is one name or position, or a list of them.
type Names []string

// UnmarshalJSON reads a name, a position, or a list of them.
func (n *Names) UnmarshalJSON(text []byte) error {
	var given any
	if err := json.Unmarshal(text, &given); err != nil || given == nil {
		return err
	}
	list, ok := given.([]any)
	if !ok {
		list = []any{given}
	}
	*n = nil
	for _, item := range list {
		switch item := item.(type) {
		case string:
			*n = append(*n, item)
		case float64:
			*n = append(*n, strconv.FormatFloat(item, 'f', -1, 64))
		default:
			return errors.New("expected a column's name or position, or a list of them")
		}
	}
	return nil
}

// MarshalJSON writes a single name without a list around it.
func (n Names) MarshalJSON() ([]byte, error) {
	if len(n) == 1 {
		return json.Marshal(n[0])
	}
	return json.Marshal([]string(n))
}

// JSONSchema describes the forms that UnmarshalJSON reads, for editors.
func (Names) JSONSchema() string {
	return `{"title": "column or list of columns", "type": ["string", "integer", "array"], "items": {"type": ["string", "integer"]}}`
}

// withDefaults returns a checked copy of s that is safe to change.
func (s Spec) withDefaults() (Spec, error) {
	s.Scale = cmp.Or(s.Scale, Standard)
	if s.Split != nil {
		s.Split = new(*s.Split)
	}
	switch {
	case !slices.Contains([]Task{"", Classification, Regression}, s.Task):
		return s, fmt.Errorf("data.task: %q is neither classification nor regression", s.Task)
	case !slices.Contains([]Scaling{Standard, MinMax, Robust, Unscaled}, s.Scale):
		return s, fmt.Errorf("data.scale: %q is not standard, minmax, robust or none", s.Scale)
	case s.Bins > maxBins:
		return s, fmt.Errorf("data.bins: %d is past the limit of %d", s.Bins, maxBins)
	case !(s.Clip >= 0) || min(s.Bins, s.MaxCategories) < 0:
		return s, errors.New("data: clip, bins and max_categories cannot be negative")
	}
	return s, nil
}
