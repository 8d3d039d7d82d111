package trace

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// lineLength is about how many characters of formulas a line takes.
const lineLength = 72

// A group is some equations under a label.
type group struct {
	label     string
	equations []Equation
}

// wide reports whether an equation of the group is too long for one line.
func (g group) wide() bool {
	return slices.ContainsFunc(g.equations, func(e Equation) bool { return utf8.RuneCountInString(e.Formula+e.Numbers) > lineLength })
}

// sides returns what an equation's name equals: its formula, its numbers and its value. The first
// two are empty where they would say nothing new.
func (e Equation) sides() (formula, numbers, value string) {
	formula, numbers, value = e.Formula, e.Numbers, short(e.Value)
	if strings.Trim(numbers, "()") == value || numbers == formula {
		numbers = ""
	}
	return formula, numbers, value
}

// lines returns a weight's factors by name, by formula and by value.
func (w Weight) lines() (lines [3][]string) {
	for i, f := range w.Factors {
		value := short(f.Value)
		if i > 0 {
			value = factor(value)
		}
		lines[0], lines[1], lines[2] = append(lines[0], f.Name), append(lines[1], factor(f.Formula)), append(lines[2], value)
	}
	return lines
}

// stack puts each side of an equation on a line of its own, or on several.
func (e Equation) stack() (lines []string) {
	formula, numbers, value := e.sides()
	for _, side := range []string{formula, numbers, value} {
		if side != "" {
			lines = append(lines, wrap("= "+side)...)
		}
	}
	return lines
}

// wrap breaks a long sum between its terms.
func wrap(sum string) (lines []string) {
	start, depth := 0, 0
	for i, r := range sum {
		switch {
		case r == '(':
			depth++
		case r == ')':
			depth--
		case depth == 0 && (r == '+' || r == '−') && sum[i-1] == ' ' && utf8.RuneCountInString(sum[start:i]) > lineLength:
			lines, start = append(lines, sum[start:i-1]), i
		}
	}
	return append(lines, sum[start:])
}
