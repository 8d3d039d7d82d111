package xls

import (
	"cmp"
	"io"
	"math"
	"slices"

	"example.com/nnctl/data/internal/grid"
)

const maxColumns = 256

// Rows gathers a whole sheet before it returns, because cells may be stored in any order.
func (b *book) Rows(index int) (grid.Rows, error) {
	if b.latest == nil || b.latest.index != index {
		s := &sheet{book: b, index: index, texts: []string{""}}
		if start := b.starts[index]; int64(start) < int64(len(b.stream)) {
			s.rest = b.stream[start:]
		}
		if err := s.read(); err != nil {
			return nil, err
		}
		slices.SortStableFunc(s.cells, func(a, b placed) int { return cmp.Compare(a.row, b.row) })
		b.latest = s
	}
	return grid.FillMerged(&rows{unread: b.latest.cells, texts: b.latest.texts}, b.latest.merges), nil
}

// A placed cell is 16 bytes, as a sheet may have millions.
type placed struct {
	number float64
	text   uint32 // index in the sheet's texts
	row    uint16
	column uint8
	kind   grid.Type
}

type sheet struct {
	records
	book   *book
	index  int
	cells  []placed
	texts  []string
	merges []grid.Merge
}

func (s *sheet) place(row, column int, cell grid.Cell) {
	p := placed{number: cell.Number, row: uint16(row), column: uint8(column), kind: cell.Type}
	if cell.Text != "" {
		p.text, s.texts = uint32(len(s.texts)), append(s.texts, cell.Text)
	}
	s.cells = append(s.cells, p)
}

func (s *sheet) read() error {
	if !s.next() || s.kind != recordBOF {
		return damaged("a sheet is missing")
	}
	// An embedded chart nests its own records, and among them copies of the cells that it plots.
	for nested := 0; s.next(); {
		switch {
		case s.kind == recordBOF:
			nested++
		case s.kind == recordEOF && nested == 0:
			return nil
		case s.kind == recordEOF:
			nested--
		case s.kind == recordMergeCells:
			s.readMerges()
		case nested == 0:
			if err := s.readCells(); err != nil {
				return err
			}
		}
	}
	return damaged("a sheet breaks off")
}

func (s *sheet) readMerges() {
	for count := s.uint16(); count > 0 && s.more(); count-- {
		top, bottom, left, _ := s.uint16(), s.uint16(), s.uint16(), s.uint16()
		s.merges = append(s.merges, grid.Merge{Top: top + 1, Bottom: bottom + 1, Column: left})
	}
}

// readCells keeps the cells of the current record, if it has any.
func (s *sheet) readCells() error {
	value := s.valueReader()
	if value == nil {
		return nil
	}
	several := s.kind == recordMulRK
	row, column := s.uint16(), s.uint16()
	for ; ; column++ {
		cell, ok := value(s, s.uint16())
		if !ok || s.short || column >= maxColumns {
			return damaged("the cell in row %d, column %d cannot be read", row+1, column+1)
		}
		if cell.Type != grid.Empty {
			s.place(row, column, cell)
		}
		if !several || len(s.body) <= 2 { // A run of cells ends with its last column's number.
			return nil
		}
	}
}

// valueReader returns the method that reads what follows a cell's row, column and style.
func (s *sheet) valueReader() func(s *sheet, style int) (cell grid.Cell, ok bool) {
	switch s.kind {
	case recordNumber:
		return (*sheet).number
	case recordRK, recordMulRK:
		return (*sheet).packedNumber
	case recordLabelSST:
		return (*sheet).sharedText
	case recordLabel, recordRString:
		return (*sheet).ownText
	case recordBoolErr:
		return (*sheet).boolOrError
	case recordFormula:
		return (*sheet).formulaResult
	}
	return nil
}

func (s *sheet) number(style int) (grid.Cell, bool) {
	return s.book.styles.Cell(style, math.Float64frombits(s.uint64())), true
}

// packedNumber reads an RK: 30 bits of a signed integer or of the top of a float64, and two flags.
func (s *sheet) packedNumber(style int) (grid.Cell, bool) {
	const hundredths, integer = 1, 2
	rk := s.uint32()
	number := math.Float64frombits(uint64(rk&^3) << 32)
	if rk&integer != 0 {
		number = float64(int32(rk) >> 2)
	}
	if rk&hundredths != 0 {
		number /= 100
	}
	return s.book.styles.Cell(style, number), true
}

func (s *sheet) sharedText(int) (grid.Cell, bool) {
	index := s.uint32()
	if int64(index) >= int64(len(s.book.strings)) {
		return grid.Cell{}, false
	}
	return grid.TextCell(s.book.strings[index]), true
}

func (s *sheet) ownText(int) (grid.Cell, bool) {
	return grid.TextCell(s.text(s.uint16())), true
}

func (s *sheet) boolOrError(int) (grid.Cell, bool) {
	value, isError := s.uint8(), s.uint8() != 0
	if isError {
		return errorCell(value), true
	}
	return grid.BoolCell(value != 0), true
}

// formulaResult reads a float64, or a NaN whose bytes give another type and its value.
func (s *sheet) formulaResult(style int) (grid.Cell, bool) {
	const text, boolean, failure, emptyText = 0, 1, 2, 3
	bits := s.uint64()
	if bits>>48 != 0xFFFF {
		return s.book.styles.Cell(style, math.Float64frombits(bits)), true
	}
	switch kind, value := uint8(bits), int(uint8(bits>>16)); kind {
	case text:
		return s.formulaText(style)
	case boolean:
		return grid.BoolCell(value != 0), true
	case failure:
		return errorCell(value), true
	default:
		return grid.Cell{}, kind == emptyText
	}
}

// formulaText reads the String record that follows a formula and the definitions that it shares.
func (s *sheet) formulaText(style int) (grid.Cell, bool) {
	for ahead := s.records; ahead.next(); s.records = ahead {
		switch ahead.kind {
		case recordString:
			s.records = ahead
			return s.ownText(style)
		case recordSharedFormula, recordArray, recordTable, recordContinue:
		default:
			return grid.Cell{Type: grid.Error, Text: grid.Uncalculated}, true
		}
	}
	return grid.Cell{}, false
}

var errorNames = map[int]string{
	0x00: "#NULL!", 0x07: "#DIV/0!", 0x0F: "#VALUE!", 0x17: "#REF!", 0x1D: "#NAME?", 0x24: "#NUM!", 0x2A: "#N/A",
}

func errorCell(code int) grid.Cell {
	return grid.Cell{Type: grid.Error, Text: cmp.Or(errorNames[code], "#ERROR!")}
}

type rows struct {
	unread []placed
	texts  []string
	cells  []grid.Cell
}

func (r *rows) Next() (int, []grid.Cell, error) {
	if len(r.unread) == 0 {
		return 0, nil, io.EOF
	}
	row := r.unread[0].row
	r.cells = r.cells[:0]
	for ; len(r.unread) > 0 && r.unread[0].row == row; r.unread = r.unread[1:] {
		p := r.unread[0]
		r.cells = grid.Put(r.cells, int(p.column), grid.Cell{Type: p.kind, Number: p.number, Text: r.texts[p.text]})
	}
	return int(row) + 1, r.cells, nil
}

func (r *rows) Close() error { return nil }
