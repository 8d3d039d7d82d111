package tablefile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math/bits"
	"slices"
	"unicode/utf8"

	"example.com/nnctl/data/internal/grid"
)

// A dialect is the byte that separates cells, or a way to align them.
type dialect byte

const (
	spaces dialect = ' ' // any run of spaces and tabs
	gaps   dialect = 1   // the same, but for a single space, which is part of its cell
)

var newline = []byte{'\n'}

func (d dialect) aligned() bool { return d == spaces || d == gaps }

func (d dialect) separates(c byte) bool {
	if d.aligned() {
		return c == ' ' || c == '\t'
	}
	return c == byte(d)
}

// cellEnd returns the position of the next separator or line end.
func (d dialect) cellEnd(text []byte, at int) int {
	for text[at] != '\n' && text[at] != '\r' && (!d.separates(text[at]) || d == gaps && text[at] == ' ' && text[at+1] > ' ') {
		at++
	}
	return at
}

// lineEnd returns the position of the next line feed, which ends every text that is split.
func lineEnd(text []byte, at int) int { return at + bytes.IndexByte(text[at:], '\n') }

func skipSpaces(text []byte, at int) int {
	for text[at] == ' ' {
		at++
	}
	return at
}

// closing returns the position of the quote that closes the one at open, or -1 if the text ends first.
// It returns open if the quotes are part of the cell, as in "Big" Joe.
func (d dialect) closing(text []byte, open int) int {
	for at := open + 1; ; at += 2 {
		n := bytes.IndexByte(text[at:], '"')
		if n < 0 {
			return -1
		}
		if at += n; text[at+1] == '"' {
			continue
		}
		if next := text[skipSpaces(text, at+1)]; d.separates(text[at+1]) || d.separates(next) || next == '\r' || next == '\n' {
			return at
		}
		return open
	}
}

// opensCell reports whether only spaces stand between a position and the start of its cell.
func (d dialect) opensCell(text []byte, at int) bool {
	for at > 0 && text[at-1] == ' ' && !d.aligned() {
		at--
	}
	return at == 0 || text[at-1] == '\n' || d.separates(text[at-1])
}

// wholeRows returns the length of the rows that end within the first limit bytes of text,
// where a line feed inside quotes ends no row.
func (d dialect) wholeRows(text []byte, limit int) int {
	end := 0
	for at := 0; at < limit; {
		n := bytes.IndexByte(text[at:limit], '"')
		if n < 0 {
			n = limit - at
		}
		if feed := bytes.LastIndexByte(text[at:at+n], '\n'); feed >= 0 {
			end = at + feed + 1
		}
		if at += n; at < limit && d.opensCell(text, at) {
			if at = d.closing(text, at); at < 0 {
				break
			}
		}
		at++
	}
	return end
}

var errOpenQuote = errors.New(`a quote (") opens a cell and never closes; close or remove it`)

// split finds the rows and cells of the block's text.
func (b *block) split() error {
	b.rows, b.spans = b.rows[:0], b.spans[:0]
	text, line := b.text, b.firstLine
	for at := 0; at < len(text); {
		first, end, lines := len(b.spans), lineEnd(text, at), 1
		if !b.dialect.aligned() && bytes.IndexByte(text[at:end], '"') < 0 {
			b.splitPlain(at, end)
		} else if end = b.splitQuoted(text, at); end < 0 {
			return rowError{line, errOpenQuote}
		} else {
			lines += bytes.Count(text[at:end], newline)
		}
		r := row{line, first, len(b.spans) - first}
		if end-at > grid.MaxColumns {
			if err := b.checkLimits(r); err != nil {
				return rowError{line, err}
			}
		}
		b.rows = append(b.rows, r)
		at, line = end+1, line+lines
	}
	return nil
}

func (b *block) checkLimits(r row) error {
	if r.count > grid.MaxColumns {
		return errTooWide
	}
	if slices.ContainsFunc(b.spans[r.first:], func(s span) bool { return s.end-s.start > grid.MaxCellBytes }) {
		return grid.ErrLongCell
	}
	return nil
}

// splitPlain splits a line that has no quotes. It looks at 64 bytes at a time, since a branch for each byte
// would be mispredicted at every cell's end.
func (b *block) splitPlain(start, end int) {
	if end > start && b.text[end-1] == '\r' {
		end--
	}
	text, most := b.text[:cap(b.text)], len(b.spans)+grid.MaxColumns
	for at := start; at < end && len(b.spans) <= most; at += lookahead {
		found := matches((*[lookahead]byte)(text[at:]), byte(b.dialect))
		if end-at < lookahead {
			found &= 1<<(end-at) - 1
		}
		n := len(b.spans)
		b.spans = slices.Grow(b.spans, lookahead)[:n+bits.OnesCount64(found)]
		spans := b.spans[n:]
		for i := range spans {
			separator := at + bits.TrailingZeros64(found)
			spans[i] = span{uint32(start), uint32(separator)}
			start, found = separator+1, found&(found-1)
		}
	}
	b.spans = append(b.spans, span{uint32(start), uint32(end)})
}

// lookahead is how many bytes of capacity must follow a block's text.
const lookahead = 64

// matches sets bit i where text[i] is c.
func matches(text *[lookahead]byte, c byte) (found uint64) {
	const each, low = 0x0101010101010101, 0x7f7f7f7f7f7f7f7f
	pattern := uint64(c) * each
	for at := 0; at <= lookahead-8; at += 8 {
		differs := binary.LittleEndian.Uint64(text[at:]) ^ pattern
		same := ^(differs&low + low | differs | low)
		found = found>>8 | same*0x0002040810204081&(0xff<<56) // gathers each byte's top bit
	}
	return found
}

// splitQuoted splits a row cell by cell, and returns its end, or -1 if a quote never closes.
func (b *block) splitQuoted(text []byte, at int) int {
	d, first := b.dialect, len(b.spans)
	for ; len(b.spans)-first <= grid.MaxColumns; at++ {
		for d.aligned() && d.separates(text[at]) {
			at++
		}
		start, open := at, skipSpaces(text, at)
		closed := open
		if text[open] == '"' {
			if closed = d.closing(text, open); closed < 0 {
				return -1
			}
		}
		if at = d.cellEnd(text, closed); closed > open {
			b.spans = append(b.spans, b.unquote(open+1, closed))
		} else if at > start || !d.aligned() {
			b.spans = append(b.spans, span{uint32(start), uint32(at)})
		}
		if !d.separates(text[at]) {
			break
		}
	}
	return lineEnd(text, at)
}

// unquote returns a quoted cell. One with doubled quotes is copied behind the block's text with single ones.
func (b *block) unquote(start, end int) span {
	if inside := b.text[start:end]; bytes.IndexByte(inside, '"') >= 0 {
		b.text = append(b.text, '"')
		start = len(b.text)
		b.text = slices.Grow(append(b.text, bytes.ReplaceAll(inside, []byte(`""`), []byte(`"`))...), lookahead)
		end = len(b.text)
	}
	return span{uint32(start), uint32(end)}
}

// checkUTF8 refuses a block's text if it is not UTF-8.
func (b *block) checkUTF8() error {
	if utf8.Valid(b.text) {
		return nil
	}
	line := b.firstLine
	for text := range bytes.Lines(b.text) {
		if !utf8.Valid(text) {
			break
		}
		line++
	}
	return errorAt(line, "the text is not UTF-8; name its encoding, such as --encoding windows-1252")
}
