package tablefile

import (
	"fmt"
	"slices"

	"example.com/nnctl/data"
	"example.com/nnctl/internal/numeric"
	"example.com/nnctl/internal/plain"
)

// match returns the index of each field's column, or -1.
func (f *file) match(schema data.Schema) ([]int, error) {
	if !f.named {
		return f.matchByPosition(schema)
	}
	positions, err := schema.Match(f.name, f.names)
	if err != nil && madeUp(schema) {
		return f.matchByPosition(schema)
	}
	for _, name := range f.repeated {
		isInput := func(field data.Field) bool { return field.Name == name && field.Use == data.Input }
		isSecond := func(field data.Field) bool { return field.Name == name+"_2" }
		if slices.ContainsFunc(schema, isInput) && !slices.ContainsFunc(schema, isSecond) {
			return nil, fmt.Errorf("%s has several columns named %s; rename or remove all but the model's", f.name, quote(name))
		}
	}
	return positions, err
}

// madeUp reports whether a model's training file had no header.
func madeUp(schema data.Schema) bool {
	for i, field := range schema {
		if field.Name != madeUpName(i) {
			return false
		}
	}
	return true
}

// leftOut lists what a file without names may lack of the training file's columns, the likeliest first.
var leftOut = [][]data.Use{{}, {data.Target}, {data.Target, data.Weight}, {data.Target, data.Weight, data.Unused}}

// matchByPosition takes the file's columns for the training file's, and gives them those names if they have none.
func (f *file) matchByPosition(schema data.Schema) ([]int, error) {
	spans := [][]int{f.places}
	if !f.named && f.head.isText() {
		spans = [][]int{numeric.UpTo(f.width), f.places} // an empty cell at either end is a missing value, if that fits
	}
	for _, places := range spans {
		for _, lacking := range leftOut {
			positions, names := make([]int, len(schema)), []string{}
			for i, field := range schema {
				if positions[i] = -1; !slices.Contains(lacking, field.Use) {
					positions[i], names = len(names), append(names, field.Name)
				}
			}
			if len(names) == len(places) {
				if !f.named {
					f.places, f.names = places, names
				}
				f.note("matched the columns to the training file's by position")
				return positions, nil
			}
		}
	}
	return nil, fmt.Errorf("%s has %s and no header with the model's names: add one, or give it the training file's %s "+
		"in order, with or without the target", f.name, plain.Count(len(f.places), "column"), plain.Count(len(schema), "column"))
}
