package tablefile

import (
	"encoding/binary"
	"math"
	"slices"

	"example.com/nnctl/data/internal/grid"
	"example.com/nnctl/data/internal/value"
	"example.com/nnctl/internal/numeric"
)

// A piece is a column's numbers or dates within one block.
type piece struct {
	numbers []float64
	tally   tally
}

var nan = math.NaN()

// noMark lets the quick readers take whole numbers only, as no text holds this byte.
const noMark = 0xff

// parse reads a column of a block as numbers or dates.
func (p *piece) parse(b *block, at int, how reading) {
	p.numbers, p.tally = slices.Grow(p.numbers[:0], len(b.rows))[:len(b.rows)], tally{}
	mark := how.mark
	for i := 0; i < len(b.rows); i++ {
		if how.holds == decimals {
			var n int
			if b.isText() { // with a mark that is proved, these need no telling apart
				n = b.bareNumbers(p.numbers[i:], b.rows[i:], at, mark)
			} else {
				n = b.storedNumbers(p.numbers[i:], b.rows[i:], at, &p.tally.largestStored)
			}
			if p.tally.counts[number], i = p.tally.counts[number]+n, i+n; i == len(b.rows) {
				return
			}
		}
		if s := p.parseCell(b, i, at, how); mark == noMark && s == pointNumber {
			mark = '.'
		} else if mark == noMark && s == commaNumber {
			mark = ','
		}
	}
}

func (p *piece) parseCell(b *block, i, at int, how reading) shape {
	cell := b.cell(b.rows[i], at)
	s, x := classify(cell, how.notation)
	if how.holds == dateOrders && s == number && cell.Type != grid.Date {
		if day, ok := value.Date(cell.String(), ""); ok { // 20201225
			s, x = date, day
		}
	}
	p.tally.add(s, b.rows[i].line, cell)
	switch {
	case s.isValue() && s.isNumber() != (how.holds == decimals):
		x = nan
	case s.isNumber() && s != number && !b.isText():
		p.tally.written.add(x)
	}
	p.numbers[i] = x
	return s
}

// bareNumbers reads a column of text until a cell is more than a plain number, and returns how many it read.
// Nearly all the time that a large file takes is spent here.
func (b *block) bareNumbers(numbers []float64, rows []row, at int, mark byte) int {
	text := b.text[:cap(b.text)]
	for i, r := range rows {
		if at >= r.count {
			return i
		}
		s := b.spans[r.first+at]
		var negative uint32
		if text[s.start] == '-' {
			negative = 1
		}
		start, ok := s.start+negative, false
		if n := s.end - start; n-1 < value.PackedBytes {
			numbers[i], ok = value.Packed(binary.LittleEndian.Uint64(text[start:]), n, negative, mark)
		}
		if !ok {
			if numbers[i], ok = value.Bare(value.Trim(b.view(s)), mark); !ok {
				return i
			}
		}
	}
	return len(rows)
}

// storedNumbers is bareNumbers for a workbook, and keeps track of the largest.
func (b *block) storedNumbers(numbers []float64, rows []row, at int, largest *float64) int {
	for i, r := range rows {
		if at >= r.count {
			return i
		}
		c := &b.cells[r.first+at]
		if c.Type != grid.Number || !numeric.Finite(c.Number) {
			return i
		}
		if numbers[i] = c.Number; math.Abs(c.Number) > *largest {
			*largest = math.Abs(c.Number)
		}
	}
	return len(rows)
}
