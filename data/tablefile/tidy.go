package tablefile

import (
	"slices"

	"example.com/nnctl/data/internal/grid"
	"example.com/nnctl/data/internal/value"
	"example.com/nnctl/internal/plain"
)

// leftovers are what a file holds besides its table.
type leftovers struct{ comments, headers, beside, below example }

func (l *leftovers) join(later leftovers) {
	l.comments.join(later.comments)
	l.headers.join(later.headers)
	l.beside.join(later.beside)
	l.below.join(later.below)
}

func (f *file) noteLeftovers(l leftovers) {
	if l.comments.count > 0 {
		f.note("skipped %s among the rows, from %s", plain.Count(l.comments.count, "comment"), l.comments)
	}
	if l.headers.count > 0 {
		f.note("skipped %s like the header, from row %d", plain.Count(l.headers.count, "row"), l.headers.line)
	}
	if l.beside.count > 0 {
		f.note("skipped %s beside the table, from %s", plain.Count(l.beside.count, "cell"), l.beside)
	}
	if l.below.count > 0 {
		f.note("skipped %s of notes or totals below the table, from %s", plain.Count(l.below.count, "row"), l.below)
	}
}

// isComment tells a comment from a row whose first cell is a colour or #N/A.
func (b *block) isComment(r row, width int) bool {
	return b.hashed(r) && (r.count != width || (width == 1 || b.dialect.aligned()) && isProse(b, r))
}

// tidy leaves only the table's rows in a block, and refuses a row whose cells may have slipped.
func (f *file) tidy(b *block) (left leftovers, err error) {
	if f.exact {
		return left, nil
	}
	rows := b.rows[:0]
	for _, r := range b.rows {
		switch {
		case b.isComment(r, f.width):
			left.comments.add(r.line, func() string { return b.word(r, 0) })
		case f.repeatsHeader(b, r):
			left.headers.add(r.line, func() string { return "" })
		case slices.ContainsFunc(f.places, func(at int) bool { return b.filled(r, at) }):
			rows = append(rows, r)
			fallthrough
		default:
			f.findBeside(b, r, &left.beside)
		}
	}
	if b.rows = rows; b.last {
		b.rows = rows[:len(rows)-f.footer(b)]
		for _, r := range rows[len(b.rows):] {
			left.below.add(r.line, func() string { _, at := b.fill(r); return b.word(r, at) })
		}
	}
	if b.isText() {
		err = f.checkCounts(b)
	}
	return left, err
}

// repeatsHeader reports whether a row is the header again, as in files that were joined end to end.
func (f *file) repeatsHeader(b *block, r row) bool {
	if !f.named || !f.hasValues {
		return false
	}
	for i, at := range slices.Backward(f.places) {
		if c := b.cell(r, at); c.Type == grid.Number || value.Trim(c.Text) != f.header[i] {
			return false
		}
	}
	return slices.ContainsFunc(f.places, func(at int) bool { return b.shape(r, at) == word })
}

func (f *file) findBeside(b *block, r row, beside *example) {
	if r.count == len(f.places) && f.places[r.count-1] == r.count-1 {
		return
	}
	places := f.places
	for at := range r.count {
		if len(places) > 0 && places[0] == at {
			places = places[1:]
		} else if b.filled(r, at) {
			beside.add(r.line, func() string { return b.word(r, at) })
		}
	}
}

func (f *file) checkCounts(b *block) error {
	least := f.places[len(f.places)-1] + 1
	for _, r := range b.rows {
		count := r.count
		for count > f.width && !b.filled(r, count-1) {
			count--
		}
		advice := "give every row all its cells, empty if need be"
		if count > f.width {
			advice = "put quotes around a cell that holds a " + b.dialect.name()
		} else if count >= least {
			continue
		}
		return errorAt(r.line, "the row has %s where the table has %d; %s, or correct --separator %s or --header %d",
			plain.Count(count, "cell"), f.width, advice, b.dialect.name(), f.headerLine)
	}
	return nil
}
