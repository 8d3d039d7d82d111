package xlsx

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"time"

	"github.com/xuri/excelize/v2"

	"example.com/nnctl/data/internal/grid"
)

func (b *book) Rows(sheet int) (grid.Rows, error) {
	if b.parts[sheet] == nil {
		return nil, damaged(errors.New("a sheet is missing"))
	}
	s, err := scan(b.parts[sheet])
	if err != nil {
		return nil, err
	}
	merges, known := b.merges[sheet]
	if !known {
		merges = readMerges(b.parts[sheet])
		b.merges[sheet] = merges
	}
	return grid.FillMerged(&rows{scanner: s, book: b, done: !s.childNamed("sheetData")}, merges), nil
}

type rows struct {
	*scanner
	book   *book
	done   bool
	line   int
	column int // of the last cell read, from 1
	cells  []grid.Cell
	stored storedCell
}

// A storedCell is a c element. Its buffers serve one cell after another.
type storedCell struct {
	kind, value          []byte
	style                int
	hasValue, hasFormula bool
}

func (r *rows) Next() (int, []grid.Cell, error) {
	for !r.done && r.childNamed("row") {
		r.readRow()
		if r.err != nil {
			r.err = fmt.Errorf("row %d: %w", r.line, r.err)
		} else if len(r.cells) > 0 {
			return r.line, r.cells, nil
		}
	}
	r.done = true
	return 0, nil, cmp.Or(r.finish(), io.EOF)
}

// readRow reads a row element. A row or a cell that does not give its place follows the one before.
func (r *rows) readRow() {
	previous := r.line
	r.line++
	for name, value := range r.attributes() {
		if string(name) == "r" {
			r.line = r.integer(value)
		}
	}
	if r.line <= previous {
		r.fail(damaged(errors.New("its rows are out of order")))
	}
	r.cells, r.column = r.cells[:0], 0
	for r.childNamed("c") {
		r.readAttributes()
		r.readContent()
		if cell := r.decode(); cell.Type != grid.Empty && r.err == nil {
			r.cells = grid.Put(r.cells, r.column-1, cell)
		}
	}
}

func (r *rows) readAttributes() {
	c := &r.stored
	*c = storedCell{kind: c.kind[:0], value: c.value[:0]}
	r.column++
	for name, value := range r.attributes() {
		switch string(name) {
		case "r":
			r.column = columnNumber(value)
		case "s":
			c.style = r.integer(value)
		case "t":
			c.kind = append(c.kind, value...)
		}
	}
	if r.column < 1 || r.column > excelize.MaxColumns {
		r.fail(damaged(errors.New("a cell lies outside the sheet")))
	}
}

// columnNumber returns the column, from 1, of a reference such as AB12.
func columnNumber(reference []byte) int {
	column := 0
	for _, b := range reference {
		letter := b | ('a' - 'A')
		if letter < 'a' || letter > 'z' || column > excelize.MaxColumns {
			break
		}
		column = column*26 + int(letter-'a') + 1
	}
	return column
}

func (r *rows) readContent() {
	c := &r.stored
	for r.child() {
		switch string(r.name) {
		case "v":
			c.value, c.hasValue = r.appendText(c.value[:0]), true
		case "is":
			c.value, c.hasValue = appendRichText(c.value[:0], r.scanner), true
		case "f":
			c.hasFormula = true
			r.skip()
		default:
			r.skip()
		}
	}
}

// uncalculated reports whether a formula lacks its result. Writers that cannot calculate leave the
// value out, or empty, or put 0 and ask the spreadsheet to calculate on loading.
func (c *storedCell) uncalculated(stale bool) bool {
	if !c.hasFormula {
		return false
	}
	if len(c.value) == 0 {
		return stale || !c.hasValue || string(c.kind) != "str"
	}
	return stale && string(c.value) == "0" && string(c.kind) != "b"
}

func (r *rows) decode() grid.Cell {
	c := &r.stored
	if c.uncalculated(r.book.stale) {
		return grid.Cell{Type: grid.Error, Text: grid.Uncalculated}
	}
	if string(c.kind) == "str" || string(c.kind) == "inlineStr" {
		return grid.TextCell(unescape(string(c.value)))
	}
	value := bytes.TrimSpace(c.value)
	if len(value) == 0 {
		return grid.Cell{}
	}
	switch string(c.kind) {
	case "", "n":
		if number, err := strconv.ParseFloat(string(value), 64); err == nil {
			return r.book.styles.Cell(c.style, number)
		}
	case "s":
		if index := r.integer(value); index < len(r.book.strings) {
			return grid.TextCell(r.book.strings[index])
		}
	case "b":
		if truth, err := strconv.ParseBool(string(value)); err == nil {
			return grid.BoolCell(truth)
		}
	case "e":
		return grid.Cell{Type: grid.Error, Text: string(value)}
	case "d":
		return isoDate(string(value))
	}
	r.fail(damaged(fmt.Errorf("the value %.40q in column %d cannot be read", value, r.column)))
	return grid.Cell{}
}

// isoDate reads the dates of strict workbooks. A time of day is a share of a day, as in other workbooks.
func isoDate(text string) grid.Cell {
	for _, layout := range []string{"2006-01-02T15:04:05", time.DateOnly, time.RFC3339} {
		if t, err := time.Parse(layout, text); err == nil {
			return grid.Cell{Type: grid.Date, Number: float64(t.UnixMilli()) / 1000}
		}
	}
	if t, err := time.Parse(time.TimeOnly, text); err == nil {
		return grid.Cell{Type: grid.Number, Number: t.Sub(t.Truncate(24*time.Hour)).Hours() / 24}
	}
	return grid.TextCell(text)
}

// integer reads an index or a row's number.
func (r *rows) integer(digits []byte) int {
	n, err := strconv.Atoi(string(digits))
	if err != nil || n < 0 || n >= math.MaxInt32 {
		r.fail(damaged(fmt.Errorf("%.40q is no index", digits)))
		return 0
	}
	return n
}
