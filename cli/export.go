package cli

import (
	"io"
	"path/filepath"
	"slices"
	"strings"

	"example.com/nnctl/internal/atomicfile"
	"example.com/nnctl/internal/export"
	"example.com/nnctl/model"
)

func exportCommand() command {
	return command{
		name: "export", summary: "write a saved model as ONNX, or as a workbook of live formulas",
		examples: []string{
			"nnctl export --model churn.safetensors --out churn.onnx",
			"nnctl export --model churn.safetensors --out churn.xlsx",
		},
		flags:    flags{modelFlag(), file("out", "the `FILE` to write, whose name ends in .onnx or .xlsx")},
		required: []string{"model", "out"},
		run:      exportModel,
	}
}

func exportModel(c call) error {
	out := c.String("out")
	extension := strings.ToLower(filepath.Ext(out))
	if !slices.Contains(anExport.endings, extension) {
		return usagef("--out must end in .onnx or .xlsx, which chooses the format; %q does not", out)
	}
	if err := c.checkOutputs(outputs{"out": anExport}); err != nil {
		return err
	}
	m, err := model.Load(c.String("model"))
	if err != nil {
		return err
	}
	var notes []string
	err = atomicfile.Write(out, func(w io.Writer) (err error) {
		if extension == ".xlsx" {
			return export.Workbook(w, m)
		}
		notes, err = export.ONNX(w, m)
		return err
	})
	if err == nil {
		c.note(append(notes, "wrote "+out)...)
	}
	return err
}
