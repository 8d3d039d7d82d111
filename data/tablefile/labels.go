package tablefile

import (
	"math"
	"strings"

	"example.com/nnctl/data"
	"example.com/nnctl/data/internal/grid"
	"example.com/nnctl/data/internal/value"
)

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
		text := cell.String()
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

// spellings remember how each number was first written, while there are few enough to be classes.
type spellings struct {
	first  map[float64]string
	small  [16]uint64 // has a bit for each small whole number in first, to spare most cells the map
	others int
	many   bool
}

// mostOthers bounds the classes that are not whole numbers.
const mostOthers = 64

func (s *spellings) learn(b *block, at int, numbers []float64) {
	for i := 0; i < len(numbers) && !s.many; i++ {
		x := numbers[i]
		if n := uint(int(x) + 8); n < 64*uint(len(s.small)) && float64(int(x)) == x {
			if s.small[n/64]>>(n%64)&1 != 0 {
				continue
			}
			s.small[n/64] |= 1 << (n % 64)
		} else if _, known := s.first[x]; known || math.IsNaN(x) {
			continue
		} else if x != math.Floor(x) {
			s.others++
		}
		if s.first == nil {
			s.first = map[float64]string{}
		}
		s.first[x] = strings.Clone(b.word(b.rows[i], at))
		if s.many = s.others > mostOthers || len(s.first) > data.MaxClasses; s.many {
			s.first = nil
		}
	}
}
