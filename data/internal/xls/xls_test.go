package xls

import (
	"bytes"
	"encoding/binary"
	"os"
	"slices"
	"testing"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"
	"github.com/xuri/excelize/v2"
	"pgregory.net/rapid"

	"example.com/nnctl/data/internal/grid"
	"example.com/nnctl/data/internal/grid/gridtest"
)

var reader = gridtest.Reader(Open)

// pack lays out fields as BIFF does. An int takes two bytes, and a string a byte for each of its own.
func pack(fields ...any) (packed []byte) {
	for _, field := range fields {
		switch f := field.(type) {
		case int:
			field = uint16(f)
		case string:
			field = []byte(f)
		}
		var err error
		if packed, err = binary.Append(packed, binary.LittleEndian, field); err != nil {
			panic(err)
		}
	}
	return packed
}

func record(kind int, fields ...any) []byte {
	body := pack(fields...)
	return pack(kind, len(body), body)
}

func wide(text string) []byte { return pack(utf16.Encode([]rune(text))) }

func substream(records ...[]byte) []byte {
	return pack(record(recordBOF, 0x0600, make([]byte, 14)), slices.Concat(records...), record(recordEOF))
}

// workbook makes a hidden sheet of cells and a chart sheet. Style 0 is a number, and 1 and 2 are dates.
func workbook(globals []byte, cells ...[]byte) []byte {
	head := func(start int) []byte {
		return substream(
			record(recordFormat, 164, 4, "\x00yyyy"),
			record(recordXF, 0, 0), record(recordXF, 0, 14), record(recordXF, 0, 164),
			record(recordBoundSheet, uint32(start), "\x01\x00\x03\x00a\xf1o"),
			record(recordBoundSheet, uint32(0), "\x00\x02\x05\x00chart"),
			globals)
	}
	return pack(head(len(head(0))), substream(cells...))
}

func formula(column int, result any) []byte {
	return record(recordFormula, 3, column, 0, result, make([]byte, 8))
}

func everyRecord() []byte {
	return workbook(
		record(recordSST, uint32(2), uint32(2), 1, "\x00a", 0, "\x00"),
		record(recordNumber, 1, 2, 1, 43831.5), // before the row above it
		record(recordLabelSST, 0, 0, 0, uint32(0)),
		record(recordLabelSST, 0, 1, 0, uint32(1)),
		record(recordLabel, 0, 2, 0, 2, "\x01", wide("Ωx")),
		record(recordNumber, 1, 0, 0, 0.1),
		record(recordRK, 1, 1, 2, int32(43831<<2|2)),
		record(recordMulRK, 2, 0, 0, int32(-7<<2|2), 0, int32(-12345<<2|3), 0, uint32(0x3FF80000), 0, uint32(0x3FF80001), 3),
		formula(0, 2.5),
		formula(1, "\x00\x00\x00\x00\x00\x00\xff\xff"), record(recordSharedFormula, 0), record(recordString, 2, "\x00ok"),
		formula(2, "\x03\x00\x00\x00\x00\x00\xff\xff"),
		formula(3, "\x01\x00\x01\x00\x00\x00\xff\xff"),
		formula(4, "\x02\x00\x07\x00\x00\x00\xff\xff"),
		formula(5, "\x00\x00\x00\x00\x00\x00\xff\xff"), // Its text is missing.
		record(recordBoolErr, 9, 0, 0, "\x00\x00"),
		substream(record(recordNumber, 0, 0, 0, 99.0)), // a chart
		record(recordBoolErr, 9, 1, 0, "\x2a\x01"),
	)
}

