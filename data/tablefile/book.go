package tablefile

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"example.com/nnctl/data"
	"example.com/nnctl/data/internal/grid"
	"example.com/nnctl/data/internal/value"
	"example.com/nnctl/internal/suggest"
)

const blockCells = 16 << 10

// openBook chooses the sheet of a workbook or Parquet file, and finds its layout.
func (f *file) openBook(in *input, open bookOpener, schema data.Schema) error {
	book, err := open(in, in.Size())
	if err != nil {
		return err
	}
	f.close = func() { _ = book.Close() }
	f.format.Encoding, f.format.Separator = "", ""
	sheets := book.Sheets()
	if len(sheets) == 0 {
		return errEmpty
	}
	chosen := 0
	if f.format.Sheet != "" && sheets[0].Header == nil {
		chosen, err = findSheet(sheets, f.format.Sheet)
	} else if len(sheets) > 1 {
		chosen, err = f.guessSheet(book, schema)
	}
	if err != nil {
		return err
	}
	if f.format.Sheet = sheets[chosen].Name; len(sheets) > 1 {
		f.name += ", sheet " + quote(f.format.Sheet)
	}
	f.start = func() (source, error) {
		rows, err := book.Rows(chosen)
		return &bookSource{rows: rows, from: f.dataLine, most: f.blockRows, length: sheets[chosen].Length}, err
	}
	head, err := sheetHead(book, chosen, f.format.Header)
	if err != nil {
		return err
	}
	return f.adopt(head, sheets[chosen].Header, schema)
}

// findSheet returns the sheet with the given name, or at the given position from 1.
func findSheet(sheets []grid.Sheet, name string) (int, error) {
	names := make([]string, len(sheets))
	for i, sheet := range sheets {
		names[i] = value.Clean(sheet.Name)
	}
	if i, err := find("", names, name); err == nil {
		return i, nil
	}
	return 0, fmt.Errorf("there is no sheet %q: %s", name, suggest.Among(name, names))
}

// guessSheet returns the first of the sheets that look most like a table, and notes the others that hold one.
func (f *file) guessSheet(book grid.Book, schema data.Schema) (int, error) {
	sheets, ranks := book.Sheets(), make([]int, len(book.Sheets()))
	for i, sheet := range sheets {
		head, err := sheetHead(book, i, f.format.Header)
		if err != nil {
			return 0, fmt.Errorf("sheet %s: %w", quote(sheet.Name), err)
		}
		if ranks[i] = rankSheet(head, f.format.Header, schema); sheet.Hidden {
			ranks[i] = min(ranks[i], someCells)
		}
	}
	chosen := slices.Index(ranks, slices.Max(ranks))
	var others []string
	for i, rank := range ranks {
		if i != chosen && rank >= smallTable {
			others = append(others, quote(sheets[i].Name))
		}
	}
	if len(others) > 0 {
		f.note("read sheet %s; --sheet chooses another: %s", quote(sheets[chosen].Name), strings.Join(others, ", "))
	}
	return chosen, nil
}

// How much a sheet looks like the table that is wanted.
const (
	noCells = iota
	someCells
	smallTable // of words only, such as a key to the columns
	fullTable
	modelsTable
)

func rankSheet(head *block, header *int, schema data.Schema) int {
	l, err := findLayout(head, header, schema)
	if err != nil {
		return noCells
	}
	if _, err := schema.Match("", l.names); len(schema) > 0 && l.named && err == nil {
		return modelsTable
	}
	switch rows := len(head.rows); {
	case len(l.names) < 2 || rows < 1:
		return someCells
	case rows > 1 && l.hasValues || !head.last:
		return fullTable
	}
	return smallTable
}

// sheetHead reads enough rows to guess from, starting at the header if its line is given.
func sheetHead(book grid.Book, sheet int, header *int) (*block, error) {
	rows, err := book.Rows(sheet)
	if err != nil {
		return nil, err
	}
	s, head := &bookSource{rows: rows}, &block{}
	defer s.close()
	if header != nil && book.Sheets()[sheet].Header == nil {
		s.from = *header
	}
	for err == nil && !head.last && !enoughRows(len(head.rows), len(head.cells), blockCells) {
		err = s.appendRow(head)
	}
	return head, err
}

// A bookSource gathers a sheet's rows into blocks.
type bookSource struct {
	rows    grid.Rows
	from    int   // line
	most    int   // rows in a block
	length  int   // of the sheet, if that is known
	pending block // waits for the next block, so that the last one holds the whole footer
}

func (s *bookSource) next(b *block) error {
	b.rows, b.cells, b.last = b.rows[:0], b.cells[:0], false
	s.pending.moveRows(0, b)
	for !b.last && (len(b.cells) < blockCells && len(b.rows) < s.most || len(b.rows) <= 2*footerRows) {
		if err := s.appendRow(b); err != nil {
			return err
		}
	}
	if !b.last {
		b.moveRows(len(b.rows)-footerRows, &s.pending)
	}
	if s.length > 0 && len(b.rows) > 0 {
		b.share = min(float64(b.rows[len(b.rows)-1].line)/float64(s.length), 1)
	}
	return nil
}

func (s *bookSource) appendRow(b *block) error {
	line, cells, err := s.rows.Next()
	if b.last = errors.Is(err, io.EOF); b.last {
		return nil
	}
	if err == nil && line >= s.from {
		b.appendCells(line, cells)
	}
	return err
}

func (s *bookSource) close() { _ = s.rows.Close() }

func (b *block) appendCells(line int, cells []grid.Cell) {
	b.rows, b.cells = append(b.rows, row{line, len(b.cells), len(cells)}), append(b.cells, cells...)
}

// moveRows moves the rows from the given one on to the end of another block.
func (b *block) moveRows(from int, to *block) {
	if from == len(b.rows) {
		return
	}
	for _, r := range b.rows[from:] {
		to.appendCells(r.line, b.cells[r.first:r.first+r.count])
	}
	b.rows, b.cells = b.rows[:from], b.cells[:b.rows[from].first]
}
