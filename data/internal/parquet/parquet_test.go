package parquet

import (
	"bytes"
	"encoding/binary"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"
	"github.com/parquet-go/parquet-go/deprecated"

	"example.com/nnctl/data/internal/grid"
	"example.com/nnctl/data/internal/grid/gridtest"
)

var reader = gridtest.Reader(Open)

func fromPolars(t testing.TB) []byte {
	file, err := os.ReadFile("testdata/types.parquet")
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func write[Row any](t testing.TB, rows []Row, options ...parquet.WriterOption) []byte {
	var file bytes.Buffer
	if err := parquet.Write(&file, rows, options...); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func TestEveryFlatType(t *testing.T) {
	number, text, moment := gridtest.Number, grid.TextCell, gridtest.Date(t, "1960-01-02 03:04:05.5")
	want := map[string][3]grid.Cell{
		"int8":         {number(-128), {}, number(3)},
		"uint32":       {number(math.MaxUint32), {}, number(0)},
		"int64":        {text("-9007199254740993"), {}, number(1 << 53)},
		"uint64":       {text("18446744073709551615"), {}, number(7)},
		"float16":      {number(0.5), {}, number(-2)},
		"float32":      {number(0.1)},
		"float64":      {number(0.1), {}, number(math.Inf(1))},
		"decimal":      {number(-0.05), {}, number(0)},
		"long decimal": {number(-1.25), {}, text("18446744073709551617")},
		"text":         {text("año")},
		"bytes":        {text("ok"), {}, text("0xff00")},
		"bool":         {grid.BoolCell(true), {}, grid.BoolCell(false)},
		"date":         {gridtest.Date(t, "1960-01-02 00:00:00"), {}, gridtest.Date(t, "2020-02-29 00:00:00")},
		"milliseconds": {moment},
		"nanoseconds":  {moment},
		"time":         {number(0.25), {}, number(0)},
	}
	sheets, contents, err := reader.Read(fromPolars(t))
	if err != nil {
		t.Fatal(err)
	}
	got, lines := map[string][3]grid.Cell{}, contents[0]
	for i, name := range sheets[0].Header {
		got[name] = [3]grid.Cell{lines[1][i], lines[2][i], lines[3][i]}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestFloat32ReadsAsItPrints(t *testing.T) {
	const stride = 1 << 14 // It meets every power of two, where the spacing of floats changes.
	for bits := uint32(0); bits < math.Float32bits(math.MaxFloat32); bits += stride {
		for _, x := range []float32{math.Float32frombits(bits), -math.Float32frombits(bits + bits%(stride-3))} {
			want, err := strconv.ParseFloat(strconv.FormatFloat(float64(x), 'g', -1, 32), 64)
			got := single(x).Number
			tie := math.Abs((got+want)/2/float64(x)-1) < 1e-15 // 0.000244140625 may end in 62 or 63.
			if err != nil || got != want && !tie {
				t.Fatalf("%v reads as %v (%v)", x, got, err)
			}
		}
	}
}

func TestInt96(t *testing.T) {
	const sixHours = 6 * 3600 * 1_000_000_000
	file := write(t, []struct{ At deprecated.Int96 }{{deprecated.Int96{sixHours % (1 << 32), sixHours >> 32, 2451545}}})
	reader.Reads(t, file, gridtest.Lines{1: {gridtest.Date(t, "2000-01-01 06:00:00")}})
}

func TestRowsSpanPagesAndGroups(t *testing.T) {
	type row struct {
		N    int64
		Name string
	}
	var rows []row
	want := gridtest.Lines{}
	for n := 1; n <= 2*batchCells; n++ {
		rows = append(rows, row{int64(n), strconv.Itoa(n)})
		want[n] = []grid.Cell{gridtest.Number(float64(n)), grid.TextCell(strconv.Itoa(n))}
	}
	reader.Reads(t, write(t, rows, parquet.MaxRowsPerRowGroup(3001), parquet.PageBufferSize(700)), want)
	reader.Reads(t, write(t, rows[:0]), gridtest.Lines{})
}

func TestPandasIndexIsNotTheLastColumn(t *testing.T) {
	type row struct {
		Y       int64 `parquet:"y"`
		Unnamed int64 `parquet:"__index_level_0__"`
		ID      int64 `parquet:"id"`
	}
	file := write(t, []row{{1, 2, 3}}, parquet.KeyValueMetadata("pandas", `{"index_columns": ["__index_level_0__", "id", {"kind": "range"}]}`))
	sheets := reader.Reads(t, file, gridtest.Lines{1: {gridtest.Number(3), gridtest.Number(1)}})
	if got := sheets[0].Header; !slices.Equal(got, []string{"id", "y"}) {
		t.Errorf("the columns are %q, want id and y", got)
	}
}

func TestRefusals(t *testing.T) {
	for reason, file := range map[string][]byte{
		`"List" is nested`:    write(t, []struct{ List []int64 }{{}}),
		`"Point" is nested`:   write(t, []struct{ Point struct{ X, Y float64 } }{{}}),
		"row 2: a cell holds": write(t, []struct{ Text string }{{}, {strings.Repeat("x", grid.MaxCellBytes+1)}}),
		"is encrypted":        append([]byte("PARE"), fromPolars(t)[4:]...),
	} {
		reader.Refuses(t, file, reason)
	}
}

func TestTruncatedAnywhere(t *testing.T) {
	file := fromPolars(t)
	for size := range file {
		reader.Refuses(t, file[:size], "truncated")
	}
}

func TestDamagedFooterLosesNoRows(t *testing.T) {
	file := fromPolars(t)
	end := len(file) - 8
	for i := end - int(binary.LittleEndian.Uint32(file[end:])); i < end; i++ {
		file[i] ^= 0x06
		if _, contents, err := reader.Read(file); err == nil && len(contents[0]) != 3 {
			t.Errorf("with byte %d changed, %d rows of 3 are read without an error", i, len(contents[0]))
		}
		file[i] ^= 0x06
	}
}

const encodedRows = 200

// everyEncoding returns one table with each compression, and both versions of a page.
func everyEncoding(t testing.TB) (files [][]byte) {
	type row struct {
		Plain    *float64 `parquet:",optional"`
		Label    string   `parquet:",dict"`
		Delta    int64    `parquet:",delta"`
		Prefixed string   `parquet:",delta"`
		Text     string
		Truth    bool
	}
	rows := make([]row, encodedRows)
	for i := range rows {
		rows[i] = row{nil, strconv.Itoa(i / 70), int64(i * i), "p" + strconv.Itoa(i), "t", i > 50}
	}
	rows[9].Plain = new(0.5)
	for i, codec := range []compress.Codec{&parquet.Uncompressed, &parquet.Uncompressed, &parquet.Snappy, &parquet.Lz4Raw, &parquet.Zstd, &parquet.Gzip, &parquet.Brotli} {
		files = append(files, write(t, rows, parquet.Compression(codec), parquet.DataPageVersion(1+i%2), parquet.SkipPageBounds("Text")))
	}
	return files
}

func TestEveryEncoding(t *testing.T) {
	want := []grid.Cell{gridtest.Number(0.5), grid.TextCell("0"), gridtest.Number(81), grid.TextCell("p9"), grid.TextCell("t"), grid.BoolCell(false)}
	for i, file := range everyEncoding(t) {
		if _, contents, err := reader.Read(file); err != nil || len(contents[0]) != encodedRows || !slices.Equal(contents[0][10], want) {
			t.Errorf("file %d is misread (%v)", i, err)
		}
	}
}

func TestDamagedLengthsTakeLittleMemory(t *testing.T) {
	for _, file := range everyEncoding(t)[:5] {
		for at := 4; at < len(file)-8; at++ {
			damaged := slices.Clone(file)
			copy(damaged[at:], "\xfe\xff\xff\xff\x03") // nearly 2^30, as a length or a count
			if reader.Survives(t, damaged); t.Failed() {
				t.Fatalf("after damage at byte %d", at)
			}
		}
	}
}

func FuzzOpen(f *testing.F) {
	for _, file := range append(everyEncoding(f), fromPolars(f)) {
		f.Add(file)
	}
	f.Fuzz(func(t *testing.T, file []byte) { reader.Survives(t, file) })
}