// course is a compound file that xlwt wrote.
func course(t testing.TB) []byte {
	file, err := os.ReadFile("../../../examples/course/datos.xls")
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func TestEveryKindOfCell(t *testing.T) {
	number, text := gridtest.Number, grid.TextCell
	sheets := reader.Reads(t, everyRecord(), gridtest.Lines{
		1:  {text("a"), {}, text("Ωx")},
		2:  {number(0.1), gridtest.Date(t, "2020-01-01 00:00:00"), gridtest.Date(t, "2020-01-01 12:00:00")},
		3:  {number(-7), number(-123.45), number(1.5), number(0.015)},
		4:  {number(2.5), text("ok"), {}, grid.BoolCell(true), gridtest.Error("#DIV/0!"), gridtest.Error(grid.Uncalculated)},
		10: {grid.BoolCell(false), gridtest.Error("#N/A")},
	})
	if diff := cmp.Diff([]grid.Sheet{{Name: "año", Hidden: true}}, sheets); diff != "" {
		t.Error(diff)
	}
}

func TestDatesFrom1904(t *testing.T) {
	file := workbook(record(recordDate1904, 1), record(recordNumber, 0, 0, 1, 1.0))
	reader.Reads(t, file, gridtest.Lines{1: {gridtest.Date(t, "1904-01-02 00:00:00")}})
}

func TestSharedStringsGoOnAcrossRecords(t *testing.T) {
	table := pack(
		record(recordSST, uint32(3), uint32(3), 5, "\x00ab"),
		record(recordContinue, "\x01", wide("Ω😀"), 2, "\x0c", 1, uint32(3)), // wider; then only the head of a rich text
		record(recordContinue, "\x00cd", "ru"),
		record(recordContinue, "ns", "pho"), // Formatting goes on with no flags.
		record(recordContinue, 1, "\x00e"))
	var cells [][]byte
	for i := range 3 {
		cells = append(cells, record(recordLabelSST, 0, i, 0, uint32(i)))
	}
	reader.Reads(t, workbook(table, cells...), gridtest.Lines{1: {grid.TextCell("abΩ😀"), grid.TextCell("cd"), grid.TextCell("e")}})
}

func TestTextSplitsAnywhere(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := rapid.String().Draw(t, "text")
		units := utf16.Encode([]rune(want))
		cut := rapid.IntRange(0, len(units)).Draw(t, "cut")
		r := records{rest: pack(record(recordString, "\x01", units[:cut]), record(recordContinue, "\x01", units[cut:]))}
		r.next()
		if got := r.text(len(units)); got != want || r.short {
			t.Errorf("read %q (cut off: %v)", got, r.short)
		}
	})
}

func TestCompoundFile(t *testing.T) {
	_, contents, err := reader.Read(course(t))
	if err != nil {
		t.Fatal(err)
	}
	lines, ones := contents[0], 0.0
	for _, cells := range lines {
		ones += cells[2].Number
	}
	if len(lines) != 1001 || lines[1][2].Text != "clase" || ones != 500 {
		t.Errorf("read %d rows headed %v, %v of class 1; want 1001, clase and 500", len(lines), lines[1], ones)
	}
}

// renamed gives the workbook's stream another name in the compound file's directory.
func renamed(t *testing.T, name string) []byte {
	file := course(t)
	entry := file[bytes.LastIndex(file, wide("Workbook")):]
	copy(entry, wide(name+"\x00"))
	copy(entry[64:], pack(2*len(name)+2))
	return file
}

func encryptedXLSX(t *testing.T) []byte {
	var file bytes.Buffer
	if err := excelize.NewFile().Write(&file, excelize.Options{Password: "secret"}); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func TestRefusals(t *testing.T) {
	for reason, files := range map[string][][]byte{
		"password-protected":    {workbook(record(recordFilePass, 1)), encryptedXLSX(t)},
		"not an Excel workbook": {renamed(t, "WordDocument")},
		"older than Excel 97": {
			record(0x0009, 2, 0x10), record(0x0209, 0, 0x10, 0), record(0x0409, 0, 0x10, 0), record(recordBOF, 0x0500, 5, 0, 0),
		},
		"row 1, column 1 cannot be read": {
			workbook(nil, record(recordLabelSST, 0, 0, 0, uint32(0))), workbook(nil, record(recordNumber, 0, 0, 0, "1234")),
		},
		"column 257 cannot be read": {workbook(nil, record(recordNumber, 0, 256, 0, 1.0))},
	} {
		for _, file := range files {
			if !Is(file) {
				t.Errorf("a file to refuse as %q is not recognised", reason)
			}
			reader.Refuses(t, file, reason)
		}
	}
}

func TestTextIsNoWorkbook(t *testing.T) {
	for _, head := range [][]byte{nil, []byte("\tx1\tx2\tclase"), wide("\tx1\tx2")} {
		if Is(head) {
			t.Errorf("%q is taken for a workbook", head)
		}
	}
}

func TestTruncatedAnywhere(t *testing.T) {
	bare, compound := everyRecord(), course(t)
	for size := range bare {
		reader.Refuses(t, bare[:size], "truncated")
	}
	for size := 8; size < len(compound); size += 509 {
		reader.Refuses(t, compound[:size], "truncated")
	}
}

func TestMergedCellsFillTheirRows(t *testing.T) {
	one, two := gridtest.Number(1), gridtest.Number(2)
	file := workbook(nil, record(recordNumber, 0, 1, 0, 1.0), record(recordNumber, 1, 0, 0, 2.0), record(recordNumber, 2, 0, 0, 2.0),
		record(recordMergeCells, 1, 0, 1, 1, 1))
	reader.Reads(t, file, gridtest.Lines{1: {{}, one}, 2: {two, one}, 3: {two}})
}

func FuzzOpen(f *testing.F) {
	f.Add(everyRecord())
	f.Add(course(f))
	f.Fuzz(func(t *testing.T, file []byte) {
		for _, lines := range reader.Survives(t, file) {
			for line, cells := range lines {
				if line < 1 || len(cells) > maxColumns {
					t.Errorf("row %d has %d cells", line, len(cells))
				}
			}
		}
	})
}
