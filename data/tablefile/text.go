package tablefile

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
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
		s.dialect = d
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
	for n := blockBytes; end == 0; n = max(len(text), blockBytes) {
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
		if whole := bytes.LastIndexByte(text, '\n') + 1; len(text) >= blockBytes {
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

// A sample is the first lines of a text.
type sample struct {
	text  []byte
	line  int
	whole bool
}

// sample reads enough lines to guess from, starting at the header if its line is given.
func (s *textSource) sample(header *int) (*sample, error) {
	if header != nil {
		if err := s.skipTo(*header); err != nil {
			return nil, err
		}
	}
	text, end, rows := s.pending, 0, 0
	for !enoughRows(rows, end, blockBytes) && end <= maxRowBytes {
		if n := bytes.IndexByte(text[end:], '\n'); n >= 0 {
			if n > 1 && text[end] != '#' || n == 1 && text[end] != '#' && text[end] != '\r' {
				rows++
			}
			end += n + 1
			continue
		}
		if s.ended || len(text)-end > maxRowBytes {
			break
		}
		var err error
		if text, err = s.read(text, max(len(text), 16<<10)); err != nil {
			return nil, err
		}
	}
	if err := checkIsText(text); err != nil {
		return nil, err
	}
	if end == 0 && !s.ended {
		return nil, rowError{s.line, errLongRow}
	}
	first := &sample{text[:end], s.line, s.ended && end == len(text)}
	return first, (&block{text: first.text, firstLine: s.line}).checkUTF8()
}

// foreign gives the first bytes of files that are taken for tables, and what to say of them.
var foreign = []struct{ magic, advice string }{
	{"%PDF-", "it is a PDF document; copy its table into a spreadsheet"},
	{"SQLite format 3", "it is an SQLite database; export the table as CSV"},
	{"BZh91AY", "it is compressed with bzip2; unpack it first"},
	{"\xfd7zXZ", "it is compressed with xz; unpack it first"},
	{"\x28\xb5\x2f\xfd", "it is compressed with zstd; unpack it first"},
	{"PK\x03\x04", "it is a compressed workbook; unpack it first"},
	{"<?xml", "it is XML; open it in a spreadsheet and save it as xlsx or CSV"},
	{"<!doctype", webPage}, {"<html", webPage}, {"<table", webPage},
	{`{"`, jsonFile}, {"[{", jsonFile}, {"{\n", jsonFile}, {"[\n", jsonFile}, {"{\r", jsonFile}, {"[\r", jsonFile},
	{"version https://git-lfs", "it is a Git LFS pointer; fetch the file with git lfs pull"},
}

const (
	webPage  = "it is a web page; download the raw file, or open it in a spreadsheet and save it as xlsx or CSV"
	jsonFile = "it is JSON; convert it to CSV, xlsx or Parquet"
)

func checkIsText(text []byte) error {
	start := strings.TrimLeft(string(text[:min(len(text), 1024)]), " \t\r\n")
	for _, f := range foreign {
		if len(start) >= len(f.magic) && strings.EqualFold(start[:len(f.magic)], f.magic) {
			return errors.New(f.advice)
		}
	}
	if strings.Count(start, "\x00") > len(start)/4 {
		return errors.New("it is neither UTF-8 text, a workbook nor Parquet; if it is text, try --encoding utf-16")
	}
	return nil
}
