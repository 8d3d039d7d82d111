package tablefile

import (
	"math"
	"strings"
	"unicode"

	"example.com/nnctl/data"
	"example.com/nnctl/data/internal/grid"
	"example.com/nnctl/data/internal/value"
)

// A shape is what a cell could be, going by that cell alone.
type shape uint8

const (
	missing      shape = iota
	dash               // missing among numbers or dates, and a label among labels
	failed             // a spreadsheet's error, such as #DIV/0!
	uncalculated       // a formula without its result
	word
	infinite

	number       // reads the same with either decimal mark
	pointNumber  // 1.5
	commaNumber  // 1,5
	eitherNumber // 1,234

	date       // reads the same in any order
	dayFirst   // 25/12/2020
	monthFirst // 12/25/2020
	eitherDate // 03/04/2020

	shapes
)

func (s shape) isValue() bool  { return s >= number }
func (s shape) isNumber() bool { return s >= number && s < date }
func (s shape) isDate() bool   { return s >= date }

func (b *block) shape(r row, at int) shape {
	s, _ := classify(b.cell(r, at), data.Notation{})
	return s
}

// classify returns a cell's shape and its value, which is NaN if it has none.
// The notation chooses between two readings; a cell that has only one gets that.
func classify(c grid.Cell, n data.Notation) (shape, float64) {
	switch {
	case c.Type == grid.Text:
		return classifyText(value.Trim(c.Text), n)
	case c.Type == grid.Number && math.IsInf(c.Number, 0):
		return infinite, nan
	case c.Type == grid.Number && !math.IsNaN(c.Number):
		return number, c.Number
	case c.Type == grid.Date:
		return date, c.Number
	case c.Type == grid.Bool:
		return word, nan
	case c.Type == grid.Error && c.Text == grid.Uncalculated:
		return uncalculated, nan
	case c.Type == grid.Error && !value.IsMissing(c.Text):
		return failed, nan
	}
	return missing, nan
}

func classifyText(text string, n data.Notation) (shape, float64) {
	if x, ok := value.Bare(text, '.'); ok && n.Decimal != value.Comma {
		return bareShape(text), x
	}
	if value.IsMissing(text) {
		return missing, nan
	}
	if s, x := classifyValue(text, n); s.isValue() {
		return s, x
	}
	switch text {
	case "-", "--", "–", "—", ".":
		return dash, nan
	case "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!", "#SPILL!", "#CALC!":
		return failed, nan
	}
	if value.IsInfinite(text) {
		return infinite, nan
	}
	return word, nan
}

// bareShape gives the shape of a number as programs write it, which spares the commonest cells a second reading.
func bareShape(text string) shape {
	whole, fraction, hasPoint := strings.Cut(strings.TrimLeft(text, "+-"), ".")
	switch {
	case !hasPoint:
		return number
	case len(fraction) == 3 && len(whole) >= 1 && len(whole) <= 3 && whole[0] != '0' && !strings.ContainsAny(fraction, "eE"):
		return eitherNumber
	}
	return pointNumber
}

func classifyValue(text string, n data.Notation) (shape, float64) {
	if !strings.ContainsFunc(text, unicode.IsDigit) {
		return word, 0
	}
	if isISO := len(text) > 7 && text[4] == '-' && text[7] == '-'; isISO {
		if x, ok := value.Date(text, value.YMD); ok {
			return date, x
		}
	}
	if s, x := readBoth(text, value.Number, decimals, n.Decimal); s.isValue() {
		return s, x
	}
	if n.DateOrder == value.YMD {
		if x, ok := value.Date(text, value.YMD); ok {
			return date, x
		}
	}
	return readBoth(text, value.Date, dateOrders, n.DateOrder)
}

// A dilemma is two ways to write numbers or dates.
type dilemma struct {
	// common is the shape of a cell that both ways read alike. The shapes after it are those of a cell that only
	// the first reads, that only the second reads, and that they read differently.
	common  shape
	ways    [2]string
	setting func(*data.Notation) *string
	flag    string
	noun    string
}

var (
	decimals = &dilemma{number, [2]string{value.Point, value.Comma},
		func(n *data.Notation) *string { return &n.Decimal }, "--decimal", "number"}
	dateOrders = &dilemma{date, [2]string{value.DMY, value.MDY},
		func(n *data.Notation) *string { return &n.DateOrder }, "--date-order", "date"}
)

func (d *dilemma) only(way int) shape { return d.common + 1 + shape(way) }
func (d *dilemma) either() shape      { return d.common + 3 }

func readBoth(text string, read func(text, way string) (float64, bool), d *dilemma, chosen string) (shape, float64) {
	first, firstFits := read(text, d.ways[0])
	second, secondFits := read(text, d.ways[1])
	switch {
	case !firstFits && !secondFits:
		return word, 0
	case !secondFits:
		return d.only(0), first
	case !firstFits:
		return d.only(1), second
	case first == second:
		return d.common, first
	case chosen == d.ways[1]:
		return d.either(), second
	}
	return d.either(), first
}
