package export

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"os/exec"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"example.com/nnctl/internal/part"
	"example.com/nnctl/layer"
	"example.com/nnctl/model"
)

func open(t *testing.T, m *model.Model) *excelize.File {
	var file bytes.Buffer
	if err := Workbook(&file, m); err != nil {
		t.Fatal(err)
	}
	return must(excelize.OpenReader(&file))(t)
}

func cellsOf(t *testing.T, f *excelize.File, sheet string) [][]string {
	return must(f.GetRows(sheet, excelize.Options{RawCellValue: true}))(t)
}

// fields returns the row of each column on the first sheet, from 1.
func fields(t *testing.T, f *excelize.File) map[string]int {
	found := map[string]int{}
	for i, cells := range cellsOf(t, f, "Predict") {
		if i >= formHeaderRow && len(cells) > 0 && cells[0] != "" {
			found[cells[0]] = i + 1
		}
	}
	return found
}

// shown reads the answer off the first sheet.
func shown(t *testing.T, f *excelize.File, m *model.Model) (label string, numbers []float64) {
	rows, count := cellsOf(t, f, "Predict")[formHeaderRow:], len(m.Encoding.Targets)
	if m.Encoding.Classes != nil {
		label, rows, count = rows[0][answerColumn+1], rows[3:], len(m.Encoding.Classes)
	}
	for _, cells := range rows[:count] {
		numbers = append(numbers, must(strconv.ParseFloat(cells[answerColumn+1], 64))(t))
	}
	return label, numbers
}

func TestAWorkbookOpensWithAPredictedRow(t *testing.T) {
	for name, m := range models(t) {
		t.Run(name, func(t *testing.T) {
			f, r := open(t, m), row{}
			for column, at := range fields(t, f) {
				r[column] = cellsOf(t, f, "Predict")[at-1][1]
			}
			r["when"] = must(excelize.ExcelDateToTime(must(strconv.ParseFloat(r["when"].(string), 64))(t), false))(t)
			label, numbers := shown(t, f, m)
			wantPrediction(t, m, r, label, numbers)
		})
	}
}

func TestAModelAlwaysGivesTheSameWorkbook(t *testing.T) {
	m := train(t, `["passed"]`, `"layers": [{"type": "dense", "units": 1}, "sigmoid"]`)
	files := map[string]bool{}
	for range 10 {
		var file strings.Builder
		must(0, Workbook(&file, m))(t)
		files[file.String()] = true
	}
	if len(files) != 1 {
		t.Errorf("ten exports gave %d different files", len(files))
	}
}

func TestAWorkbookRefusesWhatItCannotHold(t *testing.T) {
	for layers, want := range map[string]string{
		`{"type": "dense", "units": 710}, {"type": "dense", "units": 710}`: "a workbook takes up to 500000",
		`{"type": "dense", "units": 1}, {"type": "dense", "units": 16384}`: "too wide",
	} {
		err := Workbook(io.Discard, train(t, `["passed"]`, `"layers": [`+layers+`, {"type": "dense", "units": 1}, "sigmoid"]`))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", layers, err, want)
		}
	}
}

func TestAWorkbookRefusesANetworkThatGivesNaN(t *testing.T) {
	m := train(t, `["grade"]`, `"layers": [{"type": "dense", "units": 3}, "softmax"]`)
	m.Members[0].Values[0] = float32(math.NaN())
	if err := Workbook(io.Discard, m); err == nil || !strings.Contains(err.Error(), "not a number") {
		t.Errorf("got %v", err)
	}
}

// An office recalculates workbooks in LibreOffice, all in one run since it is slow to start.
type office struct {
	folder string
	checks map[string]func(*testing.T, *excelize.File)
}

// add types a row into a model's workbook, and drops every saved result.
func (o *office) add(t *testing.T, name string, m *model.Model, r row, check func(*testing.T, *excelize.File)) {
	f := open(t, m)
	at := fields(t, f)
	for column, value := range r {
		if date, ok := value.(time.Time); ok {
			value = date.UTC()
		}
		must(0, f.SetCellValue("Predict", fmt.Sprint("B", at[column]), value))(t)
	}
	must(0, f.UpdateLinkedValue())(t)
	must(0, f.SaveAs(filepath.Join(o.folder, name+".xlsx")))(t)
	o.checks[name] = check
}

