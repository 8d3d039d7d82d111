package trace

import (
	"fmt"
	"io"
	"strings"

	"example.com/nnctl/internal/plain"
)

// WriteText writes the trace for a terminal.
func (t *Trace) WriteText(w io.Writer) { t.write(text{w}) }

type text struct{ io.Writer }

func (t text) heading(level int, title string) {
	switch level {
	case 1:
		fmt.Fprintln(t, title)
	case 2:
		fmt.Fprintf(t, "\n%s\n%s\n", title, strings.Repeat("=", len(title)))
	default:
		fmt.Fprintf(t, "\n%s\n", title)
	}
}

// block writes lines, indented, after an empty one.
func (t text) block(lines string) {
	fmt.Fprintln(t)
	for line := range strings.Lines(lines) {
		fmt.Fprint(t, "  ", line)
	}
}

func (t text) say(sentences ...string) {
	lines := ""
	for _, s := range sentences {
		lines += plain.Safe(strings.ReplaceAll(s, "`", "")) + "\n"
	}
	t.block(lines)
}

func (t text) formulas(lines []string) { t.say(lines...) }

func (t text) table(align string, rows [][]string) {
	t.block(aligned(strings.ReplaceAll(align, "m", "l"), rows))
}

func aligned(align string, rows [][]string) string {
	table := plain.Table{Align: align}
	for _, row := range rows {
		cells := make([]any, len(row))
		for i, cell := range row {
			cells[i] = cell
		}
		table.Add(cells...)
	}
	var b strings.Builder
	table.Print(&b)
	return b.String()
}

// equations aligns the sides of those that fit on a line, and stacks the sides of the others.
func (t text) equations(groups []group) {
	var sides [][]string
	for _, g := range groups {
		for _, e := range g.equations {
			if !g.wide() && e.Formula != "" {
				formula, numbers, value := e.sides()
				sides = append(sides, []string{equals(formula), equals(numbers), equals(value)})
			}
		}
	}
	lines := strings.Split(aligned("lll", sides), "\n")
	var rows [][]string
	for _, g := range groups {
		label := g.label
		for _, e := range g.equations {
			stack := e.stack()
			if !g.wide() && e.Formula != "" {
				stack, lines = lines[:1], lines[1:]
			}
			name := e.Name
			for _, line := range stack {
				if !strings.HasPrefix(line, "=") {
					line = "  " + line
				}
				rows, label, name = append(rows, []string{label, name, line}), "", ""
			}
		}
	}
	t.table("lll", rows)
}

func equals(side string) string {
	if side == "" {
		return ""
	}
	return "= " + side
}

func (t text) chain(w Weight) {
	var rows [][]string
	name := partial("E", w.Name)
	for _, factors := range w.lines() {
		row := []string{name, "= " + factors[0]}
		for _, f := range factors[1:] {
			row = append(row, "· "+f)
		}
		rows, name = append(rows, row), ""
	}
	t.block(aligned(strings.Repeat("l", mostFactors+1), append(rows, []string{"", "= " + short(w.Gradient)})))
}
