// Package gridtest helps to test the readers that return a grid.Book.
package gridtest

import (
	"bytes"
	"errors"
	"io"
	"runtime/metrics"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"example.com/nnctl/data/internal/grid"
)

// A Reader is a package's Open function.
type Reader func(io.ReaderAt, int64) (grid.Book, error)

// Lines are a sheet's rows by number.
type Lines map[int][]grid.Cell

// Read returns a file's sheets and their rows.
func (open Reader) Read(file []byte) ([]grid.Sheet, []Lines, error) {
	book, err := open(bytes.NewReader(file), int64(len(file)))
	if err != nil {
		return nil, nil, err
	}
	contents := make([]Lines, len(book.Sheets()))
	for i := range contents {
		if contents[i], err = readSheet(book, i); err != nil {
			return nil, nil, err
		}
	}
	return book.Sheets(), contents, book.Close()
}

func readSheet(book grid.Book, sheet int) (Lines, error) {
	rows, err := book.Rows(sheet)
	if err != nil {
		return nil, err
	}
	lines := Lines{}
	for {
		line, cells, err := rows.Next()
		if errors.Is(err, io.EOF) {
			return lines, rows.Close()
		}
		if err != nil {
			return nil, errors.Join(err, rows.Close())
		}
		lines[line] = slices.Clone(cells)
	}
}

// Reads checks the rows of a file's first sheet, and returns the file's sheets.
func (open Reader) Reads(t *testing.T, file []byte, want Lines) []grid.Sheet {
	t.Helper()
	sheets, contents, err := open.Read(file)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, contents[0]); diff != "" {
		t.Errorf("cells (-want +got):\n%s", diff)
	}
	return sheets
}

// Refuses checks that a file gives an error that holds the reason.
func (open Reader) Refuses(t *testing.T, file []byte, reason string) {
	t.Helper()
	if _, _, err := open.Read(file); err == nil || !strings.Contains(err.Error(), reason) {
		t.Errorf("a file of %d bytes gave the error %v, want one that says %q", len(file), err, reason)
	}
}

// Frugally fails the test if f allocates far more than a small file could need.
func Frugally(t testing.TB, f func()) {
	t.Helper()
	allocated := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}, {Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(allocated[:1])
	f()
	metrics.Read(allocated[1:])
	if size := allocated[1].Value.Uint64() - allocated[0].Value.Uint64(); size > 64<<20 {
		t.Errorf("%d MiB were allocated", size>>20)
	}
}

// Survives reads a small file that may be damaged, and returns the rows of its sheets if it can.
func (open Reader) Survives(t testing.TB, file []byte) (contents []Lines) {
	t.Helper()
	Frugally(t, func() { _, contents, _ = open.Read(file) })
	return contents
}

// Number returns a cell that holds x.
func Number(x float64) grid.Cell { return grid.Cell{Type: grid.Number, Number: x} }

// Error returns a cell that holds an error such as #N/A.
func Error(name string) grid.Cell { return grid.Cell{Type: grid.Error, Text: name} }

// Date returns a cell that holds a time in UTC, written as in 2020-12-31 23:59:59.
func Date(t testing.TB, text string) grid.Cell {
	t.Helper()
	moment, err := time.Parse(time.DateTime, text)
	if err != nil {
		t.Fatal(err)
	}
	return grid.Cell{Type: grid.Date, Number: float64(moment.UnixMilli()) / 1000}
}
