package data

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
)

// An Encoding turns columns into a network's inputs, and targets into its outputs and back.
// It comes from FitInputs or from JSON, and is safe for concurrent use. Its fields are there to be read.
type Encoding struct {
	Schema Schema `json:"schema"`
	// Features has one entry for each of the schema's inputs, in order. Their inputs follow one another.
	Features []Feature `json:"features"`

	Task Task `json:"task"`
	// Targets names the columns to predict, in the order of the outputs.
	Targets []string `json:"targets"`
	// Classes are in order. With one output, the second class is 1; otherwise each has an output.
	Classes []string `json:"classes,omitempty"`
	// Outputs is the width of the network's last layer.
	Outputs int `json:"outputs"`
	// TargetScales has one entry for each target of a regression.
	TargetScales []Scale `json:"target_scales,omitempty"`

	width int
}

// A Feature is the encoding of one column: by Number for numbers and dates, and otherwise by Category.
// It has neither, and no inputs, if the training rows all held the same value.
type Feature struct {
	Name     string        `json:"name"`
	Number   *NumberCode   `json:"number,omitempty"`
	Category *CategoryCode `json:"category,omitempty"`

	field        Field
	start, width int
	plain        bool // its one input is a scaled number
}

// Span returns the feature's first input, and the one after its last.
func (f *Feature) Span() (start, end int) { return f.start, f.start + f.width }

// Width returns the number of the network's inputs.
func (e *Encoding) Width() int { return e.width }

// Ranks lists the inputs that are ranks. See [NumberCode].
func (e *Encoding) Ranks() []int {
	ranks := []int{}
	for _, f := range e.Features {
		if f.Number != nil && len(f.Number.Edges) > 0 {
			ranks = append(ranks, f.start+f.width-1)
		}
	}
	return ranks
}

// InputNames names each of the network's inputs, as in "age", "age missing" and "port=Cherbourg".
func (e *Encoding) InputNames() []string {
	names := make([]string, 0, e.width)
	for _, f := range e.Features {
		switch {
		case f.Number != nil:
			names = append(names, f.Number.inputNames(f.Name)...)
		case f.Category != nil:
			names = append(names, f.Category.inputNames(f.Name)...)
		}
	}
	return names
}

// UnmarshalJSON reads an encoding and validates it.
func (e *Encoding) UnmarshalJSON(text []byte) error {
	type fields Encoding
	if err := json.Unmarshal(text, (*fields)(e)); err != nil {
		return err
	}
	return e.Validate()
}

// Validate checks that the fields fit together, so that no use of the encoding can panic, and builds its look-up
// tables. Decoding from JSON calls it. It must not run beside another use of the encoding.
func (e *Encoding) Validate() error {
	if err := e.prepareInputs(); err != nil {
		return fmt.Errorf("encoding: %w", err)
	}
	if !e.targetsFit() {
		return errors.New("encoding: the task, targets, classes and outputs do not fit together")
	}
	return nil
}

// MaxWidth is the most inputs that an encoding may have.
const MaxWidth = 1 << 20

func (e *Encoding) prepareInputs() error {
	fields := e.Schema.With(Input)
	if len(fields) != len(e.Features) || len(newMatcher(e.Schema.names()).exact) != len(e.Schema) {
		return errors.New("the features do not match the columns")
	}
	e.width = 0
	for i, field := range fields {
		f := &e.Features[i]
		if f.field, f.start = field, e.width; !f.prepare() {
			return fmt.Errorf("the code of column %q is not valid", field.Name)
		}
		if e.width += f.width; e.width > MaxWidth {
			return fmt.Errorf("the columns make more inputs than the limit of %d", MaxWidth)
		}
	}
	if e.width == 0 {
		return errors.New("no column varies among the training rows, so there is nothing to learn from")
	}
	return nil
}

// prepare reports whether the feature is sound, and if so readies it.
func (f *Feature) prepare() (ok bool) {
	f.width, ok = 0, true
	switch numeric := f.field.Kind.holdsNumbers(); {
	case f.Name != f.field.Name || f.Number != nil && !numeric || f.Category != nil && numeric:
		return false
	case f.Number != nil:
		f.width, ok = f.Number.prepare()
	case f.Category != nil:
		f.width, ok = f.Category.prepare()
	}
	f.plain = f.Number != nil && f.width == 1 && f.Number.Clip == 0
	return ok
}

func (e *Encoding) targetsFit() bool {
	fields := e.Schema.With(Target)
	named := slices.Equal(slices.Sorted(slices.Values(e.Targets)), slices.Sorted(slices.Values(fields.names())))
	if !named || len(fields) == 0 || slices.ContainsFunc(e.Schema.With(Weight), notNumeric) {
		return false
	}
	if n := len(e.Classes); e.Task == Classification {
		return len(fields) == 1 && n >= 2 && n <= MaxClasses && (e.Outputs == n || e.Outputs == 1 && n == 2)
	}
	return e.Task == Regression && e.Classes == nil && !slices.ContainsFunc(fields, notNumeric) &&
		e.Outputs == len(fields) && len(e.TargetScales) == len(fields) &&
		!slices.ContainsFunc(e.TargetScales, func(s Scale) bool { return !s.valid() })
}

func notNumeric(f Field) bool { return f.Kind != Numeric }
