package export

import (
	"fmt"
	"strconv"
	"strings"

	"example.com/nnctl/layer/formula"
)

// An expression is part of a cell's formula.
type expression struct {
	text  string
	binds binding
}

// binding says how tightly an expression holds together, and so where it needs brackets.
type binding int

const (
	asSum binding = iota
	asProduct
	asWhole
)

func (e expression) within(outer binding) string {
	if e.binds < outer {
		return "(" + e.text + ")"
	}
	return e.text
}

var operators = map[string]expression{"Add": {"+", asSum}, "Sub": {"-", asSum}, "Mul": {"*", asProduct}, "Div": {"/", asProduct}}

// functions take one number of each operand.
var functions = map[string]string{
	"Max": "MAX(%s,%s)", "Min": "MIN(%s,%s)", "Exp": "EXP(%s)", "Log": "LN(%s)", "Sqrt": "SQRT(%s)",
	"Sin": "SIN(%s)", "Tanh": "TANH(%s)", "Erf": "ERF(%s)",
	"IfLess": "IF(%s<%s,%s,%s)", "IfEqual": "IF(%s=%s,%s,%s)", "IfMissing": `IF(%s="",%s,%s)`,
}

// rowFunctions take whole rows, which must therefore stand in cells.
var rowFunctions = map[string]string{
	"Sum": "SUM(%s)", "Largest": "MAX(%s)", "ArgMax": "(MATCH(MAX(%s),%[1]s,0)-1)",
}

// number returns the i-th number of an array: its cell if it has one, and otherwise the way to compute it.
func (s *sheet) number(a *formula.Array, i int) expression {
	if at, placed := s.places[a]; placed {
		return expression{s.reference(at, i%a.Width, 1), asWhole}
	}
	return s.compute(a, i%a.Width)
}

func (s *sheet) compute(a *formula.Array, i int) expression {
	if operator, ok := operators[a.Op]; ok {
		left, right := s.number(a.Args[0], i), s.number(a.Args[1], i)
		return expression{left.within(operator.binds) + operator.text + right.within(operator.binds+1), operator.binds}
	}
	if function, ok := rowFunctions[a.Op]; ok {
		return expression{fmt.Sprintf(function, s.row(a.Args[0])), asWhole}
	}
	switch a.Op {
	case "Const":
		text := strings.ToUpper(strconv.FormatFloat(a.Numbers[i], 'g', -1, 64))
		if a.Numbers[i] < 0 {
			return expression{text, asSum}
		}
		return expression{text, asWhole}
	case "Named":
		return s.number(a.Args[0], i)
	case "Pick":
		return s.number(a.Args[0], a.Places[i])
	case "Join":
		parts := a.Args
		for ; i >= parts[0].Width; parts = parts[1:] {
			i -= parts[0].Width
		}
		return s.number(parts[0], i)
	case "Linear":
		weights := s.matrices[a]
		weights.row += i
		return expression{fmt.Sprintf("SUMPRODUCT(%s,%s)", s.reference(weights, 0, a.Args[0].Width), s.row(a.Args[0])), asWhole}
	case "Sigmoid": // in a spreadsheet, e^710 is an error
		return expression{fmt.Sprintf("1/(1+EXP(-MAX(%s,-700)))", s.number(a.Args[0], i).text), asProduct}
	case "Lookup":
		return expression{fmt.Sprintf("INDEX(%s,1,%s+1)", s.row(a.Args[1]), s.number(a.Args[0], 0).text), asWhole}
	}
	var args []any
	for _, arg := range a.Args {
		args = append(args, s.number(arg, i).text)
	}
	return expression{fmt.Sprintf(functions[a.Op], args...), asWhole}
}

func (s *sheet) row(a *formula.Array) string { return s.reference(s.places[a], 0, a.Width) }
