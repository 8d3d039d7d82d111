package export

import (
	"archive/zip"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/xuri/excelize/v2"
)

type style int

const (
	plainStyle style = iota
	titleStyle
	noteStyle
	boldStyle
	headerStyle
	decimalStyle
	learntStyle
	numberFieldStyle
	dateFieldStyle
	textFieldStyle
	answerStyle
	percentStyle
)

func looks() []excelize.Style {
	fill := func(colour string) excelize.Fill {
		return excelize.Fill{Type: "pattern", Pattern: 1, Color: []string{colour}}
	}
	font := func(f excelize.Font) *excelize.Font {
		f.Family = "Calibri"
		return &f
	}
	bold, centre := font(excelize.Font{Bold: true, Size: 11}), &excelize.Alignment{Horizontal: "center", Vertical: "center", WrapText: true}
	field := func(format string) excelize.Style {
		lines := []excelize.Border{{Type: "top", Style: 1, Color: "BFBFBF"}, {Type: "bottom", Style: 1, Color: "BFBFBF"}}
		return excelize.Style{Fill: fill("FFF2CC"), Border: lines, Alignment: centre, CustomNumFmt: &format}
	}
	decimals := "0.0?????" // up to six, with the points under each other
	return []excelize.Style{
		titleStyle:       {Font: font(excelize.Font{Bold: true, Size: 14})},
		noteStyle:        {Font: font(excelize.Font{Italic: true, Size: 11, Color: "595959"})},
		boldStyle:        {Font: bold},
		headerStyle:      {Font: bold, Fill: fill("EDEDED"), Alignment: centre},
		decimalStyle:     {CustomNumFmt: &decimals},
		learntStyle:      {Fill: fill("DDEBF7"), CustomNumFmt: &decimals},
		numberFieldStyle: field("General"),
		dateFieldStyle:   field("yyyy-mm-dd hh:mm"),
		textFieldStyle:   field("@"), // so that 007 and 1-2 stay as typed
		answerStyle:      {Font: bold, Fill: fill("E2EFDA"), Alignment: centre},
		percentStyle:     {NumFmt: 10, Alignment: centre},
	}
}

const (
	columnWidth      = 14   // in letters
	maxFormulaLength = 8192 // Excel's limit
)

var errTooWide = fmt.Errorf("the model is too wide for a workbook, where a row has %d cells and a formula %d letters; export it as .onnx",
	excelize.MaxColumns, maxFormulaLength)

func (b *book) write(w io.Writer) (err error) {
	file := excelize.NewFile()
	defer func() { err = errors.Join(err, file.Close()) }()
	var styles []int
	for _, look := range looks() {
		id, err := file.NewStyle(&look)
		if err != nil {
			return err
		}
		styles = append(styles, id)
	}
	if err := file.SetSheetName(file.GetSheetName(0), b.sheets[0].name); err != nil {
		return err
	}
	if err := file.SetDocProps(&excelize.DocProperties{Creator: "nnctl"}); err != nil {
		return err
	}
	for _, s := range b.sheets {
		if err := s.write(file, styles); err != nil {
			return err
		}
	}
	return writeInOrder(w, file)
}

// writeInOrder sorts the parts of the archive, as excelize zips streamed sheets in a random order.
func writeInOrder(w io.Writer, file *excelize.File) error {
	zipped, err := file.WriteToBuffer()
	if err != nil {
		return err
	}
	archive, err := zip.NewReader(bytes.NewReader(zipped.Bytes()), int64(zipped.Len()))
	if err != nil {
		return err
	}
	slices.SortFunc(archive.File, func(a, b *zip.File) int { return cmp.Compare(a.Name, b.Name) })
	sorted := zip.NewWriter(w)
	for _, part := range archive.File {
		if err := sorted.Copy(part); err != nil {
			return err
		}
	}
	return sorted.Close()
}

// write streams the sheet, as only then does excelize save a number beside a formula.
func (s *sheet) write(file *excelize.File, styles []int) error {
	if _, err := file.NewSheet(s.name); err != nil {
		return err
	}
	widest := slices.MaxFunc(s.rows, func(a, b []cell) int { return len(a) - len(b) })
	corner, err := excelize.CoordinatesToCellName(len(widest), len(s.rows))
	if err != nil {
		return errTooWide
	}
	if err := file.SetSheetDimension(s.name, "A1:"+corner); err != nil {
		return err
	}
	for _, rule := range s.rules {
		if err := file.AddDataValidation(s.name, rule); err != nil {
			return err
		}
	}
	if err := file.SetSheetProps(s.name, &excelize.SheetPropsOptions{DefaultColWidth: new(float64(columnWidth))}); err != nil {
		return err
	}
	stream, err := file.NewStreamWriter(s.name)
	if err != nil {
		return err
	}
	for i, width := range slices.Backward(s.widths) { // excelize saves them in the opposite order
		if err := stream.SetColWidth(i+1, i+1, width); err != nil {
			return err
		}
	}
	for i, row := range s.rows {
		cells := make([]any, len(row))
		for j, c := range row {
			if len(c.formula) > maxFormulaLength {
				return errTooWide
			}
			cells[j] = excelize.Cell{StyleID: styles[c.style], Value: c.value, Formula: c.formula}
		}
		if err := stream.SetRow(fmt.Sprint("A", i+1), cells, excelize.RowOpts{Height: height(row)}); err != nil {
			return err
		}
	}
	return stream.Flush()
}

// height makes room for a title, or for headers of two lines. It is 0 for an ordinary row.
func height(row []cell) float64 {
	for _, c := range row {
		if text, _ := c.value.(string); c.style == titleStyle || c.style == headerStyle && len(text) > columnWidth {
			return 32
		}
	}
	return 0
}
