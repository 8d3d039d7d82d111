package cli

import (
	"slices"
	"strconv"
	"strings"

	urfave "github.com/urfave/cli/v2"

	"example.com/nnctl/data"
	"example.com/nnctl/internal/trace"
	"example.com/nnctl/model"
)

func traceCommand() command {
	start := flags{file("spec", "start from the untrained network of a JSON spec `FILE`"), file("model", "start from a saved `MODEL`")}
	ofSpec := slices.DeleteFunc(specFlags(), func(f urfave.Flag) bool { return f.Names()[0] == "spec" })
	return command{
		name: "trace", summary: "show every number of a training step, to check by hand",
		examples: []string{
			"nnctl trace --spec examples/lesson/spec.json --data examples/lesson/data.csv",
			"nnctl trace --model datos.safetensors --data datos.xls --row 7 --steps 3 --markdown",
		},
		flags: slices.Concat(start, dataFlags(), ofSpec, flags{
			list("row", "step on row `N`, from 1 below the header, or in turn on rows such as 3,1,2; on each in order if absent"),
			number("steps", "take `N` steps", "one for each --row, or 1"),
			number("member", "trace network `N` of an ensemble", "1"),
			toggle("full", "show every weight, even of a network that would get a summary"),
			toggle("markdown", "print Markdown with TeX formulas"),
			jsonFlag(),
		}),
		required: []string{"data"},
		run:      traceSteps,
	}
}

func traceSteps(c call) error {
	options, err := c.traceOptions()
	if err != nil {
		return err
	}
	from, err := c.oneOf("spec", "model")
	if err != nil {
		return err
	}
	load := c.untrainedModel
	if from == "model" {
		load = c.savedModel
	}
	m, table, err := load()
	if err != nil {
		return err
	}
	t, err := trace.Run(c.ctx, m, table, options)
	switch {
	case err != nil:
		return err
	case c.Bool("json"):
		return c.printJSON(t)
	case c.Bool("markdown"):
		t.WriteMarkdown(c.out)
	default:
		t.WriteText(c.out)
	}
	return nil
}

func (c call) traceOptions() (trace.Options, error) {
	o := trace.Options{Steps: c.Int("steps"), Member: c.Int("member"), Full: c.Bool("full")}
	for _, rows := range c.StringSlice("row") {
		for word := range strings.SplitSeq(rows, ",") {
			row, err := strconv.Atoi(strings.TrimSpace(word))
			if err != nil || row < 1 {
				return o, usagef("--row takes numbers from 1, such as 7 or 3,1,2, not %q", rows)
			}
			o.Rows = append(o.Rows, row)
		}
	}
	switch {
	case c.IsSet("steps") && (o.Steps < 1 || o.Steps > trace.MaxSteps):
		return o, usagef("--steps must be from 1 to %d", trace.MaxSteps)
	case c.IsSet("member") && o.Member < 1:
		return o, usagef("--member counts from 1")
	case c.Bool("json") && c.Bool("markdown"):
		return o, usagef("choose either --json or --markdown")
	}
	return o, nil
}

func (c call) untrainedModel() (*model.Model, *data.Table, error) {
	job, err := c.job()
	if err != nil {
		return nil, nil, err
	}
	m, notes, err := trace.Start(job)
	c.note(notes...)
	return m, job.Problem.Table, err
}

// savedModel loads --model, and lets --set change how it learns, but not what it is.
func (c call) savedModel() (*model.Model, *data.Table, error) {
	for _, name := range []string{"target", "task", "ignore", "kind", "seed", "effort"} {
		if c.IsSet(name) {
			return nil, nil, usagef("--%s goes with --spec; a saved model has settled it", name)
		}
	}
	for _, assignment := range c.StringSlice("set") {
		key, _, _ := strings.Cut(strings.Replace(assignment, "=", ".", 1), ".")
		if !slices.Contains([]string{"optimizer", "loss", "training"}, key) {
			return nil, nil, usagef("--set %s: of a saved model, only optimizer, loss and training can be changed", assignment)
		}
	}
	m, table, err := c.modelAndData()
	if err != nil {
		return nil, nil, err
	}
	m.Spec, err = m.Spec.Set(c.StringSlice("set")...)
	return m, table, setError(err)
}
