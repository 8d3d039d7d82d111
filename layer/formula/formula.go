// Package formula describes arithmetic on a row of numbers without doing it. A layer that gives its
// forward pass as a formula can be written out as ONNX, and as the cells of a spreadsheet:
//
//	y := x.Linear(weights).Add(biases).Max(formula.Const(0))
//
// Operations work number by number, unless they say otherwise. An array of one number goes with an
// array of any width. A mistake, such as widths that do not fit, shows in the Err of all that follows.
package formula

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

// An Array is a row of numbers, known by the way to compute it. Its fields are there to be read.
type Array struct {
	// Op is the name of the function or method that made the array, from Args.
	Op    string
	Args  []*Array
	Width int
	// Numbers are those of a Const, and Places those of a Pick.
	Numbers []float64
	Places  []int
	// Name tells a reader what the array is, and Labels what each of its numbers is. Both may be empty.
	Name   string
	Labels []string
	Err    error

	varies bool // with the inputs
}

// Input stands for numbers that are given later.
func Input(width int) *Array { return &Array{Op: "Input", Width: width, varies: true} }

// Const is numbers that are known now.
func Const(numbers ...float64) *Array {
	return &Array{Op: "Const", Width: len(numbers), Numbers: numbers}
}

// Fail stands for what cannot be described.
func Fail(err error) *Array { return &Array{Op: "Fail", Width: 1, Err: err} }

// Named returns a under a name, and with labels if any are given. A spreadsheet shows it in cells of its own.
func (a *Array) Named(name string, labels ...string) *Array {
	named := each("Named", a)
	if a.Op == "Const" {
		named = Const(a.Numbers...)
	}
	named.Name = name
	if labels != nil {
		named.Labels = labels
	}
	return named.require(labels == nil || len(labels) == a.Width, "needs a label for each number")
}

// Add is a + b.
func (a *Array) Add(b *Array) *Array { return each("Add", a, b) }

// Sub is a − b.
func (a *Array) Sub(b *Array) *Array { return each("Sub", a, b) }

// Mul is a · b.
func (a *Array) Mul(b *Array) *Array { return each("Mul", a, b) }

// Div is a / b.
func (a *Array) Div(b *Array) *Array { return each("Div", a, b) }

// Max is the larger of a and b.
func (a *Array) Max(b *Array) *Array { return each("Max", a, b) }

// Min is the smaller of a and b.
func (a *Array) Min(b *Array) *Array { return each("Min", a, b) }

// Exp is e^a.
func (a *Array) Exp() *Array { return each("Exp", a) }

// Log is the natural logarithm.
func (a *Array) Log() *Array { return each("Log", a) }

// Sqrt is √a.
func (a *Array) Sqrt() *Array { return each("Sqrt", a) }

// Sin is the sine, of radians.
func (a *Array) Sin() *Array { return each("Sin", a) }

// Tanh is the hyperbolic tangent.
func (a *Array) Tanh() *Array { return each("Tanh", a) }

// Sigmoid is 1 / (1 + e^−a).
func (a *Array) Sigmoid() *Array { return each("Sigmoid", a) }

// Erf is the error function.
func (a *Array) Erf() *Array { return each("Erf", a) }

// IfLess is yes where a < b, and no elsewhere.
func (a *Array) IfLess(b, yes, no *Array) *Array { return each("IfLess", a, b, yes, no) }

// IfEqual is yes where a = b, and no elsewhere.
func (a *Array) IfEqual(b, yes, no *Array) *Array { return each("IfEqual", a, b, yes, no) }

// IfMissing is yes where an Input has no value, and no elsewhere.
func (a *Array) IfMissing(yes, no *Array) *Array { return each("IfMissing", a, yes, no) }

// Sum is one number: the sum of the row.
func (a *Array) Sum() *Array { return apply("Sum", 1, a) }

// Largest is one number: the largest of the row.
func (a *Array) Largest() *Array { return apply("Largest", 1, a) }

// ArgMax is one number: the first place of the row's largest, counted from 0.
func (a *Array) ArgMax() *Array { return apply("ArgMax", 1, a) }

// Linear gives each unit the weighted sum of a. The weights are a Const, one unit's after another's.
func (a *Array) Linear(weights *Array) *Array {
	units := weights.Width / max(a.Width, 1)
	return apply("Linear", units, a, weights).
		require(a.varies && weights.Op == "Const", "needs a row that depends on the input, and Const weights").
		require(units*a.Width == weights.Width, "needs a weight from each number to each unit")
}

// Transposed turns a Const matrix of the given columns, which lies row by row, into one that lies column by column.
func (a *Array) Transposed(columns int) *Array {
	if a.Op != "Const" || columns < 1 || a.Width%columns != 0 {
		return Fail(errors.New("only a Const of whole rows can be Transposed"))
	}
	numbers, rows := make([]float64, a.Width), a.Width/columns
	for i, x := range a.Numbers {
		numbers[i%columns*rows+i/columns] = x
	}
	return Const(numbers...).Named(a.Name + " transposed")
}

// Lookup is the number of a Const table at place a, counted from 0.
func (a *Array) Lookup(table *Array) *Array {
	return apply("Lookup", 1, a, table).require(a.Width == 1 && table.Op == "Const", "needs one place, and a Const table")
}

// Pick is the numbers of a at the given places, counted from 0. A place may come more than once.
func (a *Array) Pick(places ...int) *Array {
	picked := apply("Pick", len(places), a)
	picked.Places = places
	return picked.require(!slices.ContainsFunc(places, func(i int) bool { return i < 0 || i >= a.Width }), "needs places inside the row")
}

// Join puts arrays that depend on the input side by side.
func Join(parts ...*Array) *Array {
	joined := apply("Join", 0, parts...)
	for _, part := range parts {
		joined.Width += part.Width
		joined.require(part.varies, "needs parts that depend on the input")
	}
	return joined
}

func apply(op string, width int, args ...*Array) *Array {
	a := &Array{Op: op, Args: args, Width: width}
	for _, arg := range args {
		a.Err, a.varies = cmp.Or(a.Err, arg.Err), a.varies || arg.varies
		a.require(arg.Width > 0, "needs arrays that are not empty")
	}
	return a
}

// each applies an operation number by number.
func each(op string, args ...*Array) *Array {
	widest := slices.MaxFunc(args, func(a, b *Array) int { return a.Width - b.Width })
	a := apply(op, widest.Width, args...)
	a.Labels = widest.Labels
	for _, arg := range args {
		a.require(arg.Width == 1 || arg.Width == a.Width, fmt.Sprintf("cannot pair %d numbers with %d", arg.Width, a.Width))
	}
	return a
}

func (a *Array) require(holds bool, complaint string) *Array {
	if !holds && a.Err == nil {
		a.Err = errors.New(a.Op + " " + complaint)
	}
	return a
}
