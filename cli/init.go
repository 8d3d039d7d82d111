package cli

import (
	"fmt"
	"io"
	"slices"

	"example.com/nnctl/internal/atomicfile"
)

func initCommand() command {
	return command{
		name: "init", summary: "write the spec that train would use for a table, to read or to edit",
		examples: []string{"nnctl init --data churn.xlsx --target left --out spec.json"},
		flags:    slices.Concat(dataFlags(), specFlags(), flags{file("out", "the spec `FILE` to write; standard output if absent")}),
		required: []string{"data"},
		run:      initSpec,
	}
}

func initSpec(c call) error {
	path := c.String("out")
	if exists(path) {
		return fmt.Errorf("%s exists, and may hold your edits; remove it, or choose another --out", path)
	}
	job, err := c.job()
	if err != nil {
		return err
	}
	m, err := job.Untrained() // so the spec is known to work
	if err != nil {
		return err
	}
	text, err := m.Spec.JSON()
	if err != nil {
		return err
	}
	write := func(w io.Writer) error {
		_, err := w.Write(text)
		return err
	}
	if path == "" || path == "-" {
		return write(c.out)
	}
	return atomicfile.Write(path, write)
}
