package tablefile

import (
	"errors"
	"math"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/parquet-go/parquet-go"
	"github.com/xuri/excelize/v2"

	"example.com/nnctl/data"
)

type sheet struct {
	name string
	rows [][]any
}

// writeBook saves a workbook under a name that does not give its format away.
func writeBook(t *testing.T, sheets ...sheet) string {
	t.Helper()
	book := excelize.NewFile()
	for _, s := range sheets {
		_, err := book.NewSheet(s.name)
		for i := 0; i < len(s.rows) && err == nil; i++ {
			start, _ := excelize.CoordinatesToCellName(1, i+1)
			err = book.SetSheetRow(s.name, start, &s.rows[i])
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	content, err := book.WriteToBuffer()
	if err != nil {
		t.Fatal(err)
	}
	return tempFile(t, content.String())
}

func readPath(t *testing.T, path string, format data.Format) *data.Table {
	t.Helper()
	table, err := Read(t.Context(), path, format)
	if err != nil {
		t.Fatal(err)
	}
	return table
}

func TestWorkbook(t *testing.T) {
	day := time.Date(2020, 3, 4, 0, 0, 0, 0, time.UTC)
	path := writeBook(t,
		sheet{"Read me", [][]any{{"Made up"}, {"for a test"}}},
		sheet{"Data", [][]any{
			{nil, "A title"}, {},
			{nil, "x", "when", "ok", "label", nil, "Notes"},
			{nil, 1.5, day, true, 1},
			{nil, "2,5", "2020-03-05", false, "1.0", nil, "odd"},
			{nil, nil, day, true, "a"},
			{nil, 4, day, true, "b"},
			{nil, nil, nil, nil, nil, nil, "below"},
			{nil, "Source: none"},
		}},
		sheet{"More", [][]any{{"zip", "Größe"}, {"a", 1}, {"b", 2}}})
	table := readPath(t, path, data.Format{})
	const want = "x: 1.5 2.5 _ 4 | when: 2020-03-04 2020-03-05 2020-03-04 2020-03-04 | ok: TRUE FALSE TRUE TRUE | label: 1 1 a b"
	if got := show(table); got != want {
		t.Error(got)
	}
	wantIn(t, remarks(table), `read sheet "Data"; --sheet chooses another: "More"`, `2 cells beside the table, from "odd" in row 5`, "Source: none")
	wantIn(t, show(readPath(t, path, data.Format{Sheet: "more"})), "zip: a b")
	if table, err := ReadAs(t.Context(), path, data.Format{}, model); err != nil || table.Format.Sheet != "More" {
		t.Errorf("the sheet with the model's columns was not chosen: %v", err)
	}
	_, err := Read(t.Context(), path, data.Format{Sheet: "Date"})
	wantIn(t, err, `did you mean "Data"`)
}

func TestDamageByASpreadsheetIsPointedOut(t *testing.T) {
	table := readPath(t, writeBook(t, sheet{"S", [][]any{{"a", "b"}, {"17.99", "0.5"}, {9504, 2}, {"12.45", 3}}}), data.Format{})
	if wantIn(t, table.Columns[0].Notes, "damaged", `"17.99" in row 2`); table.Columns[1].Notes != nil {
		t.Error(table.Columns[1].Notes)
	}
}

func TestSwappedDatesArePointedOut(t *testing.T) {
	march := func(day int) time.Time { return time.Date(2020, 3, day, 0, 0, 0, 0, time.UTC) }
	rows := [][]any{{"a", "b"}, {march(4), march(4)}, {"25/04/2020", "25/04/2020"}, {march(5), march(15)}}
	table := readPath(t, writeBook(t, sheet{"S", rows}), data.Format{})
	if wantIn(t, table.Columns[0].Notes, "day and month swapped", `"25/04/2020" in row 3`); table.Columns[1].Notes != nil {
		t.Error(table.Columns[1].Notes)
	}
}

func TestFormulaWithoutItsResultIsAFault(t *testing.T) {
	book := excelize.NewFile()
	err := errors.Join(book.SetSheetRow("Sheet1", "A1", &[]any{"a", "b"}), book.SetCellValue("Sheet1", "A2", 1), book.SetCellFormula("Sheet1", "B2", "A2*2"))
	path := filepath.Join(t.TempDir(), "t.xlsx")
	if err := errors.Join(err, book.SaveAs(path)); err != nil {
		t.Fatal(err)
	}
	wantIn(t, readPath(t, path, data.Format{}).Columns[1].Fault, `row 2, column "b": a formula was saved without its result`)
}

func TestParquetKeepsEveryRow(t *testing.T) {
	type record struct {
		Label *string  `parquet:"label"`
		X     *float64 `parquet:"x"`
	}
	records := make([]record, manyRows)
	records[1], records[manyRows-1] = record{new("a"), new(1.5)}, record{new("Total"), new(2.0)}
	path := filepath.Join(t.TempDir(), "t.parquet")
	if err := parquet.WriteFile(path, records); err != nil {
		t.Fatal(err)
	}
	table := readPath(t, path, data.Format{})
	if table.Len() != manyRows || !strings.HasPrefix(show(table), "label: _ a _") || table.Columns[1].Numbers[manyRows-1] != 2 {
		t.Errorf("read %d rows: %.40s", table.Len(), show(table))
	}
}

var (
	oddHeader = []string{"=name", "value"}
	oddRows   = [][]any{
		{"@SUM(A1)", 1e-7}, {" +1+1", float32(0.1)}, {"-1.5", math.NaN()}, {"-", 3}, {"a;=b", true}, {"<&>\x01_x0041_", nil},
	}
)

func TestWriteCSV(t *testing.T) {
	var out strings.Builder
	const want = "'=name,value\n'@SUM(A1),1e-07\n' +1+1,0.1\n-1.5,\n-,3\n\"a;=b\",TRUE\n\"<&>\x01_x0041_\",\n"
	if err := Write(Destination{Writer: &out}, oddHeader, oddRows); err != nil || out.String() != want {
		t.Errorf("%v\n got %q\nwant %q", err, out.String(), want)
	}
	wantIn(t, Destination{Path: "out.xls"}.Check(), ".xlsx")
}

func TestWriteWorkbook(t *testing.T) {
	to := Destination{Path: filepath.Join(t.TempDir(), "out.xlsx")}
	if err := Write(to, oddHeader, oddRows); err != nil {
		t.Fatal(err)
	}
	book, err := excelize.OpenFile(to.Path)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = book.Close() }()
	got, err := book.GetRows("Sheet1", excelize.Options{RawCellValue: true})
	want := [][]string{oddHeader, {"@SUM(A1)", "1e-07"}, {" +1+1", "0.1"}, {"-1.5"}, {"-", "3"}, {"a;=b", "1"}, {"<&>\x01_x0041_"}}
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Error(err, diff)
	}
	wantIn(t, Write(to, make([]string, excelize.MaxColumns+1), nil), "write CSV instead")
}

func TestTransformKeepsAWorkbooksCells(t *testing.T) {
	day := time.Date(2020, 3, 4, 5, 6, 0, 0, time.UTC)
	from := Source{Path: writeBook(t, sheet{"S", [][]any{{"when", "zip", "Größe"}, {day, "007", 1.5}}}), Schema: model, Keep: []string{"when"}}
	to := Destination{Path: filepath.Join(t.TempDir(), "out.xlsx")}
	if _, err := Transform(t.Context(), from, to, []string{"x", "label"}, echo); err != nil {
		t.Fatal(err)
	}
	table := readPath(t, to.Path, data.Format{Kinds: map[string]data.Kind{"label": data.Categorical}})
	if got := show(table); got != "when: 2020-03-04 05:06:00 | x: 1.5 | label: 007" {
		t.Error(got)
	}
}
