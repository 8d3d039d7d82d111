package plain

import (
	"fmt"
	"io"
	"strings"

	"github.com/rivo/uniseg"
)

// A Table aligns cells by the width that they take on a terminal.
type Table struct {
	// Align has an l or an r for each column. Columns past its end are aligned to the right.
	Align string
	rows  [][]string
}

// Add appends a row. Floats are written by [Number], and all text is made [Safe].
func (t *Table) Add(cells ...any) {
	row := make([]string, len(cells))
	for i, cell := range cells {
		switch x := cell.(type) {
		case float64:
			row[i] = Number(x)
		case float32:
			row[i] = Number(float64(x))
		default:
			row[i] = Safe(fmt.Sprint(x))
		}
	}
	t.rows = append(t.rows, row)
}

// Print writes the table.
func (t *Table) Print(w io.Writer) {
	widths := map[int]int{}
	for _, row := range t.rows {
		for i, cell := range row {
			widths[i] = max(widths[i], uniseg.StringWidth(cell))
		}
	}
	for _, row := range t.rows {
		padded := make([]string, len(row))
		for i, cell := range row {
			gap := strings.Repeat(" ", widths[i]-uniseg.StringWidth(cell))
			if padded[i] = gap + cell; i < len(t.Align) && t.Align[i] == 'l' {
				padded[i] = cell + gap
			}
		}
		fmt.Fprintln(w, strings.TrimRight(strings.Join(padded, "  "), " "))
	}
}
