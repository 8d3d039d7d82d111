package cli

import (
	"cmp"
	"slices"
	"strings"

	urfave "github.com/urfave/cli/v2"

	"example.com/nnctl/data"
	"example.com/nnctl/data/tablefile"
	"example.com/nnctl/model"
)

// specFlags say what to learn, and with which network.
func specFlags() flags {
	return flags{
		file("spec", "the network's JSON spec `FILE`; the default recipe if absent"),
		list("target", "the `COL` to predict, by name or position from 1; the last if absent"),
		text("task", "the `TASK`: classification or regression; inferred if absent"),
		list("ignore", "leave out a `COL`"),
		kindFlag(),
		text("effort", "the `LEVEL` of the default recipe: quick, standard or thorough; standard if absent"),
		list("set", "change the spec by `PATH=VALUE`, such as layers.0.units=5"),
		&urfave.Uint64Flag{Name: "seed", Usage: "the number `N` that decides all that is random", DefaultText: "the spec's, or 0", Base: 10},
	}
}

// trainingFlags are those of every command that trains and saves a model.
func trainingFlags() flags {
	return slices.Concat(dataFlags(), specFlags(), flags{
		file("out", "where to save the `MODEL`; named after the data if absent"),
		file("validation-data", "a `FILE` of validation rows, in place of a share of --data"),
		text("validation-sheet", "the sheet of --validation-data, by `NAME`"),
		file("test-data", "a `FILE` of test rows, in place of a share of --data"),
		text("test-sheet", "the sheet of --test-data, by `NAME`"),
		threadsFlag(), jsonFlag(),
	})
}

// spec returns the spec of --spec, or the empty one, with the flags applied.
func (c call) spec() (spec model.Spec, err error) {
	if c.IsSet("spec") {
		if spec, err = model.ReadSpec(c.String("spec")); err != nil {
			return spec, err
		}
	}
	return c.override(spec)
}

func (c call) override(spec model.Spec) (_ model.Spec, err error) {
	d := &spec.Data
	if c.IsSet("target") {
		d.Target = c.StringSlice("target")
	}
	d.Ignore = slices.Concat(d.Ignore, c.StringSlice("ignore"))
	d.Task = cmp.Or(data.Task(strings.ToLower(c.String("task"))), d.Task)
	if !slices.Contains([]data.Task{"", data.Classification, data.Regression}, d.Task) {
		return spec, usagef("--task is classification or regression, not %q", d.Task)
	}
	if c.IsSet("seed") {
		spec.Seed = c.Uint64("seed")
	}
	if d.Format, err = c.format(d.Format); err != nil {
		return spec, err
	}
	if c.IsSet("effort") {
		if spec, err = spec.Set("effort=" + strings.ToLower(c.String("effort"))); err != nil {
			return spec, usagef("--%w", err)
		}
	}
	assignments := c.StringSlice("set")
	if spec.Layers == nil {
		early, err := spec.Set(slices.DeleteFunc(slices.Clone(assignments), needsRecipe)...)
		if err != nil || early.Layers == nil {
			return early, setError(err) // the rest waits for the recipe
		}
	}
	spec, err = spec.Set(assignments...)
	return spec, setError(err)
}

// needsRecipe reports whether an assignment reaches into something that the default recipe has yet to supply.
func needsRecipe(assignment string) bool {
	path, _, _ := strings.Cut(assignment, "=")
	return strings.ContainsAny(path, ".[") && !strings.HasPrefix(path, "data.")
}

// givesSection reports whether an assignment gives a whole top-level key, which the recipe completes as it would a spec's.
func givesSection(assignment string) bool {
	path, value, _ := strings.Cut(assignment, "=")
	return !strings.ContainsAny(path, ".[") && value != "null"
}

func setError(err error) error {
	if err != nil {
		return usagef("--set: %w", err)
	}
	return nil
}

// job reads the spec and the data, and settles what to learn.
func (c call) job() (*model.Job, error) {
	if c.IsSet("from") {
		return c.furtherJob()
	}
	spec, err := c.spec()
	if err != nil {
		return nil, err
	}
	table, err := readLean(c.ctx, c.String("data"), spec.Data.Format, nil)
	if err != nil {
		return nil, err
	}
	job, err := model.NewJob(spec, table)
	if err != nil {
		c.note(table.Notes...) // a wrong guess is often the cause
		return nil, err
	}
	c.note(job.Notes()...)
	if spec.Layers == nil && c.IsSet("set") {
		job, err = job.Set(slices.DeleteFunc(slices.Clone(c.StringSlice("set")), givesSection)...)
	}
	return job, setError(err)
}

// furtherJob trains the model of --from further.
func (c call) furtherJob() (*model.Job, error) {
	if c.IsSet("spec") {
		return nil, usagef("--from brings its own spec; change it with --set, in place of --spec")
	}
	m, err := model.Load(c.String("from"))
	if err != nil {
		return nil, err
	}
	spec, schema := m.Spec, slices.Clone(m.Encoding.Schema)
	spec.Data.Format = data.Format{} // that was for the old file
	if spec, err = c.override(spec); err != nil {
		return nil, err
	}
	for i, field := range schema {
		if split := spec.Data.Split; split != nil && field.Name == split.Group {
			schema[i].Use = data.Input // so that it is read
		}
	}
	table, err := tablefile.ReadAs(c.ctx, c.String("data"), spec.Data.Format, schema)
	if err != nil {
		return nil, err
	}
	job, err := m.Further(spec, table)
	if err == nil {
		c.note(job.Notes()...)
	}
	return job, err
}

// options reads the files that supply the validation and test rows.
func (c call) options(job *model.Job) (model.Options, error) {
	options := model.Options{Threads: c.Int("threads")}
	for i, table := range []**data.Table{&options.Validation, &options.Test} {
		name := []string{"validation", "test"}[i]
		path, format := c.String(name+"-data"), job.Spec.Data.Format
		if format.Sheet, format.Kinds = c.String(name+"-sheet"), nil; format.Sheet != "" {
			path = cmp.Or(path, c.String("data"))
		}
		if path == "" {
			continue
		}
		var err error
		if *table, err = tablefile.ReadAs(c.ctx, path, format, job.Problem.Schema); err != nil {
			return options, err
		}
		c.note((*table).Notes...)
	}
	return options, nil
}
