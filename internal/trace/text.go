package trace

import (
	"fmt"
	"io"
	"strings"

	"github.com/rivo/uniseg"

	"example.com/nnctl/internal/plain"
)

// widest is the longest line that an equation may take, before each of its sides gets its own.
const widest = 110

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

func (t text) equations(groups []group) {
	lines := layOut(groups, false)
	for line := range strings.Lines(lines) {
		if uniseg.StringWidth(line) > widest {
			lines = layOut(groups, true)
			break
		}
	}
	t.block(lines)
}

// layOut aligns equations, with the sides of each in a row or, if stacked, below one another.
func layOut(groups []group, stacked bool) string {
	var rows [][]string
	for _, g := range groups {
		label := g.label
		for _, e := range g.equations {
			row := []string{label, e.Name}
			formula, numbers, value := e.sides()
			for _, side := range []string{formula, numbers, value} {
				switch {
				case side != "" && stacked:
					rows, row = append(rows, append(row, "= "+side)), []string{"", ""}
				case side != "":
					row = append(row, "= "+side)
				case formula != "" && !stacked:
					row = append(row, "")
				}
			}
			if label = ""; !stacked {
				rows = append(rows, row)
			}
		}
	}
	if groups[0].label == "" {
		for i := range rows {
			rows[i] = rows[i][1:]
		}
	}
	return aligned("lllll", rows)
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
