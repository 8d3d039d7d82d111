// Package tune chooses among variants of a spec by their validation scores.
//
// A [Plan] gives the candidates. A [Study] trains each of them once for each repeat and fold; one
// such training is a trial. [Study.Rank] orders the candidates, and [Study.Train] trains the winner.
// Only that last training is given the test rows.
package tune

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"runtime"
	"slices"

	"example.com/nnctl/data"
	"example.com/nnctl/internal/suggest"
	"example.com/nnctl/model"
)

// testShare is set aside when an ensemble, which would train on every row, has rivals.
const testShare = 0.15

// A Study is a plan that has met its job, and the trials that are done.
type Study struct {
	Plan   Plan
	Metric *model.Metric

	job        *model.Job // split; candidates are changes to it
	options    model.Options
	candidates []candidate
	trials     []*trial // by candidate, repeat and fold; nil until done
	folder     *folder  // nil if trials are not stored
}

// A candidate holds no job or model, so that many take little memory.
type candidate struct {
	values []string // one for each axis
	id     string   // changes with anything that its trials depend on
	loss   string   // is the same for candidates whose losses can be compared
}

// New splits the job's rows, and builds every candidate once, so that a bad one is refused before any training.
func New(ctx context.Context, job *model.Job, options model.Options, plan Plan) (*Study, error) {
	if err := plan.Check(); err != nil {
		return nil, err
	}
	options.Threads = min(cmp.Or(options.Threads, runtime.GOMAXPROCS(0)), runtime.GOMAXPROCS(0))
	s := &Study{Plan: plan, job: job, options: options}
	for _, values := range plan.combinations(job.Spec.Seed) {
		s.candidates = append(s.candidates, candidate{values: values})
	}
	s.trials = make([]*trial, len(s.candidates)*s.trialsEach())
	if err := s.chooseMetric(); err != nil {
		return nil, err
	}
	if err := s.split(); err != nil {
		return nil, err
	}
	return s, s.checkCandidates(ctx)
}

// chooseMetric never falls back on the loss, whose units a candidate can change.
func (s *Study) chooseMetric() error {
	task, name := s.job.Spec.Data.Task, s.Plan.Metric
	if rule := s.job.Spec.Training.EarlyStopping; name == "" && rule != nil && rule.Metric != "loss" {
		name = rule.Metric
	}
	var names []string
	for _, metric := range model.Metrics(task) {
		if metric.Name == cmp.Or(name, model.Headline(task)) {
			s.Metric = metric
			return nil
		}
		names = append(names, metric.Name)
	}
	return fmt.Errorf("%s has no metric %q to rank by; %s", task, name, suggest.Among(name, names))
}

// split sets the test rows aside, once for all candidates.
func (s *Study) split() error {
	spec := &s.job.Spec
	shares := *cmp.Or(spec.Data.Split, &data.Split{})
	if spec.Ensemble != nil && shares.Train+shares.Validation+shares.Test == 0 && len(s.candidates) > 1 {
		shares.Train, shares.Test = 1-testShare, testShare
		spec.Data.Split = &shares
	}
	return s.job.Split(s.options.Validation, s.options.Test)
}

// A SettingError says that a candidate's settings make no spec, or none that can be ranked with the others.
type SettingError struct{ error }

// candidateJob returns the study's job with a candidate's settings.
func (s *Study) candidateJob(candidate int) (*model.Job, error) {
	job, err := s.job.Set(s.Plan.assignments(s.candidates[candidate].values)...)
	if err == nil && job.Problem != s.job.Problem {
		job, err = s.withOwnData(job)
	}
	if err != nil {
		return nil, SettingError{s.blame(candidate, err)}
	}
	return job, nil
}

// blame puts a candidate's settings before its error.
func (s *Study) blame(candidate int, err error) error {
	if len(s.Plan.Axes) == 0 {
		return err
	}
	return fmt.Errorf("with %s: %w", s.Plan.Describe(s.candidates[candidate].values), err)
}

// withOwnData readies a job whose data section differs from the study's. It must still score the same thing.
func (s *Study) withOwnData(job *model.Job) (_ *model.Job, err error) {
	base, changed := s.job.Spec.Data, job.Spec.Data
	switch {
	case !slices.Equal(base.Target, changed.Target) || base.Task != changed.Task:
		return nil, errors.New("scores for different targets or tasks cannot be ranked; tune each on its own")
	case !reflect.DeepEqual(base.Split, changed.Split) || !slices.Equal(s.job.Problem.Rows, job.Problem.Rows):
		return nil, errors.New("all candidates must be scored on the same rows; change the split for all with --set")
	case !reflect.DeepEqual(base.Format, changed.Format):
		return nil, errors.New("the table is read once, in one way; change that for all with --set")
	}
	// A column may be ignored because it gives the answer away, so no candidate brings it back.
	if slices.ContainsFunc(base.Ignore, func(name string) bool { return !slices.Contains(changed.Ignore, name) }) {
		names, _ := slices.Concat(base.Ignore, changed.Ignore).MarshalJSON() // strings cannot fail
		if job, err = job.Set("data.ignore=" + string(names)); err != nil {
			return nil, err
		}
	}
	return job, job.Split(s.options.Validation, s.options.Test)
}
