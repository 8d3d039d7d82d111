package parquet

import (
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/parquet-go/parquet-go"

	"example.com/nnctl/data/internal/grid"
)

// batchCells is about how many cells are turned from columns into rows at once. They fit in the cache.
const batchCells = 4096

func (b *book) Rows(int) (grid.Rows, error) {
	height := max(1, batchCells/max(1, len(b.columns)))
	return &rows{
		book:   b,
		values: make([]parquet.Value, height),
		batch:  make([]grid.Cell, height*len(b.columns)),
	}, nil
}

type rows struct {
	*book
	begun   int                              // row groups
	readers []parquet.ColumnChunkValueReader // of the current group
	left    int64                            // its rows not yet in a batch
	values  []parquet.Value
	batch   []grid.Cell
	unread  []grid.Cell // the end of batch
	line    int
	err     error
}

func (r *rows) Next() (int, []grid.Cell, error) {
	if len(r.unread) == 0 && r.err == nil {
		r.err = r.readBatch()
	}
	if r.err != nil {
		return 0, nil, r.err
	}
	width := len(r.columns)
	cells := r.unread[:width:width]
	r.unread = r.unread[width:]
	r.line++
	return r.line, cells, nil
}

func (r *rows) Close() (err error) {
	for _, reader := range r.readers {
		err = errors.Join(err, reader.Close())
	}
	r.readers = nil
	return err
}

func (r *rows) readBatch() (err error) {
	defer recoverDamage(&err)
	for r.left == 0 {
		if err := r.nextGroup(); err != nil {
			return err
		}
	}
	height := int(min(r.left, int64(len(r.values))))
	for i, c := range r.columns {
		if err := r.readColumn(i, height); err != nil {
			return fmt.Errorf("column %q: %w", c.name, err)
		}
	}
	r.left -= int64(height)
	r.unread = r.batch[:height*len(r.columns)]
	return nil
}

func (r *rows) nextGroup() error {
	if err := r.Close(); err != nil {
		return err
	}
	if r.begun == len(r.file.RowGroups()) || len(r.columns) == 0 {
		return io.EOF
	}
	if err := r.check(r.begun); err != nil {
		return err
	}
	group := r.file.RowGroups()[r.begun]
	r.begun, r.left = r.begun+1, group.NumRows()
	chunks := group.ColumnChunks()
	for _, c := range r.columns {
		if count := chunks[c.index].NumValues(); count != r.left {
			return damaged(fmt.Errorf("column %q has %d values for %d rows", c.name, count, r.left))
		}
		r.readers = append(r.readers, parquet.NewColumnChunkValueReader(chunks[c.index]))
	}
	return nil
}

// readColumn fills one column of the batch. It decodes values as they come, for they last only as long as their page.
func (r *rows) readColumn(i, height int) error {
	decode, width := r.columns[i].decode, len(r.columns)
	for row := 0; row < height; {
		n, err := r.readers[i].ReadValues(r.values[:height-row])
		if err != nil {
			return damaged(err)
		}
		for at := range n {
			switch value, cell := &r.values[at], &r.batch[row*width+i]; {
			case value.IsNull():
				*cell = grid.Cell{}
			case value.Kind() == parquet.Double && !math.IsNaN(value.Double()): // the commonest case, without a call
				cell.Type, cell.Number = grid.Number, value.Double()
			default:
				if *cell = decode(*value); len(cell.Text) > grid.MaxCellBytes {
					return fmt.Errorf("row %d: %w", r.line+row+1, grid.ErrLongCell)
				}
			}
			row++
		}
	}
	return nil
}
