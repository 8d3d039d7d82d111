package data

import (
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"time"

	"example.com/nnctl/data/internal/value"
	"example.com/nnctl/internal/plain"
)

// Row writes the inputs for one row, given by column name. A value is a number of any type, a string, a bool,
// a time.Time, or a pointer to one; nil and NaN are missing. With names and labels spelt as in training,
// it allocates nothing.
func (e *Encoding) Row(dst []float32, values map[string]any) error {
	for i := range e.Features {
		f := &e.Features[i]
		v, ok := values[f.Name]
		if !ok {
			return e.looselyNamedRow(dst, values)
		}
		if x, ok := v.(float64); ok && f.putUsual(dst, x) {
			continue
		}
		if err := f.put(dst, v); err != nil {
			return err
		}
	}
	return nil
}

func (e *Encoding) looselyNamedRow(dst []float32, values map[string]any) error {
	names := slices.Sorted(maps.Keys(values))
	var ordered []any
	for i, position := range e.Schema.positions(names) {
		switch field := e.Schema[i]; {
		case field.Use != Input:
		case position == notFound:
			return e.Schema.lacking("the row", field, names)
		default:
			ordered = append(ordered, values[names[position]])
		}
	}
	return e.Values(dst, ordered)
}

// Values is Row for values in the order of Features.
func (e *Encoding) Values(dst []float32, values []any) error {
	if len(values) != len(e.Features) {
		return e.countError(len(values))
	}
	for i, v := range values {
		if err := e.Features[i].put(dst, v); err != nil {
			return err
		}
	}
	return nil
}

// Numbers is Values for a row of numbers, with dates in Unix seconds.
func (e *Encoding) Numbers(dst []float32, numbers []float64) error {
	if len(numbers) != len(e.Features) {
		return e.countError(len(numbers))
	}
	for i, x := range numbers {
		if f := &e.Features[i]; !f.putUsual(dst, x) {
			if err := f.putNumber(dst, x); err != nil {
				return err
			}
		}
	}
	return nil
}

func (e *Encoding) countError(given int) error {
	return fmt.Errorf("the row has %s, and the model takes %d: %s",
		plain.Count(given, "value"), len(e.Features), quoted(e.Schema.With(Input).names()))
}

// putUsual writes a plain feature's ordinary number without a call, and reports whether that was the case.
func (f *Feature) putUsual(row []float32, x float64) bool {
	if !f.plain {
		return false
	}
	z := f.Number.apply(x)
	row[f.start] = float32(z)
	return math.Abs(z) <= math.MaxFloat32
}

// put writes the feature's inputs into a whole row.
func (f *Feature) put(row []float32, v any) error {
	switch v := v.(type) {
	case float64:
		return f.putNumber(row, v)
	case string:
		return f.putText(row, v)
	case time.Time:
		if f.field.Kind == Date {
			return f.putNumber(row, unixSeconds(v))
		}
	}
	return f.putAny(row, reflect.ValueOf(v))
}

// putAny takes the other types, named ones included.
func (f *Feature) putAny(row []float32, v reflect.Value) error {
	switch v = reflect.Indirect(v); {
	case !v.IsValid():
		return f.putNumber(row, math.NaN())
	case v.CanFloat():
		return f.putNumber(row, v.Float())
	case f.Category != nil && (v.CanInt() || v.CanUint()) && !holdsExactly(v):
		return f.putText(row, fmt.Sprintf("%d", v.Interface()))
	case v.CanInt():
		return f.putNumber(row, float64(v.Int()))
	case v.CanUint():
		return f.putNumber(row, float64(v.Uint()))
	case v.Kind() == reflect.String:
		return f.putText(row, v.String())
	case v.Kind() == reflect.Bool && f.field.Kind == Numeric:
		return f.putNumber(row, indicator(v.Bool()))
	case v.Kind() == reflect.Bool && f.field.Kind != Date:
		return f.putText(row, strconv.FormatBool(v.Bool()))
	}
	if date, ok := reflect.TypeAssert[time.Time](v); ok && f.field.Kind == Date {
		return f.putNumber(row, unixSeconds(date))
	}
	return fmt.Errorf("column %q is %s, and cannot take a %s", f.Name, f.field.Kind, v.Type())
}

// holdsExactly reports whether a float64 keeps every digit of an integer, as a code needs.
func holdsExactly(v reflect.Value) bool {
	return v.CanInt() && max(v.Int(), -v.Int()) < 1<<53 || v.CanUint() && v.Uint() < 1<<53
}

func (f *Feature) putNumber(row []float32, x float64) error {
	switch code := f.Number; {
	case code == nil:
		if f.Category != nil {
			f.Category.put(row[f.start:], f.Category.numbered(x))
		}
	case !code.accepts(x) && !math.IsNaN(x):
		return fmt.Errorf("column %q: %w", f.Name, refusal(x))
	default:
		code.put(row[f.start:], 0, []float64{x})
	}
	return nil
}

func (f *Feature) putText(row []float32, text string) error {
	if f.Category != nil && !value.IsMissing(text) {
		f.Category.put(row[f.start:], f.Category.Level(text))
		return nil
	}
	if !f.field.Kind.holdsNumbers() {
		return f.putNumber(row, math.NaN())
	}
	x, err := f.field.parse(text)
	if err != nil {
		return fmt.Errorf("column %q: %w", f.Name, err)
	}
	return f.putNumber(row, x)
}

// numbered returns the level of a label that is given as a number.
func (c *CategoryCode) numbered(x float64) int {
	if math.IsNaN(x) {
		return noLabel
	}
	if level := lookUp(c.levels.numbers, x); level != notFound {
		return level
	}
	var buffer [32]byte
	return c.Level(string(value.AppendNumber(buffer[:0], x)))
}
