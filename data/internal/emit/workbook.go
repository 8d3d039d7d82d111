package emit

import (
	"archive/zip"
	"fmt"
	"io"
	"math"
	"strings"
	"unicode/utf16"

	"github.com/klauspost/compress/flate"

	"example.com/nnctl/data/internal/grid"
	"example.com/nnctl/data/internal/value"
)

// Workbook is the format of an xlsx file of one sheet. Its rows carry no numbers and its text no shared table,
// so that blocks of rows can be made apart from each other and need not be held.
var Workbook Format = workbook{}

type workbook struct{}

// Excel's limits.
const (
	sheetRows    = 1 << 20
	sheetColumns = 1 << 14
	sheetLetters = 1<<15 - 1
)

const (
	declaration = `<?xml version="1.0" encoding="UTF-8" standalone="yes"?>` + "\n"
	schemas     = "http://schemas.openxmlformats.org/"
	mainSpace   = `xmlns="` + schemas + `spreadsheetml/2006/main"`
	relation    = schemas + "officeDocument/2006/relationships"
	relations   = `<Relationships xmlns="` + schemas + `package/2006/relationships">`
	contentType = "application/vnd.openxmlformats-officedocument.spreadsheetml."
)

// parts are the files of the archive. The rows follow the last.
var parts = [][2]string{
	{"[Content_Types].xml", `<Types xmlns="` + schemas + `package/2006/content-types">` +
		`<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>` +
		`<Default Extension="xml" ContentType="application/xml"/>` +
		`<Override PartName="/xl/workbook.xml" ContentType="` + contentType + `sheet.main+xml"/>` +
		`<Override PartName="/xl/styles.xml" ContentType="` + contentType + `styles+xml"/>` +
		`<Override PartName="/xl/worksheets/sheet1.xml" ContentType="` + contentType + `worksheet+xml"/></Types>`},
	{"_rels/.rels", relations +
		`<Relationship Id="rId1" Type="` + relation + `/officeDocument" Target="xl/workbook.xml"/></Relationships>`},
	{"xl/workbook.xml", `<workbook ` + mainSpace + ` xmlns:r="` + relation + `">` +
		`<sheets><sheet name="Sheet1" sheetId="1" r:id="rId1"/></sheets></workbook>`},
	{"xl/_rels/workbook.xml.rels", relations +
		`<Relationship Id="rId1" Type="` + relation + `/worksheet" Target="worksheets/sheet1.xml"/>` +
		`<Relationship Id="rId2" Type="` + relation + `/styles" Target="styles.xml"/></Relationships>`},
	{"xl/styles.xml", `<styleSheet ` + mainSpace + `>` +
		`<fonts><font><sz val="11"/><name val="Calibri"/></font></fonts>` +
		`<fills><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>` +
		`<borders><border/></borders><cellStyleXfs><xf/></cellStyleXfs>` +
		`<cellXfs><xf/><xf numFmtId="14" applyNumberFormat="1"/><xf numFmtId="22" applyNumberFormat="1"/></cellXfs>` +
		`<cellStyles><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>`},
	{"xl/worksheets/sheet1.xml", `<worksheet ` + mainSpace + `>` +
		`<sheetFormatPr defaultColWidth="18" defaultRowHeight="15"/><sheetData>`},
}

func (workbook) Frame(w io.Writer, rows func(io.Writer) error) (err error) {
	archive := zip.NewWriter(w)
	archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) { return flate.NewWriter(w, flate.BestSpeed) })
	for _, part := range parts {
		if w, err = archive.Create(part[0]); err != nil {
			return err
		}
		if _, err := io.WriteString(w, declaration+part[1]); err != nil {
			return err
		}
	}
	if err := rows(w); err != nil {
		return err
	}
	if _, err := io.WriteString(w, "</sheetData></worksheet>"); err != nil {
		return err
	}
	return archive.Close()
}

func (workbook) CheckSize(rows, columns int) error {
	if rows > sheetRows || columns > sheetColumns {
		return fmt.Errorf("a workbook holds at most %d rows and %d columns; write CSV instead", sheetRows, sheetColumns)
	}
	return nil
}

func (workbook) StartRow(text []byte) []byte { return append(text, "<row>"...) }

func (workbook) EndRow(text []byte) []byte { return append(text, "</row>"...) }

func (workbook) AppendFloat32(text []byte, x float32) []byte {
	return append(shortest(append(text, "<c><v>"...), x), "</v></c>"...)
}

func (w workbook) AppendLabel(text []byte, cell string) ([]byte, error) {
	// A number would lose the zeros of 007, and all but 15 digits of a long code.
	whole, _, hasPoint := strings.Cut(strings.TrimPrefix(cell, "-"), ".")
	x, ok := value.Bare(cell, '.')
	if ok && whole != "" && len(whole) <= 15 && (whole == "0" || whole[0] > '0') && (hasPoint || !strings.ContainsAny(whole, "eE")) {
		return w.AppendCell(text, grid.Cell{Type: grid.Number, Number: x})
	}
	return w.AppendCell(text, grid.TextCell(cell))
}

func (workbook) AppendCell(text []byte, c grid.Cell) ([]byte, error) {
	const secondsPerDay, unixEpoch, march1900 = 24 * 60 * 60, 25569, 61
	days := c.Number/secondsPerDay + unixEpoch
	switch {
	case c.Type == grid.Empty:
		return append(text, "<c/>"...), nil
	case c.Type == grid.Number && math.Abs(c.Number) <= math.MaxFloat64:
		text = append(text, "<c><v>"...)
	case c.Type == grid.Bool:
		text = append(text, `<c t="b"><v>`...)
	case c.Type == grid.Date && days >= march1900 && days == float64(int64(days)):
		text, c.Number = append(text, `<c s="1"><v>`...), days
	case c.Type == grid.Date && days >= march1900:
		text, c.Number = append(text, `<c s="2"><v>`...), days
	default:
		return appendInline(text, c.String())
	}
	return append(value.AppendNumber(text, c.Number), "</v></c>"...), nil
}

func appendInline(text []byte, cell string) ([]byte, error) {
	text = append(text, `<c t="inlineStr"><is><t xml:space="preserve">`...)
	letters := 0
	for i, r := range cell {
		switch letters += utf16.RuneLen(r); {
		case r == '<' || r == '>' || r == '&' || r == '\r':
			text = fmt.Appendf(text, "&#%d;", r)
		case r < ' ' && r != '\t' && r != '\n', r == 0xfffe, r == 0xffff, isEscape(cell[i:]):
			text = fmt.Appendf(text, "_x%04X_", r)
		default:
			text = append(text, string(r)...)
		}
	}
	if letters > sheetLetters {
		return text, fmt.Errorf("the cell that starts with %.40q is longer than the %d letters that a workbook holds; write CSV instead", cell, sheetLetters)
	}
	return append(text, "</t></is></c>"...), nil
}

// isEscape reports whether text starts as Excel's escape for a letter does, such as _x000D_.
func isEscape(text string) bool {
	return len(text) >= 7 && text[:2] == "_x" && text[6] == '_' && strings.Trim(text[2:6], "0123456789abcdefABCDEF") == ""
}
