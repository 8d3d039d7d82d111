package parquet

import (
	"bytes"
	"encoding/binary"
	"io"
	"slices"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"example.com/nnctl/data/internal/grid"
)

const oldDictionary = format.PlainDictionary //nolint:staticcheck // It is deprecated, but many writers still use it.

// checkValues checks the encodings in which a few bytes can stand for many values.
func checkValues(page []byte, encoding format.Encoding, values int32) (err error) {
	if len(page) == 0 {
		return nil
	}
	switch encoding {
	case oldDictionary, format.RLEDictionary:
		return checkRuns(page[1:], uint64(page[0]), values)
	case format.RLE:
		return checkRuns(page[4:], 1, values)
	case format.DeltaBinaryPacked, format.DeltaLengthByteArray:
		_, err = skipDeltas(page, values)
	case format.DeltaByteArray: // the lengths of prefixes, and then of suffixes
		if page, err = skipLengths(page, values); err == nil {
			_, err = skipLengths(page, values)
		}
	}
	return err
}

// checkRuns checks that runs of repeated or bit-packed numbers end near the number of values.
func checkRuns(runs []byte, bitWidth uint64, values int32) error {
	const padding = 1 << 12 // Writers fill up their last run.
	for r, room := bytes.NewBuffer(runs), uint64(values)+padding; r.Len() > 0; {
		header, err := binary.ReadUvarint(r)
		count, size := min(header>>1, room+1), (bitWidth+7)/8
		if header&1 != 0 {
			count, size = 8*count, count*bitWidth
		}
		if err != nil || count > room {
			return errLength
		}
		if room -= count; count > 0 {
			r.Next(int(size))
		}
	}
	return nil
}

// skipDeltas returns what follows a list of delta-packed numbers.
func skipDeltas(page []byte, values int32) (rest []byte, err error) {
	r := bytes.NewBuffer(page)
	next := func() int {
		n, readErr := binary.ReadUvarint(r)
		if readErr != nil {
			err = io.ErrUnexpectedEOF
		}
		return int(min(n, 1<<30))
	}
	blockSize, parts, count, _ := next(), next(), next(), next()
	if count > int(values) || parts == 0 || blockSize < parts {
		return nil, errLength
	}
	for left := count - 1; left > 0 && err == nil; {
		next() // the block's least delta
		for _, bitWidth := range r.Next(parts) {
			if left > 0 {
				r.Next(blockSize / parts / 8 * int(bitWidth))
				left -= blockSize / parts
			}
		}
	}
	return r.Bytes(), err
}

// skipLengths is skipDeltas for the lengths of cells.
func skipLengths(page []byte, values int32) ([]byte, error) {
	rest, err := skipDeltas(page, values)
	if err != nil {
		return nil, err
	}
	lengths, err := parquet.DeltaBinaryPacked.DecodeInt32(nil, page[:len(page)-len(rest)])
	if slices.ContainsFunc(lengths, func(n int32) bool { return n < 0 || n > grid.MaxCellBytes }) {
		return nil, grid.ErrLongCell
	}
	return rest, err
}
