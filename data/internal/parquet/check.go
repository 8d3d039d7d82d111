package parquet

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/klauspost/compress/snappy"
	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"
)

// parquet-go allocates whatever length a file states, so one damaged byte could cost gigabytes.
// The checks here and in runs.go hold each length to what surrounds it, before the library sees it.

// Limits on a page. Writers aim for 1 MiB.
const (
	maxPageBytes  = 512 << 20
	maxPageValues = 64 << 20
)

var errLength = errors.New("a page is not as long as it says")

// checkFooter walks the footer without keeping any of it, which shows that its lists are as long as they say.
func checkFooter(r io.ReaderAt, size int64) error {
	var end [8]byte
	if _, err := r.ReadAt(end[:], size-8); err != nil || string(end[4:]) != "PAR1" {
		return nil // The library tells a truncated file from an encrypted one.
	}
	length := min(int64(binary.LittleEndian.Uint32(end[:])), size-8)
	return decodeThrift(bufio.NewReader(io.NewSectionReader(r, size-8-length, length)), &struct{}{})
}

func decodeThrift(r *bufio.Reader, into any) error {
	return thrift.NewDecoder(new(thrift.CompactProtocol).NewReader(r)).Decode(into)
}

// A pageHeader is the part of format.PageHeader that gives lengths.
type pageHeader struct {
	Type   format.PageType `thrift:"1"`
	Size   int32           `thrift:"2"`
	Stored int32           `thrift:"3"`
	V1     struct {
		Values   int32           `thrift:"1"`
		Encoding format.Encoding `thrift:"2"`
		Levels   format.Encoding `thrift:"3"`
	} `thrift:"5"`
	Dictionary struct {
		Values   int32           `thrift:"1"`
		Encoding format.Encoding `thrift:"2"`
	} `thrift:"7"`
	V2 struct {
		Values          int32           `thrift:"1"`
		Encoding        format.Encoding `thrift:"4"`
		LevelBytes      int32           `thrift:"5"`
		RepetitionBytes int32           `thrift:"6"`
		Compressed      *bool           `thrift:"7"`
	} `thrift:"8"`
}

// A checker checks pages, and keeps its buffers from one to the next.
type checker struct{ stored, unpacked []byte }

// checkChunk checks the pages of one column in one row group. Slicing past a page's end panics, as in the library.
func (c *checker) checkChunk(file *parquet.File, column *parquet.Column, chunk *format.ColumnMetaData) error {
	start := chunk.DataPageOffset
	if chunk.DictionaryPageOffset != 0 {
		start = chunk.DictionaryPageOffset
	}
	r := bufio.NewReader(io.NewSectionReader(file, start, chunk.TotalCompressedSize))
	for left := chunk.NumValues; left > 0; {
		var h pageHeader
		if err := decodeThrift(r, &h); err != nil {
			return err
		}
		values := int64(max(h.V1.Values, h.V2.Values))
		if values > left || int64(h.Stored) > file.Size() || int64(h.Size) > max(chunk.TotalUncompressedSize, int64(h.Stored)) {
			return errLength
		}
		if h.Size > maxPageBytes || values > maxPageValues {
			return fmt.Errorf("a page passes the limit of %d MiB or %d values", maxPageBytes>>20, maxPageValues)
		}
		c.stored = slices.Grow(c.stored[:0], int(h.Stored))[:h.Stored]
		if _, err := io.ReadFull(r, c.stored); err != nil {
			return err
		}
		if err := c.checkPage(&h, column); err != nil {
			return err
		}
		left -= values
	}
	return nil
}

func (c *checker) checkPage(h *pageHeader, column *parquet.Column) (err error) {
	page, codec := slices.Clip(c.stored), column.Compression().CompressionCodec()
	var levels []byte
	if h.Type == format.DataPageV2 { // Its levels stand before what is compressed.
		levels, page = page[h.V2.RepetitionBytes:][:h.V2.LevelBytes], page[h.V2.RepetitionBytes+h.V2.LevelBytes:]
		if h.V2.Compressed != nil && !*h.V2.Compressed {
			codec = format.Uncompressed
		}
	}
	if page, err = c.unpack(codec, page, int(h.Size)); err != nil {
		return err
	}
	switch h.Type {
	case format.DictionaryPage:
		if d := h.Dictionary; int(d.Values) > 8*len(page) || d.Encoding != format.Plain && d.Encoding != oldDictionary {
			return errLength
		}
		return nil
	case format.DataPageV2:
		return errors.Join(checkRuns(levels, 1, h.V2.Values), checkValues(page, h.V2.Encoding, h.V2.Values))
	}
	if column.Optional() {
		end := 4 + int(binary.LittleEndian.Uint32(page))
		if levels, page = page[4:end], page[end:]; h.V1.Levels == format.BitPacked {
			levels = nil
		}
	}
	return errors.Join(checkRuns(levels, 1, h.V1.Values), checkValues(page, h.V1.Encoding, h.V1.Values))
}

var zstdDecoder = sync.OnceValues(func() (*zstd.Decoder, error) {
	return zstd.NewReader(nil, zstd.WithDecodeAllCapLimit(true), zstd.WithDecoderConcurrency(1))
})

// unpack decompresses a page into at most size bytes.
func (c *checker) unpack(codec format.CompressionCodec, page []byte, size int) (_ []byte, err error) {
	if codec == format.Uncompressed || len(page) == 0 {
		return page, nil
	}
	c.unpacked = slices.Grow(c.unpacked[:0], size)[:size]
	switch codec {
	case format.Snappy:
		if n, err := snappy.DecodedLen(page); err != nil || n > size {
			return nil, errLength
		}
	case format.Lz4Raw:
		n, err := lz4.UncompressBlock(page, c.unpacked)
		return c.unpacked[:n:n], err
	case format.Zstd:
		decoder, err := zstdDecoder()
		if err == nil {
			page, err = decoder.DecodeAll(page, c.unpacked[:0])
		}
		return slices.Clip(page), err
	}
	page, err = parquet.LookupCompressionCodec(codec).Decode(c.unpacked, page)
	return slices.Clip(page), err
}
