// Package emit writes a table's cells as CSV or xlsx, so that a spreadsheet never runs one as a formula.
package emit

import (
	"io"

	"example.com/nnctl/data/internal/grid"
)

// A Format appends rows to a text, a cell at a time. Such texts can be made apart, and written one after another.
type Format interface {
	// Frame writes all that surrounds the rows.
	Frame(w io.Writer, rows func(io.Writer) error) error
	// CheckSize refuses a table that the format cannot hold.
	CheckSize(rows, columns int) error

	StartRow(text []byte) []byte
	AppendCell(text []byte, c grid.Cell) ([]byte, error)
	// AppendLabel appends text that may spell a number.
	AppendLabel(text []byte, label string) ([]byte, error)
	AppendFloat32(text []byte, x float32) []byte
	EndRow(text []byte) []byte
}
