package xlsx

import (
	"archive/zip"
	"bytes"
	"maps"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/xuri/excelize/v2"

	"example.com/nnctl/data/internal/grid"
	"example.com/nnctl/data/internal/grid/gridtest"
)

var (
	reader       = gridtest.Reader(Open)
	number, text = gridtest.Number, grid.TextCell
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func zipOf(t testing.TB, parts map[string]string) []byte {
	contents := map[string][]byte{}
	for name, content := range parts {
		contents[name] = []byte(content)
	}
	file, err := store(contents)
	check(t, err)
	return file
}

func linkTo(kind, target string) string {
	return `<Relationship Id="` + kind + `" Target="` + target + `" Type="http://purl.oclc.org/ooxml/officeDocument/relationships/` + kind + `"/>`
}

func bookXML(extra string) string {
	return `<workbook xmlns="http://purl.oclc.org/ooxml/spreadsheetml/main" xmlns:r="http://purl.oclc.org/ooxml/officeDocument/relationships">` +
		`<sheets><sheet name="plot" r:id="chartsheet"/><sheet name="data" r:id="worksheet"/></sheets>` + extra + `</workbook>`
}

// workbook makes a strict workbook, with parts in unusual places, around a sheet's XML.
func workbook(t testing.TB, sheet string, changes map[string]string) []byte {
	parts := map[string]string{
		"_rels/.rels": "<Relationships>" + linkTo("officeDocument", "/x/book.xml") + "</Relationships>",
		"x/_rels/book.xml.rels": "<Relationships>" + linkTo("worksheet", "../Sheet.xml") + linkTo("chartsheet", "plot.xml") +
			linkTo("sharedStrings", "/x/texts.xml") + "</Relationships>",
		"x/book.xml":  bookXML(""),
		`x\texts.xml`: `<sst><si><r><rPr><b/></rPr><t>a </t></r><r><t>&amp; b</t></r><rPh><t>guide</t></rPh></si><si><t/></si></sst>`,
		"sheet.xml":   sheet,
	}
	maps.Copy(parts, changes)
	return zipOf(t, parts)
}

func sheetOf(rows string) string { return "<worksheet><sheetData>" + rows + "</sheetData></worksheet>" }

const everyCell = "\ufeff" + `<?xml version="1.0"?><x:worksheet xmlns:x="main"><x:cols><x:col/></x:cols><x:sheetData>
<row><c t="s"><v>0</v></c><c t="s"><v>1</v></c><c t='inlineStr'><is><t>1_x000D__x005F_x0041_<![CDATA[<&>]]></t></is></c></row>
<x:row r="3"><x:c r="B3"> <x:v> 1E-3 </x:v> </x:c><!-- note --><c t="e"><v>#N/A</v></c><c r="Z3" s="1"/></x:row>
<row><c t="d"><v>2020-02-29T06:00:00.5</v></c><c t="d"><v>2020-02-29</v></c><c t="d"><v>06:00:00</v></c></row>
<row r="7"/>
<row><c><f>1-1</f><v>0</v></c><c t="str"><f>""</f><v/></c><c t="str"><f>A1</f><v>7</v></c><c><f>2</f><v/></c><c t="str"><f>2</f></c></row>
</x:sheetData></x:worksheet>`

func TestEveryKindOfCell(t *testing.T) {
	uncalculated := gridtest.Error(grid.Uncalculated)
	sheets := reader.Reads(t, workbook(t, everyCell, nil), gridtest.Lines{
		1: {text("a & b"), {}, text("1\r_x0041_<&>")},
		3: {{}, number(0.001), gridtest.Error("#N/A")},
		4: {gridtest.Date(t, "2020-02-29 06:00:00.5"), gridtest.Date(t, "2020-02-29 00:00:00"), number(0.25)},
		8: {number(0), {}, text("7"), uncalculated, uncalculated},
	})
	if diff := cmp.Diff([]grid.Sheet{{Name: "data"}}, sheets); diff != "" {
		t.Error(diff)
	}
}

func TestPlaceholderZeroIsNoResult(t *testing.T) {
	sheet := sheetOf(`<row><c><f>1+1</f><v>0</v></c><c><f>1+1</f><v>2</v></c><c><v>0</v></c></row>`)
	file := workbook(t, sheet, map[string]string{"x/book.xml": bookXML(`<calcPr fullCalcOnLoad="1"/>`)})
	reader.Reads(t, file, gridtest.Lines{1: {gridtest.Error(grid.Uncalculated), number(2), number(0)}})
}

func TestReadsWhatExcelizeWrites(t *testing.T) {
	for _, from1904 := range []bool{false, true} {
		f := excelize.NewFile()
		check(t, f.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: &from1904}))
		moment := time.Date(2021, 3, 4, 5, 6, 7, 0, time.UTC)
		check(t, f.SetSheetRow("Sheet1", "A2", &[]any{1.23456, "1.5", true, moment, moment}))
		for cell, code := range map[string]string{"A2": `0.0 "days"`, "E2": "mmm yyyy"} {
			style, err := f.NewStyle(&excelize.Style{CustomNumFmt: &code})
			check(t, err)
			check(t, f.SetCellStyle("Sheet1", cell, cell, style))
		}
		_, err := f.NewSheet("Notes")
		check(t, err)
		check(t, f.SetSheetVisible("Notes", false))
		file, err := f.WriteToBuffer()
		check(t, err)

		date := gridtest.Date(t, "2021-03-04 05:06:07")
		sheets := reader.Reads(t, file.Bytes(), gridtest.Lines{2: {number(1.23456), text("1.5"), grid.BoolCell(true), date, date}})
		if diff := cmp.Diff([]grid.Sheet{{Name: "Sheet1"}, {Name: "Notes", Hidden: true}}, sheets); diff != "" {
			t.Error(diff)
		}
	}
}

