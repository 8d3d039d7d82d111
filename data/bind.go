package data

import (
	"math"
	"slices"
)

// A Binding is an encoding applied to one table. It is safe for concurrent use.
type Binding struct {
	// Tally counts the missing values and categories that training did not prepare the model for.
	Tally Tally

	width   int
	columns []boundColumn
	folds   []uint8 // of each row, from 1, after [Encoding.CrossFit]
}

type boundColumn struct {
	*Feature
	numbers []float64
	codes   []int32
	levels  []int // the feature's level for each code, from -1
	byFold  []*CategoryCode
}

// Bind finds the encoding's input columns in a table by name, and checks their values.
func (e *Encoding) Bind(t *Table) (*Binding, error) {
	columns, err := e.Schema.columns(t, Input)
	if err != nil {
		return nil, err
	}
	b := &Binding{width: e.width}
	for i, c := range slices.DeleteFunc(columns, func(c *Column) bool { return c == nil }) {
		switch f := &e.Features[i]; {
		case f.Number != nil:
			if err := b.bindNumbers(f, t, c); err != nil {
				return nil, err
			}
		case f.Category != nil:
			b.bindLabels(f, c)
		}
	}
	return b, nil
}

func (b *Binding) bindNumbers(f *Feature, t *Table, c *Column) error {
	missing, scale := 0, f.Number.Scale
	for row, x := range c.Numbers {
		switch {
		case math.Abs(scale.apply(x)) <= math.MaxFloat32:
		case math.IsNaN(x):
			missing++
		case !f.Number.accepts(x):
			return t.cellError(c, row, refusal(x))
		}
	}
	if !f.Number.Flag {
		b.Tally.Add(Surprise{Column: f.Name, Cause: MissingInput, Rows: missing})
	}
	b.columns = append(b.columns, boundColumn{Feature: f, numbers: c.Numbers})
	return nil
}

func (b *Binding) bindLabels(f *Feature, c *Column) {
	levels := f.Category.levels.findAll(c.Levels)
	missing, unseen := c.Len(), Surprise{Column: f.Name, Cause: UnseenCategory}
	for code, count := range c.Counts() {
		if missing -= count; count > 0 && levels[code] == notFound {
			unseen.add(count, c.Levels[code])
		}
	}
	if b.Tally.Add(unseen); !f.Category.Flag {
		b.Tally.Add(Surprise{Column: f.Name, Cause: MissingInput, Rows: missing})
	}
	b.columns = append(b.columns, boundColumn{Feature: f, codes: c.Codes, levels: slices.Insert(levels, 0, noLabel)})
}

// tileRows are encoded a column at a time, while their inputs stay in the cache.
const tileRows = 64

// Inputs writes the inputs for the given rows, one row after another. It allocates nothing.
func (b *Binding) Inputs(dst []float32, rows []int) {
	var numbers [tileRows]float64
	for len(rows) > 0 {
		tile := rows[:min(len(rows), tileRows)]
		for i := range b.columns {
			if c := &b.columns[i]; c.Number != nil {
				c.putNumbers(dst[c.start:], b.width, tile, &numbers)
			} else {
				c.putLabels(dst[c.start:], b.width, tile, b.folds)
			}
		}
		dst, rows = dst[len(tile)*b.width:], rows[len(tile):]
	}
}

func (c *boundColumn) putNumbers(dst []float32, stride int, rows []int, scratch *[tileRows]float64) {
	code, numbers := c.Number, c.numbers
	if c.plain {
		for i, row := range rows {
			code.putPlain(&dst[i*stride], numbers[row])
		}
		return
	}
	// Fetching first lets the cache misses of scattered rows overlap.
	for i, row := range rows {
		scratch[i] = numbers[row]
	}
	code.put(dst, stride, scratch[:len(rows)])
}

func (c *boundColumn) putLabels(dst []float32, stride int, rows []int, folds []uint8) {
	for i, row := range rows {
		code := c.Category
		if folds != nil && folds[row] > 0 {
			code = c.byFold[folds[row]-1]
		}
		code.put(dst[i*stride:], c.levels[c.codes[row]+1])
	}
}
