package tablefile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"runtime"
	"strings"
	"sync"

	"example.com/nnctl/data"
	"example.com/nnctl/data/internal/grid"
	"example.com/nnctl/data/internal/parquet"
	"example.com/nnctl/data/internal/xls"
	"example.com/nnctl/data/internal/xlsx"
	"example.com/nnctl/internal/part"
)

// A file is an open table whose layout is known.
type file struct {
	layout
	name    string      // for messages, with the sheet if there are several
	format  data.Format // as given, and then with the guesses
	given   data.Notation
	head    *block // the first data rows
	notes   []string
	threads int
	// blockRows is roughly the most rows that a block may have.
	blockRows int

	// start begins a pass over the rows. Passes may overlap, but read under the lock.
	start   func() (source, error)
	reading sync.Mutex
	close   func()
}

// A source cuts one pass over a file into blocks.
type source interface {
	// next fills b, and marks it if it is the last.
	next(b *block) error
	close()
}

// openFile finds the format and the layout of an input. A schema, if given, helps to find the header.
func openFile(in *input, format data.Format, schema data.Schema) (*file, error) {
	format, err := part.Clone("", format) // which checks it
	if err != nil {
		return nil, err
	}
	f := &file{name: in.name, format: format, given: format.Notation, blockRows: blockCells, threads: runtime.GOMAXPROCS(0), close: func() {}}
	var magic [8]byte
	n, err := in.ReadAt(magic[:], 0)
	switch open := bookReader(magic[:n]); {
	case err != nil && !errors.Is(err, io.EOF):
	case open != nil:
		err = f.openBook(in, open, schema)
	default:
		err = f.openText(in, bytes.HasPrefix(magic[:n], []byte("\x1f\x8b")), schema)
	}
	if err != nil {
		f.close()
		return nil, f.failure(err)
	}
	f.notes = append(f.notes, f.remarks...)
	return f, nil
}

type bookOpener func(r io.ReaderAt, size int64) (grid.Book, error)

// bookReader returns the reader for a file that starts with the given bytes, or nil for text.
func bookReader(magic []byte) bookOpener {
	switch s := string(magic); {
	case xls.Is(magic):
		return xls.Open
	case strings.HasPrefix(s, "PK\x03\x04"):
		return xlsx.Open
	case (strings.HasPrefix(s, "PAR1") || strings.HasPrefix(s, "PARE")) && !looksLikeText(magic):
		return parquet.Open
	}
	return nil
}

// looksLikeText tells a header such as PARENT from the start of a Parquet file.
func looksLikeText(magic []byte) bool {
	return !bytes.ContainsFunc(magic, func(r rune) bool { return r < ' ' && !strings.ContainsRune("\t\r\n", r) })
}

// A rowError is a fault in one row of a file that it does not yet name.
type rowError struct {
	line int
	error
}

func errorAt(line int, format string, args ...any) error {
	return rowError{line, fmt.Errorf(format, args...)}
}

// failure puts the file's name before an error.
func (f *file) failure(err error) error {
	if at, ok := errors.AsType[rowError](err); ok {
		return fmt.Errorf("%s, row %d: %w", f.name, at.line, at.error)
	}
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", f.name, err)
}

func (f *file) note(format string, args ...any) {
	f.notes = append(f.notes, fmt.Sprintf(format, args...))
}

// quote shows a user's text in a message, short and with nothing that a terminal would obey.
func quote(text string) string {
	const longest = 60
	if short := fmt.Sprintf("%.*s", longest, text); short != text {
		text = short + "…"
	}
	return fmt.Sprintf("%q", text)
}
