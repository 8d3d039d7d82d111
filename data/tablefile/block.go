package tablefile

import (
	"unsafe"

	"example.com/nnctl/data/internal/grid"
	"example.com/nnctl/data/internal/value"
)

// A block is a run of whole rows, either of text or of stored cells. Its buffers serve one run after another.
type block struct {
	rows []row
	last bool
	// share is how much of the file has been read with this block, or 0 if that is unknown.
	share float64

	// A block of text has a dialect, and spans once it is split.
	dialect   dialect
	text      []byte
	firstLine int
	spans     []span

	cells []grid.Cell
}

// A row is count spans or cells of its block, from first on.
type row struct{ line, first, count int }

// A span is where a cell stands in its block's text.
type span struct{ start, end uint32 }

func (b *block) isText() bool { return b.dialect != 0 }

// cell returns a row's cell, whose text lasts only until the block is filled again.
func (b *block) cell(r row, at int) grid.Cell {
	switch {
	case at >= r.count:
		return grid.Cell{}
	case b.isText():
		return grid.TextCell(b.view(b.spans[r.first+at]))
	}
	return b.cells[r.first+at]
}

func (b *block) view(s span) string {
	text := b.text[s.start:s.end]
	return unsafe.String(unsafe.SliceData(text), len(text))
}

func (b *block) filled(r row, at int) bool {
	c := b.cell(r, at)
	return c.Type != grid.Empty && (c.Type != grid.Text || value.Trim(c.Text) != "")
}

// fill counts a row's filled cells, and gives the position of the first.
func (b *block) fill(r row) (count, first int) {
	for at := r.count - 1; at >= 0; at-- {
		if b.filled(r, at) {
			count, first = count+1, at
		}
	}
	return count, first
}

// word returns a cell as trimmed text.
func (b *block) word(r row, at int) string { return value.Trim(b.cell(r, at).String()) }
