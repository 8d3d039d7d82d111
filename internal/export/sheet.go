package export

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/xuri/excelize/v2"

	"example.com/nnctl/layer/formula"
)

// A sheet shows arrays from the top down, each as a row of cells with its name in column A.
type sheet struct {
	*book
	name   string
	widths []float64 // of the first columns
	rows   [][]cell
	header []string // the latest
	rules  []*excelize.DataValidation
}

type cell struct {
	style   style
	value   any // if there is a formula, what it gives
	formula string
}

// A place is a row of a sheet, counted from 1. Its numbers start in column B.
type place struct {
	sheet string
	row   int
}

func (s *sheet) add(cells ...cell) place {
	s.rows = append(s.rows, cells)
	return place{s.name, len(s.rows)}
}

// reference names some cells of a row, as a formula on this sheet would.
func (s *sheet) reference(at place, first, count int) string {
	name := func(i int) string {
		column, _ := excelize.ColumnNumberToName(i + 2) // a row that is too wide is refused when it is written
		return fmt.Sprint(column, at.row)
	}
	text := name(first)
	if count > 1 {
		text += ":" + name(first+count-1)
	}
	if at.sheet != s.name {
		return "'" + at.sheet + "'!" + text
	}
	return text
}

// show gives an array a row, below all that it needs and that has none yet.
func (s *sheet) show(a *formula.Array) { s.showUnder(labelsOf(a), a) }

func (s *sheet) showUnder(labels []string, a *formula.Array) {
	if _, placed := s.places[a]; placed {
		return
	}
	s.prepare(a)
	s.head(labels)
	cells := []cell{{value: cmp.Or(a.Name, "in between")}}
	for i, x := range s.values.Of(a) {
		switch {
		case a.Op == "Const":
			cells = append(cells, cell{style: learntStyle, value: x})
		case math.Abs(x) < 1e5: // a longer number would not fit its cell with all the decimals
			cells = append(cells, cell{style: decimalStyle, value: x, formula: s.compute(a, i).text})
		default:
			cells = append(cells, cell{value: x, formula: s.compute(a, i).text})
		}
	}
	s.places[a] = s.add(cells...)
}

// prepare shows the operands that need cells of their own. The others become part of a's formulas.
func (s *sheet) prepare(a *formula.Array) {
	_, takesRow := rowFunctions[a.Op]
	for i, arg := range a.Args {
		switch {
		case a.Op == "Linear" && i == 1:
			s.showWeights(a)
		case arg.Op == "Const" && arg.Name != "" && arg.Width == a.Width && arg.Labels == nil:
			s.showUnder(labelsOf(a), arg)
		case takesRow || a.Op == "Linear" || a.Op == "Lookup" && i == 1 || arg.Name != "" || arg.Op != "Const" && s.uses[arg] > 1:
			s.show(arg)
		case s.places[arg] == place{}:
			s.prepare(arg)
		}
	}
}

// showWeights gives each unit a row, with each weight under the input that it multiplies.
func (s *sheet) showWeights(linear *formula.Array) {
	x, weights := linear.Args[0], linear.Args[1]
	s.header = nil
	s.head(labelsOf(x))
	s.matrices[linear] = place{s.name, len(s.rows) + 1}
	for unit := range linear.Width {
		cells := []cell{{value: fmt.Sprintf("%s to unit %d", cmp.Or(weights.Name, "weights"), unit+1)}}
		for _, weight := range weights.Numbers[unit*x.Width:][:x.Width] {
			cells = append(cells, cell{style: learntStyle, value: weight})
		}
		s.add(cells...)
	}
}

// head starts a block under new labels, unless they stand above already.
func (s *sheet) head(labels []string) {
	if slices.Equal(labels, s.header) {
		return
	}
	s.header = labels
	if len(s.rows[len(s.rows)-1]) > 0 {
		s.add()
	}
	if labels != nil {
		s.add(styled(headerStyle, slices.Concat([]string{""}, labels)...)...)
	}
}

func labelsOf(a *formula.Array) []string {
	labels := a.Labels
	for i := len(labels); i < a.Width && a.Width > 1; i++ {
		labels = append(labels, fmt.Sprint("unit ", i+1))
	}
	return labels
}

func styled(style style, texts ...string) (cells []cell) {
	for _, text := range texts {
		cells = append(cells, cell{style: style, value: text})
	}
	return cells
}
