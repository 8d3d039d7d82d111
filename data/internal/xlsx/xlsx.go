// Package xlsx reads the workbooks of Excel 2007 and later, in constant memory apart from their
// shared strings.
//
// excelize reads the list of sheets and the styles. The cells are streamed here, through an XML
// tokenizer: excelize's row iterator gives neither a cell's type nor its style, so that dates and
// booleans look like numbers, and it ends a truncated sheet without an error.
package xlsx

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/xuri/excelize/v2"

	"example.com/nnctl/data/internal/grid"
)

var (
	errOpenDocument = errors.New("the file is an OpenDocument file (.ods), whatever its name; open it in a spreadsheet and save it as .xlsx or .csv")
	errBinary       = errors.New("the file is an Excel binary workbook (.xlsb); open it in a spreadsheet and save it as .xlsx or .csv")
	errNoBook       = errors.New("the file is a zip archive but not an Excel workbook; unzip it, or save its table as .xlsx or .csv")
)

// Open reads a workbook's structure. The book reads from r until it is closed.
func Open(r io.ReaderAt, size int64) (grid.Book, error) {
	parts, err := openArchive(r, size)
	if err != nil {
		return nil, err
	}
	workbook, err := findWorkbook(parts)
	if err != nil {
		return nil, err
	}
	links, err := parts.links(workbook)
	if err != nil {
		return nil, err
	}
	outline, err := openOutline(parts.find(workbook), parts.find(links.target("styles")))
	if err != nil {
		return nil, err
	}
	b := &book{styles: styles(outline), merges: map[int][]grid.Merge{}}
	if calc := outline.WorkBook.CalcPr; calc != nil && calc.FullCalcOnLoad != nil {
		b.stale = *calc.FullCalcOnLoad
	}
	for _, sheet := range outline.WorkBook.Sheets.Sheet {
		// A sheet with no link is kept, so that reading it fails. Charts and macros are left out.
		if link, ok := links[sheet.ID]; !ok || link.is("worksheet") {
			b.sheets = append(b.sheets, grid.Sheet{Name: unescape(sheet.Name), Hidden: sheet.State != "" && sheet.State != "visible"})
			b.parts = append(b.parts, parts.find(link.Target))
		}
	}
	if b.strings, err = readSharedStrings(parts.find(links.target("sharedStrings"))); err != nil {
		return nil, err
	}
	return b, outline.Close()
}

type book struct {
	sheets  []grid.Sheet
	parts   []*zip.File          // each sheet's XML
	merges  map[int][]grid.Merge // of the sheets read so far
	strings []string
	styles  grid.Styles
	stale   bool // the writer left the formulas for a spreadsheet to calculate
}

func (b *book) Sheets() []grid.Sheet { return b.sheets }
func (b *book) Close() error         { return nil }

// findWorkbook returns the name of the main part, or says what else the archive is.
func findWorkbook(parts archive) (string, error) {
	if parts.find("content.xml") != nil && parts.find("META-INF/manifest.xml") != nil {
		return "", errOpenDocument
	}
	links, err := parts.links("")
	if err != nil {
		return "", err
	}
	switch name := links.target("officeDocument"); {
	case strings.HasSuffix(name, ".bin"):
		return "", errBinary
	case name == "" || strings.HasPrefix(name, "word/") || strings.HasPrefix(name, "ppt/"):
		return "", errNoBook
	case parts.find(name) == nil:
		return "", damaged(fmt.Errorf("%q is missing", name))
	default:
		return name, nil
	}
}

// openOutline gives excelize a workbook of just these parts, since it unzips all that it is given.
func openOutline(workbook, styles *zip.File) (*excelize.File, error) {
	const links = `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">` +
		`<Relationship Target="xl/workbook.xml" Type="` + excelize.SourceRelationshipOfficeDocument + `"/></Relationships>`
	parts := map[string][]byte{"_rels/.rels": []byte(links)}
	var err error
	if parts["xl/workbook.xml"], err = readPart(workbook); err != nil {
		return nil, err
	}
	if parts["xl/styles.xml"], err = readPart(styles); err != nil {
		return nil, err
	}
	zipped, err := store(parts)
	if err != nil {
		return nil, err
	}
	outline, err := excelize.OpenReader(bytes.NewReader(zipped))
	if err != nil {
		return nil, damaged(err)
	}
	return outline, nil
}

func styles(outline *excelize.File) grid.Styles {
	codes := map[int]string{}
	if defined := outline.Styles.NumFmts; defined != nil {
		for _, format := range defined.NumFmt {
			codes[format.NumFmtID] = format.FormatCode
		}
	}
	var formats []int
	if styles := outline.Styles.CellXfs; styles != nil {
		formats = make([]int, len(styles.Xf))
		for i, style := range styles.Xf {
			if style.NumFmtID != nil {
				formats[i] = *style.NumFmtID
			}
		}
	}
	properties := outline.WorkBook.WorkbookPr
	return grid.NewStyles(formats, codes, properties != nil && properties.Date1904)
}

func damaged(sign error) error { return grid.Damaged("workbook", sign) }
