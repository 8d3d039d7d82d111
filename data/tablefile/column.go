package tablefile

import (
	"encoding/binary"
	"math"
	"slices"
	"strings"

	"example.com/nnctl/data"
	"example.com/nnctl/data/internal/grid"
	"example.com/nnctl/data/internal/value"
)

// A column says how one column of a file is read, and what its cells have shown so far.
type column struct {
	name string
	at   int // in a row
	// given is the kind that the user or a model demands, if any.
	given data.Kind
	// remembered is the notation of the model's training file.
	remembered data.Notation

	reading
	tally tally
}

// A reading is a way to turn a column's cells into values.
type reading struct {
	// holds tells numbers from dates, and is nil for labels.
	holds    *dilemma
	notation data.Notation
	// mark is the decimal mark that the column itself has proved, or 0.
	mark byte
}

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
	mark := byte(noMark)
	if how.mark != 0 {
		mark = how.mark
	}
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
		if day, ok := value.Date(spell(cell), ""); ok { // 20201225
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
		if c.Type != grid.Number || !isFinite(c.Number) {
			return i
		}
		if numbers[i] = c.Number; math.Abs(c.Number) > *largest {
			*largest = math.Abs(c.Number)
		}
	}
	return len(rows)
}

// A dictionary gives each distinct label a code.
type dictionary struct {
	codes  map[string]int32 // by spelling, and by the key that spellings share
	levels []string
	shapes []shape
}

// appendCodes codes a column of a block, and tallies it.
func (d *dictionary) appendCodes(codes []int32, b *block, at int, t *tally) []int32 {
	if d.codes == nil {
		d.codes = map[string]int32{}
	}
	for _, r := range b.rows {
		cell := b.cell(r, at)
		text := spell(cell)
		code, known := d.codes[text]
		if !known {
			code = d.learn(cell, text)
		}
		if code >= 0 {
			t.add(d.shapes[code], r.line, cell)
		} else {
			t.add(shape(-1-code), r.line, cell)
		}
		codes = append(codes, max(code, -1))
	}
	return codes
}

// learn codes a new spelling. One that stands for no value gets its shape, counted down from -1.
func (d *dictionary) learn(cell grid.Cell, text string) int32 {
	text = strings.Clone(text)
	s, _ := classify(cell, data.Notation{})
	if s == missing || s == failed || s == uncalculated {
		d.codes[text] = -1 - int32(s)
		return d.codes[text]
	}
	key := value.Label(text)
	code, known := d.codes[key]
	if !known {
		code = int32(len(d.levels))
		d.codes[key], d.levels, d.shapes = code, append(d.levels, value.Clean(text)), append(d.shapes, s)
	}
	if key != text {
		d.codes[text] = code
	}
	return code
}

func (d *dictionary) reset() {
	clear(d.codes)
	d.levels, d.shapes = d.levels[:0], d.shapes[:0]
}