func (o *office) run(t *testing.T) {
	files, out := must(filepath.Glob(filepath.Join(o.folder, "*.xlsx")))(t), t.TempDir()
	args := append([]string{"-env:UserInstallation=file://" + filepath.ToSlash(t.TempDir()), "--headless", "--convert-to", "xlsx", "--outdir", out}, files...)
	must(exec.CommandContext(t.Context(), "soffice", args...).Output())(t)
	for name, check := range o.checks {
		t.Run(name, func(t *testing.T) { check(t, must(excelize.OpenFile(filepath.Join(out, name+".xlsx")))(t)) })
	}
}

func TestLibreOfficeAgrees(t *testing.T) {
	if _, err := exec.LookPath("soffice"); err != nil {
		Lacking(t, "LibreOffice's soffice")
	}
	o := &office{t.TempDir(), map[string]func(*testing.T, *excelize.File){}}
	typed := func(name string, m *model.Model, r row) {
		o.add(t, name, m, r, func(t *testing.T, f *excelize.File) {
			label, numbers := shown(t, f, m)
			wantPrediction(t, m, r, label, numbers)
		})
	}
	all := models(t)
	for name, m := range all {
		typed(name, m, newRows[0])
	}
	for i, r := range newRows {
		typed(fmt.Sprint("row ", i), all["two targets"], r)
	}

	// Each layer is a branch of one network, so that none hides another.
	var branches string
	for _, d := range part.FamilyOf(reflect.TypeFor[layer.Layer]()).Describe() {
		if !strings.HasPrefix(d.Name, "refused_") {
			branches += fmt.Sprintf(`{"type": "residual", "layers": [%s, {"type": "dense", "units": 10, "init": {"type": "uniform", "limit": 0.1}}]}, `, d.Example)
		}
	}
	every := train(t, `["weight", "cost"]`, `"layers": [{"type": "dense", "units": 10}, `+branches+`{"type": "dense", "units": 2}]`)
	typed("every layer", every, newRows[0])
	o.add(t, "saved values", every, nil, func(t *testing.T, f *excelize.File) { wantSameCells(t, f, open(t, every)) })

	for _, column := range []string{"size", "when"} {
		o.add(t, "a word for "+column, all["one unit"], row{column: "big"}, func(t *testing.T, f *excelize.File) {
			if got := cellsOf(t, f, "Predict")[formHeaderRow][answerColumn+1]; got != "#VALUE!" {
				t.Errorf("the prediction is %q, want an error", got)
			}
		})
	}
	o.add(t, "text stays text", all["raw units"], row{"town": "Lima"}, func(t *testing.T, f *excelize.File) {
		text := fmt.Sprint(cellsOf(t, f, "Predict"), cellsOf(t, f, "Labels"))
		for _, want := range append([]string{"=LOW()", "007", "Lima NEW"}, towns...) {
			if !strings.Contains(text, want) {
				t.Errorf("no cell reads %q", want)
			}
		}
	})
	o.run(t)
}

func wantSameCells(t *testing.T, got, want *excelize.File) {
	for _, sheet := range want.GetSheetList() {
		rows := cellsOf(t, got, sheet)
		for i, cells := range cellsOf(t, want, sheet) {
			for j, text := range cells {
				if wanted, err := strconv.ParseFloat(text, 64); err == nil && !math.IsNaN(wanted) { // "NaN" is a label
					if x := must(strconv.ParseFloat(rows[i][j], 64))(t); math.Abs(x-wanted) > 1e-6*(1+math.Abs(wanted)) {
						t.Fatalf("%s, row %d, column %d is saved as %v, and recalculated as %v", sheet, i+1, j+1, wanted, x)
					}
				}
			}
		}
	}
}
