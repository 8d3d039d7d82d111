package emit

import (
	"io"
	"strings"

	"example.com/nnctl/data/internal/grid"
	"example.com/nnctl/data/internal/value"
)

// The formats of text.
var (
	CSV Format = delimited(',')
	TSV Format = delimited('\t')
)

// delimited is a separator. Every cell is followed by one, and the last becomes the line's end.
type delimited byte

func (delimited) Frame(w io.Writer, rows func(io.Writer) error) error { return rows(w) }

func (delimited) CheckSize(_, _ int) error { return nil }

func (delimited) StartRow(text []byte) []byte { return text }

func (d delimited) EndRow(text []byte) []byte {
	if n := len(text); n > 0 && text[n-1] == byte(d) {
		text = text[:n-1]
	}
	if n := len(text); n == 0 || text[n-1] == '\n' { // an empty line would be no row
		text = append(text, `""`...)
	}
	return append(text, '\n')
}

func (d delimited) AppendFloat32(text []byte, x float32) []byte {
	return append(shortest(text, x), byte(d))
}

func (d delimited) AppendCell(text []byte, c grid.Cell) ([]byte, error) {
	if c.Type == grid.Number {
		return append(value.AppendNumber(text, c.Number), byte(d)), nil
	}
	return d.AppendLabel(text, c.String())
}

func (d delimited) AppendLabel(text []byte, cell string) ([]byte, error) {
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
	_, byPoint := value.Number(cell, value.Point)
	_, byComma := value.Number(cell, value.Comma)
	return !byPoint && !byComma
}
