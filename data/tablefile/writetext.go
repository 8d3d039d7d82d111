package tablefile

import (
	"io"
	"strconv"
	"strings"

	"example.com/nnctl/data"
	"example.com/nnctl/data/internal/grid"
	"example.com/nnctl/data/internal/value"
)

// delimited writes CSV with the given separator. Every cell is followed by one, and the last becomes the line's end.
type delimited byte

func (delimited) frame(w io.Writer, rows func(io.Writer) error) error { return rows(w) }

func (delimited) checkSize(_, _ int) error { return nil }

func (delimited) startRow(text []byte) []byte { return text }

func (d delimited) endRow(text []byte) []byte {
	if n := len(text); n > 0 && text[n-1] == byte(d) {
		text = text[:n-1]
	}
	if n := len(text); n == 0 || text[n-1] == '\n' { // an empty line would be no row
		text = append(text, `""`...)
	}
	return append(text, '\n')
}

func (d delimited) appendFloat32(text []byte, x float32) []byte {
	return append(appendFloat32(text, x), byte(d))
}

func appendFloat32(text []byte, x float32) []byte {
	format := byte('g')
	if size := max(x, -x); size >= 1e-4 && size < 1e21 {
		format = 'f'
	}
	return strconv.AppendFloat(text, float64(x), format, -1, 32)
}

func (d delimited) appendCell(text []byte, c grid.Cell) ([]byte, error) {
	if c.Type == grid.Number {
		return append(value.AppendNumber(text, c.Number), byte(d)), nil
	}
	return d.appendKept(text, spell(c))
}

func (d delimited) appendKept(text []byte, cell string) ([]byte, error) {
	if isFormula(cell) {
		cell = "'" + cell
	}
	for i := range len(cell) {
		// A spreadsheet may split at a semicolon or a tab too, and so find a formula inside a cell.
		if c := cell[i]; c == ',' || c == '"' || c == ';' || c < ' ' {
			text = append(append(text, '"'), strings.ReplaceAll(cell, `"`, `""`)...)
			return append(text, '"', byte(d)), nil
		}
	}
	return append(append(text, cell...), byte(d)), nil
}

// isFormula reports whether a spreadsheet would run text from a CSV file. A number or a lone sign is no formula.
func isFormula(cell string) bool {
	cell = value.Trim(cell)
	if len(cell) < 2 || cell[0] != '=' && cell[0] != '+' && cell[0] != '-' && cell[0] != '@' {
		return false
	}
	s, _ := classifyText(cell, data.Notation{})
	return !s.isNumber()
}
