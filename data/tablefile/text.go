package tablefile

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"unicode/utf8"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"example.com/nnctl/data"
	"example.com/nnctl/data/internal/grid"
)

const (
	blockBytes  = 256 << 10 // with its spans and numbers, a block stays in a core's cache
	footerBytes = 4 << 10   // wait for the next block, so that the last one holds the whole footer
	maxRowBytes = 16 << 20
)

var (
	errTooWide = fmt.Errorf("there are more columns than the limit of %d", grid.MaxColumns)
	errLongRow = fmt.Errorf(`a row passes the limit of %d MiB; check the line ends, and that every quote (") closes`,
		maxRowBytes>>20)
)

// openText finds the separator and the layout of a text table.
func (f *file) openText(in *input, zipped bool, schema data.Schema) error {
	if f.format.Sheet != "" {
		f.note("--sheet has no effect on a text file")
		f.format.Sheet = ""
	}
	s, err := newTextSource(in, zipped, f.format.Encoding)
	if err != nil {
		return err
	}
	sample, err := s.sample(f.format.Header)
	if err != nil {
		return err
	}
	d := sample.chooseDialect(f.format.Separator)
	f.format.Separator = d.name()
	f.start = func() (source, error) {
		s, err := newTextSource(in, zipped, f.format.Encoding)
		if err != nil {
			return nil, err
		}
		s.dialect, s.size = d, min(blockBytes, f.blockRows*sample.lineBytes())
		return s, s.skipTo(f.dataLine)
	}
	head, err := sample.splitBy(d)
	if err != nil {
		return err
	}
	return f.adopt(head, nil, schema)
}

// A textSource cuts text into blocks of whole rows.
type textSource struct {
	r       io.Reader
	raw     *io.SectionReader
	dialect dialect
	size    int    // of a block
	pending []byte // read, but in no block yet
	line    int    // where pending starts
	ended   bool
}

func newTextSource(in *input, zipped bool, encodingName string) (*textSource, error) {
	charset := encoding.Nop
	if encodingName != "" {
		var err error
		if charset, err = htmlindex.Get(encodingName); err != nil {
			return nil, fmt.Errorf("%q is no known encoding; try windows-1252, utf-16, shift_jis or gbk", encodingName)
		}
	}
	s := &textSource{raw: io.NewSectionReader(in, 0, in.Size()), line: 1}
	s.r = s.raw
	if zipped {
		unzipped, err := gzip.NewReader(s.raw)
		if err != nil {
			return nil, grid.Damaged("gzip file", err)
		}
		s.r = &limited{r: gzipErrors{unzipped}}
	}
	buffered := bufio.NewReader(s.r)
	s.r = buffered
	if charset == unicode.UTF8 { // is checked later, where this decoder would hide its faults
		charset = encoding.Nop
	}
	if first, _ := buffered.Peek(1); charset != encoding.Nop || len(first) == 0 || first[0] >= utf8.RuneSelf {
		s.r = transform.NewReader(buffered, unicode.BOMOverride(charset.NewDecoder()))
	}
	return s, nil
}

// gzipErrors keeps a truncated gzip stream from passing for the end of the text.
type gzipErrors struct{ io.Reader }

func (g gzipErrors) Read(p []byte) (int, error) {
	n, err := g.Reader.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = grid.Damaged("gzip file", err)
	}
	return n, err
}

// read appends up to n bytes to text. Every line of the text then ends with a line feed, but for an unfinished one.
func (s *textSource) read(text []byte, n int) ([]byte, error) {
	if s.ended {
		return slices.Grow(text, lookahead), nil
	}
	start := len(text)
	n = int(min(int64(n), s.raw.Size()+int64(start)+1)) // a small file needs no large buffer
	text = slices.Grow(text, n+1+lookahead)
	n, err := io.ReadFull(s.r, text[start:start+n])
	text = text[:start+n]
	if s.ended = errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF); s.ended {
		text, err = bytes.TrimSuffix(text, []byte{0x1a}), nil // how DOS ended a file
		if !bytes.HasSuffix(text, newline) {
			text = append(text, '\n')
		}
	}
	mendLineEnds(text[max(start-1, 0):])
	return text, err
}

// mendLineEnds turns each carriage return that ends a line on its own into a line feed.
func mendLineEnds(text []byte) {
	for {
		at := bytes.IndexByte(text, '\r')
		if at < 0 || at == len(text)-1 {
			return
		}
		if text[at+1] != '\n' {
			text[at] = '\n'
		}
		text = text[at+1:]
	}
}

// skipTo drops the lines before the given one.
func (s *textSource) skipTo(line int) (err error) {
	for s.line < line && err == nil {
		if _, rest, found := bytes.Cut(s.pending, newline); found {
			s.pending, s.line = rest, s.line+1
		} else if s.ended {
			break
		} else {
			s.pending, err = s.read(s.pending[max(len(s.pending)-1, 0):], footerBytes)
		}
	}
	return err
}

func (s *textSource) next(b *block) (err error) {
	text, end := append(b.text[:0], s.pending...), 0
	for n := s.size + max(footerBytes-len(text), 0); end == 0; n = max(len(text), s.size) {
		if len(text) > maxRowBytes+footerBytes {
			return rowError{s.line, errLongRow}
		}
		if text, err = s.read(text, n); err != nil {
			return err
		}
		if s.ended {
			end = len(text)
			break
		}
		if whole := bytes.LastIndexByte(text, '\n') + 1; len(text) >= s.size+footerBytes {
			end = s.dialect.wholeRows(text[:whole], min(whole, len(text)-footerBytes))
		}
	}
	position, _ := s.raw.Seek(0, io.SeekCurrent)
	b.dialect, b.text, b.firstLine, b.last = s.dialect, text[:end], s.line, s.ended
	b.share = float64(position) / float64(max(s.raw.Size(), 1))
	s.pending, s.line = append(s.pending[:0], text[end:]...), s.line+bytes.Count(b.text, newline)
	return nil
}

func (s *textSource) close() {}