func TestColumnNumberAgreesWithExcelize(t *testing.T) {
	for want := 1; want <= excelize.MaxColumns; want++ {
		reference, err := excelize.CoordinatesToCellName(want, 12)
		check(t, err)
		if got := columnNumber([]byte(reference)); got != want {
			t.Fatalf("%s is in column %d, want %d", reference, got, want)
		}
	}
}

// claiming makes an archive whose one part claims an unzipped size.
func claiming(t *testing.T, name string, size uint64) []byte {
	var file bytes.Buffer
	w := zip.NewWriter(&file)
	_, err := w.CreateRaw(&zip.FileHeader{Name: name, UncompressedSize64: size})
	check(t, err)
	check(t, w.Close())
	return file.Bytes()
}

func TestRefusals(t *testing.T) {
	row := func(cells string) []byte { return workbook(t, sheetOf(`<row r="5">`+cells+`</row>`), nil) }
	long := func(n int) []byte { return row(`<c t="str"><v>` + strings.Repeat("x", n) + `</v></c>`) }
	for reason, files := range map[string][][]byte{
		"OpenDocument":          {zipOf(t, map[string]string{"content.xml": "", "META-INF/manifest.xml": ""})},
		".xlsb":                 {zipOf(t, map[string]string{"_rels/.rels": "<r>" + linkTo("officeDocument", "xl/workbook.bin") + "</r>"})},
		"not an Excel workbook": {zipOf(t, map[string]string{"table.csv": "1,2"})},
		"unzips to more than":   {claiming(t, "sheet.xml", grid.MaxUnzippedBytes+1), claiming(t, "_rels/.rels", maxOutlineBytes+1)},
		"row 5: a cell holds":   {long(grid.MaxCellBytes + 1), long(2 * maxTokenBytes)},
		"row 5: the workbook is truncated or damaged": {
			row(`<c t="s"><v>2</v></c>`), row(`<c t="s"><v>-1</v></c>`), row(`<c><v>1,5</v></c>`),
			row(`<c r="XFE5"><v>1</v></c>`), row(`</row><row r="5">`),
		},
		"checksum": {bytes.Replace(row(`<c><v>12345</v></c>`), []byte("12345"), []byte("12845"), 1)},
	} {
		for _, file := range files {
			reader.Refuses(t, file, reason)
		}
	}
}

func TestTruncatedAnywhere(t *testing.T) {
	for size := range strings.Index(everyCell, "</x:worksheet>") {
		reader.Refuses(t, workbook(t, everyCell[:size], nil), "truncated")
	}
	file := workbook(t, everyCell, nil)
	for size := range file {
		reader.Refuses(t, file[:size], "truncated")
	}
	reader.Refuses(t, workbook(t, everyCell, map[string]string{`x\texts.xml`: "<sst><si><t>a</t></si><si><t>b"}), "truncated")
}

func TestMergedCellsFillTheirRows(t *testing.T) {
	const rows = `<row><c><v>1</v></c><c><v>2</v></c></row><row><c r="B2"><v>3</v></c></row><row><c r="B3"><v>4</v></c></row>`
	sheet := "<worksheet><sheetData>" + rows + `</sheetData><mergeCells><mergeCell ref="B3:C3"/><mergeCell ref="A1:A2"/></mergeCells></worksheet>`
	reader.Reads(t, workbook(t, sheet, nil), gridtest.Lines{1: {number(1), number(2)}, 2: {number(1), number(3)}, 3: {{}, number(4)}})
}

func FuzzParts(f *testing.F) {
	f.Add(everyCell, bookXML(""))
	f.Fuzz(func(t *testing.T, sheet, book string) {
		for _, lines := range reader.Survives(t, workbook(t, sheet, map[string]string{"x/book.xml": book})) {
			for line, cells := range lines {
				if line < 1 || len(cells) > excelize.MaxColumns {
					t.Errorf("row %d has %d cells", line, len(cells))
				}
			}
		}
	})
}
