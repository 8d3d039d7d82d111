// Package grid is what the readers of workbooks and Parquet have in common: sheets of rows of cells.
package grid

import "example.com/nnctl/data/internal/value"

// Type says which of a cell's fields holds its value.
type Type uint8

// The types of cell.
const (
	Empty  Type = iota
	Text        // Text, which may yet spell a number or a date
	Number      // Number
	Date        // Number, in Unix seconds
	Bool        // Number, 0 or 1
	Error       // Text, such as #DIV/0!
)

// A Cell is one stored value.
type Cell struct {
	Type   Type
	Number float64
	Text   string
}

// String returns the cell as a text file would have it.
func (c Cell) String() string {
	switch {
	case c.Type == Number:
		return string(value.AppendNumber(nil, c.Number))
	case c.Type == Date:
		return string(value.AppendDate(nil, c.Number))
	case c.Type != Bool:
		return c.Text
	case c.Number != 0:
		return "TRUE"
	}
	return "FALSE"
}

// TextCell returns a cell of text, which is Empty if the text is.
func TextCell(text string) Cell {
	if text == "" {
		return Cell{}
	}
	return Cell{Type: Text, Text: text}
}

// BoolCell returns a cell that is true or false.
func BoolCell(truth bool) Cell {
	if truth {
		return Cell{Type: Bool, Number: 1}
	}
	return Cell{Type: Bool}
}

// Put sets a row's cell in a column, from 0, and fills any gap before it with empty cells.
func Put(row []Cell, column int, cell Cell) []Cell {
	for len(row) <= column {
		row = append(row, Cell{})
	}
	row[column] = cell
	return row
}

// Limits on what a reader accepts.
const (
	MaxColumns       = 100_000
	MaxCellBytes     = 1 << 20
	MaxUnzippedBytes = 8 << 30
)

// A Book is a file of one sheet or more.
type Book interface {
	// Sheets lists the worksheets in the file's order.
	Sheets() []Sheet
	// Rows starts at the top of a sheet. A sheet may be read more than once.
	Rows(sheet int) (Rows, error)
	Close() error
}

// A Sheet describes one grid of a Book.
type Sheet struct {
	Name   string
	Hidden bool
	// Header holds the column names where the format stores them apart from the rows.
	Header []string
	// Length is the number of rows where the format states it, and otherwise 0.
	Length int
}

// Rows reads a sheet from top to bottom. It may skip empty rows.
type Rows interface {
	// Next returns a row's number, from 1, and its cells from the first column on, which are valid
	// until the next call. After the last row of a whole sheet it returns io.EOF.
	Next() (line int, cells []Cell, err error)
	Close() error
}
