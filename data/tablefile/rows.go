package tablefile

import (
	"fmt"
	"io"

	"example.com/nnctl/data/internal/emit"
	"example.com/nnctl/data/internal/grid"
	"example.com/nnctl/internal/numeric"
)

// Rows gathers rows of output, a cell at a time.
type Rows struct {
	format emit.Format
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
	r.keep(r.format.AppendLabel(r.text, text))
}

// Number adds a cell in the shortest form that reads back as x. NaN is an empty cell.
func (r *Rows) Number(x float64) {
	if !numeric.Finite(x) {
		r.notFinite(x)
		return
	}
	r.cell(grid.Cell{Type: grid.Number, Number: x})
}

// Float32 is Number for a value that has only the digits of a float32.
func (r *Rows) Float32(x float32) {
	if !numeric.Finite(float64(x)) {
		r.notFinite(float64(x))
		return
	}
	r.start()
	r.text = r.format.AppendFloat32(r.text, x)
}

// EndRow ends a row.
func (r *Rows) EndRow() {
	r.start()
	r.text, r.count, r.inRow = r.format.EndRow(r.text), r.count+1, false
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
	r.keep(r.format.AppendCell(r.text, c))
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
	r.text, r.inRow = r.format.StartRow(r.text), true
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
	if err := r.format.CheckSize(total+1, 1); err != nil {
		return err
	}
	_, err := w.Write(r.text)
	return err
}
