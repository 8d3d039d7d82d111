package xls

import (
	"encoding/binary"
	"unicode/utf16"
)

// The kinds of record that matter to a table's values.
const (
	recordFormula       = 0x0006
	recordEOF           = 0x000A
	recordDate1904      = 0x0022
	recordFilePass      = 0x002F
	recordContinue      = 0x003C
	recordBoundSheet    = 0x0085
	recordMulRK         = 0x00BD
	recordRString       = 0x00D6
	recordXF            = 0x00E0
	recordMergeCells    = 0x00E5
	recordSST           = 0x00FC
	recordLabelSST      = 0x00FD
	recordNumber        = 0x0203
	recordLabel         = 0x0204
	recordBoolErr       = 0x0205
	recordString        = 0x0207
	recordArray         = 0x0221
	recordTable         = 0x0236
	recordRK            = 0x027E
	recordFormat        = 0x041E
	recordSharedFormula = 0x04BC
	recordBOF           = 0x0809
)

// records walks a stream of records and the fields in each. A long record goes on in Continue records.
// Reading past a record's end gives zeros and ends the walk, so callers need not check each field.
type records struct {
	kind  int
	body  []byte // what is unread of the current record
	rest  []byte // the stream after it
	short bool   // a record or a field was cut off
}

// next moves to the next record, and reports whether there is a whole one.
func (r *records) next() bool {
	if r.short || len(r.rest) < 4 {
		return false
	}
	end := 4 + int(binary.LittleEndian.Uint16(r.rest[2:]))
	if end > len(r.rest) {
		return false
	}
	r.kind = int(binary.LittleEndian.Uint16(r.rest))
	r.body, r.rest = r.rest[4:end], r.rest[end:]
	return true
}

// more reports whether the record has unread bytes, moving on to its continuation if need be.
func (r *records) more() bool {
	for len(r.body) == 0 {
		if len(r.rest) < 2 || binary.LittleEndian.Uint16(r.rest) != recordContinue || !r.next() {
			return false
		}
	}
	return true
}

func (r *records) uint8() int {
	if !r.more() {
		r.short = true
		return 0
	}
	b := r.body[0]
	r.body = r.body[1:]
	return int(b)
}

func (r *records) uint16() int    { return r.uint8() | r.uint8()<<8 }
func (r *records) uint32() uint32 { return uint32(r.uint16()) | uint32(r.uint16())<<16 }
func (r *records) uint64() uint64 { return uint64(r.uint32()) | uint64(r.uint32())<<32 }

func (r *records) skip(bytes uint32) {
	for ; bytes > 0 && !r.short; bytes-- {
		r.uint8()
	}
}

// text reads a string of the given number of UTF-16 units, from its flags on.
func (r *records) text(length int) string {
	const wide, phonetic, rich = 1, 4, 8
	if length == 0 && !r.more() {
		return "" // Some writers give an empty string no flags.
	}
	flags := r.uint8()
	var runBytes, phoneticBytes uint32
	if flags&rich != 0 {
		runBytes = 4 * uint32(r.uint16())
	}
	if flags&phonetic != 0 {
		phoneticBytes = r.uint32()
	}
	units := make([]uint16, 0, 64)
	for len(units) < length && !r.short {
		switch {
		case len(r.body) == 0:
			flags = r.uint8() // Each continuation says anew how wide its characters are.
		case flags&wide != 0:
			units = append(units, uint16(r.uint16()))
		default:
			units = append(units, uint16(r.uint8()))
		}
	}
	r.skip(runBytes)
	r.skip(phoneticBytes)
	return string(utf16.Decode(units))
}
