package export

import (
	"math"
	"slices"

	"example.com/nnctl/data"
	"example.com/nnctl/layer/formula"
)

var zero, one = formula.Const(0), formula.Const(1)

// A column is an input column of the table.
type column struct {
	*data.Feature
	kind data.Kind
	// value is a number, a date in Unix seconds, or a label's number. Each format supplies it in its own way.
	value *formula.Array
	// inputs is nil if the model makes nothing of the column.
	inputs *formula.Array
}

func (p *plan) describeInputs() {
	var parts []*formula.Array
	names := p.InputNames()
	for i, field := range p.Schema.With(data.Input) {
		c := column{Feature: &p.Features[i], kind: field.Kind, value: formula.Input(1)}
		switch {
		case c.Number != nil:
			c.inputs = encodeNumber(c.Number, c.value)
		case c.Category != nil:
			c.inputs = encodeCategory(c.Category, c.value)
		}
		if start, end := c.Span(); c.inputs != nil {
			c.inputs = c.inputs.Named("inputs from "+c.Name, names[start:end]...)
			parts = append(parts, c.inputs)
		}
		p.columns = append(p.columns, c)
	}
	p.inputs = formula.Join(parts...).Named("all inputs", names...)
}

// encodeNumber follows the comment on [data.NumberCode].
func encodeNumber(c *data.NumberCode, given *formula.Array) *formula.Array {
	x := given.IfMissing(formula.Const(c.Fill), given).Named("filled in if missing")
	z := x
	if c.Center != 0 || c.Factor != 1 {
		z = x.Sub(formula.Const(c.Center)).Mul(formula.Const(c.Factor))
	}
	if c.Clip > 0 {
		z = clamp(z, -1e99, 1e99).Named("scaled") // so that its square cannot overflow
		z = z.Div(one.Add(z.Mul(z).Div(formula.Const(c.Clip * c.Clip))).Sqrt())
	}
	parts := []*formula.Array{z}
	if c.Flag {
		parts = append(parts, given.IfMissing(one, zero))
	}
	for _, period := range c.Periods {
		parts = append(parts, x.Mul(formula.Const(2*math.Pi/period)).Add(formula.Const(0, math.Pi/2)).Sin())
	}
	if bins := len(c.Edges) - 1; bins > 0 {
		widths := make([]float64, bins)
		for i := range widths {
			widths[i] = c.Edges[i+1] - c.Edges[i]
		}
		rise := clamp(x.Sub(formula.Const(c.Edges[:bins]...)).Div(formula.Const(widths...)), 0, 1)
		first, last := c.Edges[0], c.Edges[bins]
		outside := clamp(x.Sub(clamp(x, first, last)).Div(formula.Const((last-first)/2)), -1, 1)
		parts = append(parts, rise.Named("how far through each bin").Sum().Mul(formula.Const(2/float64(bins))).Sub(one).Add(outside))
	}
	return formula.Join(parts...)
}

// encodeCategory follows the comment on [data.CategoryCode].
func encodeCategory(c *data.CategoryCode, number *formula.Array) *formula.Array {
	labels := slices.Concat([]string{unknownLabel: "(unknown)", missingLabel: "(missing)"}, c.Levels)
	var parts []*formula.Array
	if c.Hot > 0 {
		slots := floats(slices.Concat([]int{unknownLabel: c.Other, missingLabel: c.Missing}, c.Slots))
		slot := number.Lookup(formula.Const(slots...).Named("the input that each label sets, from 0", labels...))
		parts = append(parts, slot.Named("the input to set").IfEqual(upTo(c.Hot), one, zero))
	}
	for _, effects := range c.Effects {
		table := floats(slices.Concat(make([]float32, firstLevel), effects))
		parts = append(parts, number.Lookup(formula.Const(table...).Named("each label's effect", labels...)))
	}
	if parts == nil {
		return nil
	}
	return formula.Join(parts...)
}

func clamp(x *formula.Array, low, high float64) *formula.Array {
	return x.Max(formula.Const(low)).Min(formula.Const(high))
}

func upTo(n int) *formula.Array {
	numbers := make([]float64, n)
	for i := range numbers {
		numbers[i] = float64(i)
	}
	return formula.Const(numbers...)
}

func floats[T int | float32](numbers []T) []float64 {
	converted := make([]float64, len(numbers))
	for i, x := range numbers {
		converted[i] = float64(x)
	}
	return converted
}
