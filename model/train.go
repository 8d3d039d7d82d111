package model

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"runtime"
	"slices"

	"example.com/nnctl/data"
	"example.com/nnctl/internal/part"
)

// Options are the settings of a run that are no part of its spec.
type Options struct {
	// Validation and Test supply those parts, in place of shares of the training table.
	Validation, Test *data.Table
	// Threads limits the cores used; 0 is all. The model does not depend on it.
	Threads int
	// OnEpoch is called after each epoch, never by two goroutines at once.
	OnEpoch func(Epoch)
	// Checkpoint names a file that keeps the state of training as it goes. If the file exists, training
	// goes on from it, to the same model as an unbroken run. Remove it once the model is safe.
	Checkpoint string
}

func (o Options) threads() int {
	if o.Threads <= 0 {
		return runtime.GOMAXPROCS(0)
	}
	return min(o.Threads, runtime.GOMAXPROCS(0))
}

// Train trains the network of a spec on a table. If ctx ends once training is under way, it
// returns the best model so far together with the context's error.
func Train(ctx context.Context, spec Spec, table *data.Table, options Options) (*Model, error) {
	job, err := NewJob(spec, table)
	if err != nil {
		return nil, err
	}
	return job.Run(ctx, options)
}

// A Job is a spec that has met its table. It takes [Train] in steps, for callers that want to see
// or change something between them. Copies of a job that has been split may run at once.
type Job struct {
	// Spec names the target and the task, and holds the default recipe if it had no layers.
	Spec    Spec
	Problem *data.Problem
	// Parts is empty until Split or Run fills it.
	Parts data.Parts

	given      Spec     // before the recipe
	changes    []string // since the recipe
	table      *data.Table
	splitNotes []string
	from       *Model // if it is trained further
}

// NewJob settles what to learn from the table, and with which network.
func NewJob(spec Spec, table *data.Table) (*Job, error) {
	if table == nil {
		return nil, errors.New("there is no table to train on")
	}
	spec, err := part.Clone("", spec)
	if err != nil {
		return nil, err
	}
	problem, err := data.NewProblem(table, spec.Data, spec.hasStartValues())
	if err != nil {
		return nil, err
	}
	given := spec
	if spec.Layers == nil {
		spec = withRecipe(spec, problem)
	} else {
		spec.Data = problem.Spec
	}
	return &Job{Spec: spec, Problem: problem, given: given, table: table}, nil
}

// Notes returns what a user should know about how the table was read and understood.
func (j *Job) Notes() []string { return slices.Concat(j.table.Notes, j.Problem.Notes) }

// Set returns a copy of the job whose spec is changed as by [Spec.Set]. If that changes the "data"
// section, the copy is not yet split.
func (j *Job) Set(assignments ...string) (*Job, error) {
	spec, err := j.Spec.Set(assignments...)
	if err != nil {
		return nil, err
	}
	if j.from != nil {
		return j.from.Further(spec, j.table)
	}
	if spec.Effort != "" && j.given.Layers == nil {
		return j.withEffort(spec.Effort, assignments)
	}
	if spec.Layers == nil {
		return NewJob(spec, j.table)
	}
	changed := new(*j)
	changed.Spec = spec
	if !reflect.DeepEqual(spec.Data, j.Spec.Data) || spec.hasStartValues() != j.Spec.hasStartValues() {
		if changed, err = NewJob(spec, j.table); err != nil {
			return nil, err
		}
	}
	changed.given, changed.changes = j.given, slices.Concat(j.changes, assignments)
	return changed, nil
}

// withEffort makes the recipe again, and then all other changes.
func (j *Job) withEffort(effort Effort, assignments []string) (*Job, error) {
	given := j.given
	given.Effort, given.Seed, given.Data.Split = effort, j.Spec.Seed, j.Spec.Data.Split
	job, err := NewJob(given, j.table)
	if err != nil {
		return nil, err
	}
	return job.Set(slices.Concat(j.changes, assignments, []string{"effort=null"})...)
}

// Split shares out the rows. Validation and test may be nil, or tables that supply those parts.
func (j *Job) Split(validation, test *data.Table) error {
	split := j.Spec.split(validation != nil, test != nil)
	j.Spec.Data.Split = &split
	noted := len(j.Problem.Notes)
	parts, err := j.Problem.Split(split, j.Spec.Seed)
	if err == nil && validation != nil {
		parts.Validation, err = j.Problem.Add(validation)
	}
	if err == nil && test != nil {
		parts.Test, err = j.Problem.Add(test)
	}
	if err != nil {
		return err
	}
	kept, err := j.keepUnseen([]data.Parts{parts})
	if err == nil {
		j.Parts, j.splitNotes = kept[0], slices.Clip(j.Problem.Notes[noted:])
		j.noteRepeats(validation, ValidationPart, j.Parts.Validation)
		j.noteRepeats(test, TestPart, j.Parts.Test)
	}
	return err
}

// noteRepeats points out the rows of a table kept for validation or test that are training rows too.
func (j *Job) noteRepeats(own *data.Table, part string, rows []int) {
	if own == nil {
		return
	}
	if n := j.Problem.Repeats(rows, j.Parts.Train); n > 0 {
		j.splitNotes = append(j.splitNotes, fmt.Sprintf("%s: %d of its %d rows have the inputs of a training row; if they are copies, the %s score is too good",
			own.Source, n, len(rows), part))
	}
}

// Run trains the job, after splitting it if that is still to do. See [Train].
func (j *Job) Run(ctx context.Context, options Options) (*Model, error) {
	r, err := j.newRun(options)
	if err != nil {
		return nil, err
	}
	defer r.close()
	m := r.model
	if m.Summary.Initial, err = r.scoreParts(ctx, quickMetrics(m.Encoding.Task)); err != nil {
		return nil, err
	}
	if j.from != nil {
		if err := r.keepStart(ctx); err != nil {
			return nil, err
		}
	}
	interruption := r.train(ctx)
	if interruption != nil && !errors.Is(interruption, ctx.Err()) {
		return nil, interruption
	}
	if err := r.finish(context.WithoutCancel(ctx)); err != nil {
		return nil, err
	}
	return m, interruption
}

// Untrained returns the model that the job starts from: its encoding fitted on the training rows,
// and its weights at their start values.
func (j *Job) Untrained() (*Model, error) {
	r, err := j.newRun(Options{Threads: 1})
	if err != nil {
		return nil, err
	}
	r.close()
	return r.model, nil
}

// newModel fits what comes before the weights, on the training rows alone.
func (j *Job) newModel() (m *Model, err error) {
	p, train := j.Problem, j.Parts.Train
	m = &Model{Temperature: 1}
	if m.Spec, err = j.Spec.resolved(p.Spec.Task, len(train)); err != nil {
		return nil, err
	}
	if j.from != nil {
		m.Encoding = j.from.Encoding
	} else if m.Encoding, err = data.FitInputs(p, train); err != nil {
		return nil, err
	}
	probe, err := m.newSequential(nil, 1)
	if err != nil {
		return nil, err
	}
	m.Widths = probe.Widths
	if j.from == nil {
		if err := m.Encoding.FitTargets(p, train, m.Spec.output(probe.Outputs())); err != nil {
			return nil, err
		}
	}
	m.ClassWeights, err = m.Spec.Training.ClassWeights.fit(p.Classes, &p.Truth, train)
	return m, err
}
