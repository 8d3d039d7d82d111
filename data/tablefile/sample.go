package tablefile

import (
	"bytes"
	"errors"
	"strings"
)

// A sample is the first lines of a text.
type sample struct {
	text  []byte
	line  int
	whole bool
}

func (s *sample) lineBytes() int { return 1 + len(s.text)/(1+bytes.Count(s.text, newline)) }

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
			if isContent(text[end : end+n]) {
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
	{"ARROW1", "it is an Arrow or Feather file; save the table as Parquet"},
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
