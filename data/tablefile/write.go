package tablefile

import (
	"fmt"
	"io"
	"math"
	"path/filepath"
	"strings"

	"example.com/nnctl/data/internal/grid"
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

// An encoder writes one format of table.
type encoder interface {
	// frame writes all that surrounds the rows.
	frame(w io.Writer, rows func(io.Writer) error) error
	startRow(text []byte) []byte
	appendCell(text []byte, c grid.Cell) ([]byte, error)
	// appendKept appends a cell from a text file, which may spell a number.
	appendKept(text []byte, cell string) ([]byte, error)
	appendFloat32(text []byte, x float32) []byte
	endRow(text []byte) []byte
	checkSize(rows, columns int) error
}

// Check reports whether a table could be written, so that long work need not end in a failed save.
func (d Destination) Check() error {
	if _, err := d.encoder(); err != nil || d.isWriter() {
		return err
	}
	return atomicfile.Check(d.Path)
}

func (d Destination) isWriter() bool { return d.Writer != nil && (d.Path == "" || d.Path == "-") }

func (d Destination) encoder() (encoder, error) {
	switch extension := strings.ToLower(filepath.Ext(d.Path)); extension {
	case ".xlsx":
		return workbook{}, nil
	case ".tsv":
		return delimited('\t'), nil
	case ".xls", ".xlsm", ".xlsb", ".ods", ".parquet", ".json", ".gz", ".zip":
		return nil, fmt.Errorf("cannot write %s: end the name in .csv, .tsv or .xlsx, not %s", d.Path, extension)
	}
	return delimited(','), nil
}

// write writes the header, and then what rows writes.
func (d Destination) write(header []string, rows func(format encoder, w io.Writer) error) error {
	format, err := d.encoder()
	if err != nil {
		return err
	}
	if err := format.checkSize(1, len(header)); err != nil {
		return err
	}
	names := Rows{format: format}
	for _, name := range header {
		names.Text(name)
	}
	names.EndRow()
	fill := func(w io.Writer) error {
		return format.frame(w, func(w io.Writer) error {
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
	return to.write(header, func(format encoder, w io.Writer) error {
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

// Rows gathers rows of output, a cell at a time.
type Rows struct {
	format encoder
	text   []byte
	count  int
	inRow  bool
	err    error

	// Each row starts with these cells of the same row of the block.
	from *block
	kept []int
}

// Text adds a cell that a spreadsheet will never run as a formula.
func (r *Rows) Text(text string) { r.cell(grid.TextCell(text)) }

// Label adds a cell of text, which a workbook stores as a number if it plainly is one.
func (r *Rows) Label(text string) {
	r.start()
	r.keep(r.format.appendKept(r.text, text))
}

// Number adds a cell in the shortest form that reads back as x. NaN is an empty cell.
func (r *Rows) Number(x float64) {
	if !isFinite(x) {
		r.notFinite(x)
		return
	}
	r.cell(grid.Cell{Type: grid.Number, Number: x})
}

// Float32 is Number for a value that has only the digits of a float32.
func (r *Rows) Float32(x float32) {
	if !isFinite(float64(x)) {
		r.notFinite(float64(x))
		return
	}
	r.start()
	r.text = r.format.appendFloat32(r.text, x)
}

// EndRow ends a row.
func (r *Rows) EndRow() {
	r.start()
	r.text, r.count, r.inRow = r.format.endRow(r.text), r.count+1, false
}

func (r *Rows) notFinite(x float64) {
	switch {
	case x > 0:
		r.Text("inf")
	case x < 0:
		r.Text("-inf")
	default:
		r.Text("")
	}
}

func (r *Rows) add(cell any) {
	switch x := cell.(type) {
	case nil:
		r.Text("")
	case float64:
		r.Number(x)
	case float32:
		r.Float32(x)
	case bool:
		r.cell(grid.BoolCell(x))
	case string:
		r.Text(x)
	default:
		r.Label(fmt.Sprint(x))
	}
}

func (r *Rows) cell(c grid.Cell) {
	r.start()
	r.keep(r.format.appendCell(r.text, c))
}

func (r *Rows) keep(text []byte, err error) {
	if r.text = text; r.err == nil {
		r.err = err
	}
}

func (r *Rows) start() {
	if r.inRow {
		return
	}
	r.text, r.inRow = r.format.startRow(r.text), true
	if len(r.kept) == 0 || r.count >= len(r.from.rows) {
		return
	}
	for _, at := range r.kept {
		if c := r.from.cell(r.from.rows[r.count], at); r.from.isText() {
			r.Label(c.Text)
		} else {
			r.cell(c)
		}
	}
}

func (r *Rows) reset(from *block) { r.text, r.count, r.inRow, r.from = r.text[:0], 0, false, from }

// writeTo writes the rows, which bring those below the header to the given total.
func (r *Rows) writeTo(w io.Writer, total int) error {
	if r.err != nil {
		return r.err
	}
	if err := r.format.checkSize(total+1, 1); err != nil {
		return err
	}
	_, err := w.Write(r.text)
	return err
}

func isFinite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }
