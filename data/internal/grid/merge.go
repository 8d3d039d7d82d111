package grid

import (
	"cmp"
	"slices"
)

// A Merge is cells of one column that a sheet shows as one. Rows count from 1, and columns from 0.
type Merge struct{ Top, Bottom, Column int }

// FillMerged gives each merged cell's value to all the rows that it covers, as a reader of the sheet would.
func FillMerged(rows Rows, merges []Merge) Rows {
	merges = slices.DeleteFunc(slices.Clone(merges), func(m Merge) bool { return m.Bottom <= m.Top })
	if len(merges) == 0 {
		return rows
	}
	slices.SortFunc(merges, func(a, b Merge) int { return cmp.Compare(a.Top, b.Top) })
	return &mergedRows{Rows: rows, below: merges, open: map[int]mergedCell{}}
}

type mergedRows struct {
	Rows
	below []Merge
	open  map[int]mergedCell // by column
	cells []Cell
}

type mergedCell struct {
	Cell
	bottom int
}

func (r *mergedRows) Next() (int, []Cell, error) {
	line, cells, err := r.Rows.Next()
	if err != nil {
		return 0, nil, err
	}
	for ; len(r.below) > 0 && r.below[0].Top <= line; r.below = r.below[1:] {
		if m := r.below[0]; m.Top == line && m.Column >= 0 && m.Column < len(cells) {
			r.open[m.Column] = mergedCell{cells[m.Column], m.Bottom}
		}
	}
	r.cells = append(r.cells[:0], cells...)
	for column, merged := range r.open {
		if merged.bottom < line {
			delete(r.open, column)
		} else if column >= len(cells) || cells[column].Type == Empty {
			r.cells = Put(r.cells, column, merged.Cell)
		}
	}
	return line, r.cells, nil
}
