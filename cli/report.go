package cli

import (
	"cmp"
	"io"
	"path/filepath"
	"slices"
	"strings"

	urfave "github.com/urfave/cli/v2"

	"example.com/nnctl/internal/atomicfile"
	"example.com/nnctl/internal/report"
	"example.com/nnctl/model"
)

func reportCommand() command {
	return command{
		name: "report", summary: "show a saved model's training and scores in pictures, on one HTML page",
		examples: []string{"nnctl report --model churn.safetensors --data churn.xlsx --out churn.html"},
		flags: slices.Concat(flags{modelFlag()}, dataFlags(),
			flags{file("out", "the HTML `FILE` to write; named after the model if absent"), threadsFlag()}),
		required: []string{"model", "data"},
		run:      writeReport,
	}
}

func reportFlag() urfave.Flag { return file("report", "write a report in pictures to an HTML `FILE`") }

func writeReport(c call) error {
	if err := c.checkOutputs(outputs{"out": aPage}); err != nil {
		return err
	}
	m, table, err := c.modelAndData()
	if err != nil {
		return err
	}
	name := filepath.Base(c.String("model"))
	path := cmp.Or(c.String("out"), freeName(strings.TrimSuffix(name, filepath.Ext(name))+".html"))
	return c.writePage(path, report.Subject{Model: m, Name: name, Table: table})
}

// writeTrainingReport writes --report, if it is given, for a model that has just been trained and saved.
func (c call) writeTrainingReport(m *model.Model, job *model.Job, modelPath string, tuning *report.Tuning) error {
	path := c.String("report")
	if path == "" {
		return nil
	}
	if sameFile(path, modelPath) {
		return usagef("--report %s would replace the model; choose another name", path)
	}
	return c.writePage(path, report.Subject{Model: m, Name: filepath.Base(modelPath), Table: job.Problem.Table, Tuning: tuning})
}

func (c call) writePage(path string, subject report.Subject) error {
	subject.Program, subject.Version, subject.Threads = program(), buildVersion(), c.Int("threads")
	subject.Flag, subject.Quote = c.String, shellWord
	if path == "-" {
		return report.Write(c.ctx, c.out, subject)
	}
	err := atomicfile.Write(path, func(w io.Writer) error { return report.Write(c.ctx, w, subject) })
	if err == nil && !c.Bool("json") {
		c.printf("The report is in %s", path)
	}
	return err
}
