package parquet

import (
	"encoding/binary"
	"encoding/hex"
	"math"
	"math/big"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
	"github.com/x448/float16"

	"example.com/nnctl/data/internal/grid"
)

const (
	maxExact      = 1 << 53 // A float64 holds every integer up to this.
	secondsPerDay = 24 * 60 * 60
)

// A decoder turns a value that is not null into a cell.
type decoder func(parquet.Value) grid.Cell

// newDecoder goes by what a column's values mean or, failing that, by how they are stored.
func newDecoder(t parquet.Type, element *format.SchemaElement) decoder {
	meaning := element.LogicalType.Value
	if logical := t.LogicalType(); meaning == nil && logical != nil {
		meaning = logical.Value // The library translates the annotations of older writers.
	}
	switch meaning := meaning.(type) {
	case *format.IntType:
		if !meaning.IsSigned {
			return unsigned
		}
	case *format.DecimalType:
		return func(v parquet.Value) grid.Cell { return decimal(v, int(meaning.Scale)) }
	case *format.DateType:
		return func(v parquet.Value) grid.Cell { return date(float64(v.Int32()) * secondsPerDay) }
	case *format.TimestampType:
		perSecond := int64(time.Second / meaning.Unit.Value.Duration())
		return func(v parquet.Value) grid.Cell {
			return date(float64(v.Int64()/perSecond) + float64(v.Int64()%perSecond)/float64(perSecond))
		}
	case *format.TimeType: // a share of a day, as in a workbook
		perDay := float64(24 * time.Hour / meaning.Unit.Value.Duration())
		return func(v parquet.Value) grid.Cell { return number(float64(signed(v)) / perDay) }
	case *format.Float16Type:
		if t.Kind() != parquet.FixedLenByteArray { // Only damage does that, and the values then point nowhere.
			break
		}
		return func(v parquet.Value) grid.Cell {
			return single(float16.Frombits(binary.LittleEndian.Uint16(v.ByteArray())).Float32())
		}
	}
	return plain
}

func plain(v parquet.Value) grid.Cell {
	switch v.Kind() {
	case parquet.Boolean:
		return grid.BoolCell(v.Boolean())
	case parquet.Int32, parquet.Int64:
		return integer(signed(v))
	case parquet.Int96:
		return julian(v)
	case parquet.Float:
		return single(v.Float())
	case parquet.Double:
		return number(v.Double())
	}
	if bytes := v.ByteArray(); !utf8.Valid(bytes) {
		return grid.TextCell("0x" + hex.EncodeToString(bytes))
	}
	return grid.TextCell(string(v.ByteArray()))
}

// number reads NaN as missing, which is what data frames mean by it.
func number(x float64) grid.Cell {
	if math.IsNaN(x) {
		return grid.Cell{}
	}
	return grid.Cell{Type: grid.Number, Number: x}
}

func date(seconds float64) grid.Cell { return grid.Cell{Type: grid.Date, Number: seconds} }

// single reads a float32 by its shortest digits, as from the same table's CSV: 0.1, not 0.10000000149.
func single(x float32) grid.Cell {
	// Trying one more decimal at a time is quicker than printing, and within these bounds the products are exact.
	for scale := 1.0; scale <= 1e12 && math.Abs(float64(x)) < 1<<24; scale *= 10 {
		if short := math.RoundToEven(float64(x)*scale) / scale; float32(short) == x {
			return number(short)
		}
	}
	digits := strconv.AppendFloat(make([]byte, 0, 24), float64(x), 'e', -1, 32)
	wide, _ := strconv.ParseFloat(string(digits), 64) // It parses all that AppendFloat writes.
	return number(wide)
}

func signed(v parquet.Value) int64 {
	if v.Kind() == parquet.Int32 {
		return int64(v.Int32())
	}
	return v.Int64()
}

// integer gives as text the integers that a Number would round, so that long identifiers stay distinct.
func integer(n int64) grid.Cell {
	if n < -maxExact || n > maxExact {
		return grid.TextCell(strconv.FormatInt(n, 10))
	}
	return number(float64(n))
}

func unsigned(v parquet.Value) grid.Cell {
	if v.Kind() == parquet.Int32 {
		return number(float64(v.Uint32()))
	}
	if v.Int64() < 0 {
		return grid.TextCell(strconv.FormatUint(v.Uint64(), 10))
	}
	return integer(v.Int64())
}

// decimal reads an integer whose last scale digits are a fraction.
func decimal(v parquet.Value, scale int) grid.Cell {
	digits := unscaled(v)
	x, _ := strconv.ParseFloat(digits+"e"+strconv.Itoa(-scale), 64) // Out of range, it gives an infinity.
	if point := len(digits) - scale; math.Abs(x) >= maxExact && scale >= 0 && strings.Trim(digits[point:], "0") == "" {
		return grid.TextCell(digits[:point]) // as integer does
	}
	return number(x)
}

// unscaled returns the digits of an integer, or of bytes in big-endian two's complement.
func unscaled(v parquet.Value) string {
	if v.Kind() == parquet.Int32 || v.Kind() == parquet.Int64 {
		return strconv.FormatInt(signed(v), 10)
	}
	bytes := v.ByteArray()
	n := new(big.Int).SetBytes(bytes)
	if len(bytes) > 0 && bytes[0] >= 0x80 {
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(bytes))))
	}
	return n.String()
}

// julian reads the INT96 timestamps of Spark and Impala: nanoseconds of the day, then a Julian day.
func julian(v parquet.Value) grid.Cell {
	const unixEpoch = 2440588
	words := v.Int96()
	nanoseconds := int64(words[1])<<32 | int64(words[0])
	return date((float64(int32(words[2]))-unixEpoch)*secondsPerDay + float64(nanoseconds)/1e9)
}
