package tablefile

import (
	"context"
	"fmt"
	"runtime"
)

// maxCells is the most cells that a table in memory may have.
const maxCells = 1 << 30

// A store gathers the values of one column.
type store struct {
	numbers []float64
	codes   []int32
	dictionary
	spellings
}

// A load is one pass that gathers some columns of a file.
type load struct {
	*file
	columns []*column
	stores  []store // nil if only the tallies are wanted
	lines   []int32
}

// load reads the columns as they are settled, and tallies them anew.
func (f *file) load(ctx context.Context, columns []*column, stores []store) (*load, leftovers, error) {
	l := &load{file: f, columns: columns, stores: stores}
	for _, c := range columns {
		c.tally = c.tally.proof()
	}
	left, err := f.scan(ctx, func() worker { return &loader{l, make([]piece, len(columns))} })
	return l, left, err
}

// A loader is one worker of a load.
type loader struct {
	*load
	pieces []piece
}

func (l *loader) parse(b *block) error {
	for i, c := range l.columns {
		if c.holds != nil {
			l.pieces[i].parse(b, c.at, c.reading)
		}
	}
	return nil
}

func (l *loader) commit(b *block) error {
	for i, c := range l.columns {
		c.tally.join(&l.pieces[i].tally)
	}
	if l.stores == nil {
		return nil
	}
	if err := l.reserve(b); err != nil {
		return err
	}
	for _, r := range b.rows {
		l.lines = append(l.lines, int32(r.line))
	}
	for i, c := range l.columns {
		s := &l.stores[i]
		if c.holds == nil {
			s.codes = s.appendCodes(s.codes, b, c.at, &c.tally)
			continue
		}
		if s.numbers = append(s.numbers, l.pieces[i].numbers...); c.holds == decimals {
			s.spellings.learn(b, c.at, l.pieces[i].numbers)
		}
	}
	return nil
}

// reserve makes room for a block's rows. Where the file's length does not foretell their number, the columns grow
// in small steps and their old copies are collected at once, or they would double the memory that a table needs.
func (l *load) reserve(b *block) error {
	rows := len(l.lines) + len(b.rows)
	if rows <= cap(l.lines) {
		return nil
	}
	most := maxCells / max(len(l.columns), 1)
	if rows > most {
		return fmt.Errorf("%s has more cells than the limit of %d; use a sample of its rows", l.name, maxCells)
	}
	switch {
	case b.last:
	case b.share > 0:
		rows = int(min(float64(rows)/b.share*1.02, float64(most), 64*float64(rows)))
	default:
		rows += rows / 4
	}
	more, discarded := rows-len(l.lines), 0
	l.lines = grown(l.lines, more)
	for i, c := range l.columns {
		if s := &l.stores[i]; c.holds == nil {
			s.codes = grown(s.codes, more)
		} else {
			s.numbers = grown(s.numbers, more)
		}
		if discarded += len(l.lines); discarded > 2<<20 {
			runtime.GC()
			discarded = 0
		}
	}
	return nil
}

// grown returns a copy of s with room for just n more. Unlike slices.Grow, it leaves the new pages untouched.
func grown[E any](s []E, n int) []E { return append(make([]E, 0, len(s)+n), s...) }
