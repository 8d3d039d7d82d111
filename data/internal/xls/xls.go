// Package xls reads the workbooks of Excel 97 to 2003: BIFF8 records in a compound file, as
// Microsoft's [MS-XLS] describes them. A sheet has at most 65,536 rows, so the file is held in memory.
package xls

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/richardlehane/mscfb"

	"example.com/nnctl/data/internal/grid"
)

var (
	errPassword = errors.New("the workbook is password-protected; open it in a spreadsheet and save a copy with no password or protection")
	errOld      = errors.New("the workbook is in a format older than Excel 97 (BIFF8); open it in a spreadsheet and save it as .xlsx")
	errNoBook   = errors.New("the file is an Office document but not an Excel workbook; save its table as .xlsx or .csv")
)

const compoundMagic = "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"

// Before Excel 5 there was no compound file around the records, and some programs still write none.
var bareMagics = []string{
	"\x09\x00\x04\x00", "\x09\x02\x06\x00", "\x09\x04\x06\x00",
	"\x09\x08\x06\x00", "\x09\x08\x08\x00", "\x09\x08\x10\x00",
}

// Is reports whether a file that starts with head, of 8 bytes or more, is one for Open to read or to
// refuse by name. That includes a password-protected xlsx, and workbooks back to Excel 2.
func Is(head []byte) bool {
	return bytes.HasPrefix(head, []byte(compoundMagic)) || isBare(head)
}

func isBare(head []byte) bool {
	return len(head) >= 4 && slices.Contains(bareMagics, string(head[:4]))
}

// Open reads a workbook.
func Open(r io.ReaderAt, size int64) (grid.Book, error) {
	stream, size, err := findStream(r, size)
	if err != nil {
		return nil, err
	}
	b := &book{stream: make([]byte, size)}
	// One read in mscfb takes time that grows with the square of its length.
	for chunk := range slices.Chunk(b.stream, 32<<10) {
		if _, err := io.ReadFull(stream, chunk); err != nil {
			return nil, damaged("its records cannot all be read")
		}
	}
	if err := b.readGlobals(); err != nil {
		return nil, err
	}
	return b, nil
}

// findStream returns the part of a file that holds the workbook's records, and its size.
func findStream(r io.ReaderAt, size int64) (io.Reader, int64, error) {
	head := make([]byte, 4)
	if _, err := r.ReadAt(head, 0); err == nil && isBare(head) {
		return io.NewSectionReader(r, 0, size), size, nil
	}
	compound, err := mscfb.New(r)
	if err != nil {
		return nil, 0, damaged("its directory cannot be read")
	}
	streams := map[string]*mscfb.File{}
	for _, f := range compound.File {
		if len(f.Path) == 0 { // Deeper streams belong to embedded documents.
			streams[strings.ToLower(f.Name)] = f
		}
	}
	stream := streams["workbook"]
	if stream == nil {
		stream = streams["book"]
	}
	switch {
	case streams["encryptedpackage"] != nil:
		return nil, 0, errPassword
	case stream == nil:
		return nil, 0, errNoBook
	case stream.Size > size:
		return nil, 0, damaged("it has %d bytes of at least %d", size, stream.Size)
	}
	return stream, stream.Size, nil
}

func damaged(format string, args ...any) error {
	return grid.Damaged("workbook", fmt.Errorf(format, args...))
}

type book struct {
	stream  []byte
	sheets  []grid.Sheet
	starts  []uint32 // where each sheet's records start in stream
	strings []string
	styles  grid.Styles
	latest  *sheet // kept for the next pass over it
}

func (b *book) Sheets() []grid.Sheet { return b.sheets }
func (b *book) Close() error         { return nil }

// readGlobals reads the records before the first sheet, which hold what the sheets share.
func (b *book) readGlobals() error {
	const biff8 = 0x0600
	records := records{rest: b.stream}
	if !records.next() {
		return damaged("it has no records")
	}
	if records.kind != recordBOF || records.uint16() != biff8 {
		if isBare(b.stream) {
			return errOld
		}
		return damaged("it does not start as a workbook does")
	}
	var formats []int
	codes := map[int]string{}
	from1904 := false
	for records.next() {
		switch records.kind {
		case recordFilePass:
			return errPassword
		case recordDate1904:
			from1904 = records.uint16() == 1
		case recordFormat:
			format := records.uint16()
			codes[format] = records.text(records.uint16())
		case recordXF:
			records.skip(2) // the font
			formats = append(formats, records.uint16())
		case recordBoundSheet:
			b.addSheet(&records)
		case recordSST:
			b.strings = sharedStrings(&records)
		case recordEOF:
			b.styles = grid.NewStyles(formats, codes, from1904)
			return nil
		}
	}
	return damaged("its list of sheets, styles and texts breaks off")
}

func (b *book) addSheet(r *records) {
	const worksheet = 0 // not a chart or macros
	start, visibility, kind := r.uint32(), r.uint8(), r.uint8()
	name := r.text(r.uint8())
	if kind == worksheet {
		b.sheets = append(b.sheets, grid.Sheet{Name: name, Hidden: visibility&3 != 0})
		b.starts = append(b.starts, start)
	}
}

// sharedStrings ignores the table's own count, which some writers get wrong. A cell that refers past
// the table's end is still an error.
func sharedStrings(r *records) []string {
	r.skip(8)
	var table []string
	for r.more() {
		if text := r.text(r.uint16()); !r.short {
			table = append(table, text)
		}
	}
	r.short = false
	return table
}
