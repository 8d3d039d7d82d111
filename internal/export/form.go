package export

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"example.com/nnctl/data"
)

// A spreadsheet counts dates in days, from the end of 1899.
const secondsPerDay, unixEpochDay = 24 * 60 * 60, 25569

// A form is the first sheet: a row is typed on its left, and the answer stands on its right.
// It reads what is typed into cells of the inputs sheet, with the help of a sheet of labels.
type form struct {
	*sheet
	inputs, labels *sheet
}

const formHeaderRow, answerColumn = 4, 4

// ask adds a field for each column, filled with a typical value.
func (f *form) ask(columns []column) {
	f.widths = []float64{26, 20, 30, 3, 26, 18}
	f.add(styled(headerStyle, "column", "value", "")...)
	for _, c := range columns {
		if c.inputs == nil {
			continue
		}
		if typed := (place{f.name, len(f.rows) + 1}); c.Number != nil {
			f.askNumber(c, typed)
		} else {
			f.askLabel(c, typed)
		}
		f.inputs.show(c.inputs)
		f.inputs.head(nil)
	}
}

func (f *form) askNumber(c column, typed place) {
	ref := f.inputs.reference(typed, 0, 1)
	x := roundTo(c.Number.Fill, 0.01/c.Number.Factor)
	field, hint, name := cell{style: numberFieldStyle, value: x}, "a number", c.Name
	read := ref + "*1" // so that a word is an error, which SUMPRODUCT would take for 0
	if c.kind == data.Date {
		day := math.Floor(x / secondsPerDay)
		field, hint, name = cell{style: dateFieldStyle, value: day + unixEpochDay}, "a date", c.Name+", in seconds since 1970"
		x, read = day*secondsPerDay, fmt.Sprintf("(%s-%d)*%d", ref, unixEpochDay, secondsPerDay)
	}
	f.add(cell{value: c.Name}, field, cell{style: noteStyle, value: hint})
	f.values[c.value] = []float64{x}
	f.places[c.value] = f.inputs.add(cell{style: boldStyle, value: name}, cell{value: x, formula: fmt.Sprintf(`IF(TRIM(%s)="","",%s)`, ref, read)})

	rule := f.rule(typed)
	rule.Type, rule.Operator, rule.Formula1, rule.Formula2 = "decimal", "between", "-1E+300", "1E+300"
	rule.SetError(excelize.DataValidationErrorStyleStop, "", "Type "+hint+", or leave the cell empty.")
}

// roundTo drops the digits of x that are much smaller than step.
func roundTo(x, step float64) float64 {
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'f', max(0, int(math.Ceil(-math.Log10(step)))), 64), 64)
	return x
}

// askLabel matches text by EXACT, since MATCH would take * and ? in a label for wildcards.
func (f *form) askLabel(c column, typed place) {
	code, s := c.Category, f.inputs
	list := f.listLabels(c)
	texts, numbers, anyCase := list("A", 0), list("B", 0), list("C", 0)
	example := ""
	if len(code.Levels) > 0 {
		example = code.Levels[max(slices.Index(code.Slots, code.Missing), 0)] // the commonest, if the model remembers it
	}
	number := float64(labelNumber(code, example))

	text := s.reference(s.add(cell{style: boldStyle, value: c.Name}, cell{value: example, formula: "TRIM(" + s.reference(typed, 0, 1) + ")"}), 0, 1)
	exact := s.reference(s.add(cell{value: "its number on the Labels sheet"},
		cell{value: number, formula: fmt.Sprintf("SUMPRODUCT(EXACT(%s,%s)*%s)", texts, text, numbers)}), 0, 1)
	f.places[c.value] = s.add(cell{value: "or else in any letter case"},
		cell{value: number, formula: fmt.Sprintf("IF(%s>0,%[1]s,SUMPRODUCT(MAX(EXACT(UPPER(%s),UPPER(%s))*%s)))", exact, texts, text, anyCase)})
	f.values[c.value] = []float64{number}

	const hint = "a label from the list"
	f.add(cell{value: c.Name}, cell{style: textFieldStyle, value: example}, cell{style: noteStyle, value: hint,
		formula: fmt.Sprintf(`IF(%s=%d,"NEW: training never saw this label",%q)`, f.reference(f.places[c.value], 0, 1), unknownLabel, hint)})
	f.rule(typed).SetSqrefDropList(list("A", len(code.Levels)))
}

// listLabels adds a column's spellings to the sheet of labels. What it returns names one column of
// that list: its first rows, or with 0 all.
func (f *form) listLabels(c column) func(column string, rows int) string {
	if f.labels == nil {
		f.labels = f.newSheet("Labels", "Labels", "The number that each text stands for: 1 is a missing value, and other text is 0.")
	}
	first := f.labels.add(styled(headerStyle, c.Name, "number", "in any case")...).row + 1
	texts := knownTexts(c.Category)
	for _, text := range texts {
		number := labelNumber(c.Category, text)
		anyCase := number
		if number == missingLabel || c.Category.Level(strings.ToLower(text)) != c.Category.Level(strings.ToUpper(text)) {
			anyCase = unknownLabel // the case tells two labels apart
		}
		f.labels.add(cell{value: text}, cell{value: number}, cell{value: anyCase})
	}
	f.labels.add()
	return func(column string, rows int) string {
		return fmt.Sprintf("%s!$%s$%d:$%[2]s$%[4]d", f.labels.name, column, first, first+cmp.Or(rows, len(texts))-1)
	}
}

// rule adds a rule for what may be typed into a field.
func (f *form) rule(field place) *excelize.DataValidation {
	rule := excelize.NewDataValidation(true)
	rule.SetSqref(f.reference(field, 0, 1))
	f.rules = append(f.rules, rule)
	return rule
}

// answer puts the prediction beside the fields, so that it stays in sight however many they are.
func (f *form) answer(p *plan) {
	row := formHeaderRow
	put := func(cells ...cell) {
		if row > len(f.rows) {
			f.add()
		}
		left := f.rows[row-1]
		f.rows[row-1] = slices.Concat(left, make([]cell, answerColumn-len(left)), cells)
		row++
	}
	put(styled(headerStyle, "target", "prediction")...)
	if p.Task == data.Regression {
		for i, x := range f.values.Of(p.prediction) {
			put(cell{value: p.Targets[i]}, cell{style: answerStyle, value: x, formula: f.number(p.prediction, i).text})
		}
		return
	}
	first := row + 3 // of the classes below
	put(cell{value: p.Targets[0]}, cell{style: answerStyle, value: p.Classes[int(f.values.Of(p.prediction)[0])],
		formula: fmt.Sprintf("INDEX(E%d:E%d,%s+1)", first, first+len(p.Classes)-1, f.number(p.prediction, 0).text)})
	put()
	put(styled(headerStyle, "class", "probability")...)
	for i, x := range f.values.Of(p.probabilities) {
		put(cell{value: p.Classes[i]}, cell{style: percentStyle, value: x, formula: f.number(p.probabilities, i).text})
	}
}
