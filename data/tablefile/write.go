package tablefile

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"example.com/nnctl/data/internal/emit"
	"example.com/nnctl/internal/atomicfile"
)

// A Destination is where a table is written.
type Destination struct {
	// Path names a file, which is written whole or not at all: as a workbook if it ends in .xlsx, with tabs if it
	// ends in .tsv, and otherwise as CSV.
	Path string
	// Writer takes CSV if the path is empty or "-".
	Writer io.Writer
}

// Check reports whether a table could be written, so that long work need not end in a failed save.
func (d Destination) Check() error {
	if _, err := d.format(); err != nil || d.isWriter() {
		return err
	}
	return atomicfile.Check(d.Path)
}

func (d Destination) isWriter() bool { return d.Writer != nil && (d.Path == "" || d.Path == "-") }

func (d Destination) format() (emit.Format, error) {
	switch extension := strings.ToLower(filepath.Ext(d.Path)); extension {
	case ".xlsx":
		return emit.Workbook, nil
	case ".tsv":
		return emit.TSV, nil
	case ".xls", ".xlsm", ".xlsb", ".ods", ".parquet", ".json", ".gz", ".zip":
		return nil, fmt.Errorf("cannot write %s: end the name in .csv, .tsv or .xlsx, not %s", d.Path, extension)
	}
	return emit.CSV, nil
}

// write writes the header, and then what rows writes.
func (d Destination) write(header []string, rows func(format emit.Format, w io.Writer) error) error {
	format, err := d.format()
	if err != nil {
		return err
	}
	if err := format.CheckSize(1, len(header)); err != nil {
		return err
	}
	names := Rows{format: format}
	for _, name := range header {
		names.Text(name)
	}
	names.EndRow()
	fill := func(w io.Writer) error {
		return format.Frame(w, func(w io.Writer) error {
			if names.err != nil {
				return names.err
			}
			late := &headed{w, names.text}
			if err := rows(format, late); err != nil {
				return err
			}
			_, err := late.Write(nil)
			return err
		})
	}
	if d.isWriter() {
		return fill(d.Writer)
	}
	return atomicfile.Write(d.Path, fill)
}

// headed holds a header back until rows follow, so that an early failure prints nothing.
type headed struct {
	w      io.Writer
	header []byte
}

func (h *headed) Write(p []byte) (int, error) {
	if header := h.header; header != nil {
		h.header = nil
		if _, err := h.w.Write(header); err != nil {
			return 0, err
		}
	}
	return h.w.Write(p)
}

// Write writes a small table. Its cells are strings, ints, floats and bools, or nil for an empty one.
func Write(to Destination, header []string, rows [][]any) error {
	return to.write(header, func(format emit.Format, w io.Writer) error {
		out := Rows{format: format}
		for _, cells := range rows {
			for _, cell := range cells {
				out.add(cell)
			}
			out.EndRow()
		}
		return out.writeTo(w, len(rows))
	})
}
