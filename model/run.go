package model

import (
	"context"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"example.com/nnctl/data"
	"example.com/nnctl/internal/team"
	"example.com/nnctl/layer"
)

// A run is a model in training: one learner, or one for each member of an ensemble.
type run struct {
	job      *Job
	options  Options
	model    *Model
	examples *examples
	plain    *examples // as predict sees them; see [data.Encoding.CrossFit]
	learners []*learner
	team     *team.Team // for scoring, while no learner is at work
}

func (j *Job) newRun(options Options) (*run, error) {
	if j.Parts.Train == nil {
		if err := j.Split(options.Validation, options.Test); err != nil {
			return nil, err
		}
	}
	m, err := j.newModel()
	if err != nil {
		return nil, err
	}
	r := &run{job: j, options: options, model: m, team: team.New(options.threads())}
	if r.examples, err = newExamples(m.Encoding, j.Problem.Table, m.ClassWeights); err != nil {
		return nil, err
	}
	m.Notes = slices.Concat(j.splitNotes, r.examples.binding.Tally.Notes())
	shares, err := j.shares(m.Spec.Ensemble)
	if err != nil {
		return nil, err
	}
	if err := r.crossFit(shares); err != nil {
		return nil, err
	}
	r.examples.cache()
	for i, rows := range shares {
		config := layer.Config{Seed: derive(m.Spec.Seed, i), Threads: options.threads() / len(shares)}
		l, err := newLearner(m, r.examples, rows, config)
		if err != nil {
			return nil, err
		}
		if len(j.Parts.Validation) > 0 {
			l.validation = j.Parts.Validation
		}
		r.learners = append(r.learners, l)
		m.Members = append(m.Members, &Member{Params: l.net.Params, Values: l.net.Values})
		if m.Parameters()/(i+1)*len(shares) > layer.MaxParameters {
			return nil, fmt.Errorf("ensemble: its members have more than %d parameters in all, which is the limit", layer.MaxParameters)
		}
	}
	if len(r.learners[0].validation) == 0 && (m.Spec.Training.EarlyStopping != nil || m.Spec.Training.Calibrate) {
		m.Notes = append(m.Notes, "with no validation rows there is no early stopping or calibration (data.split or --validation-data gives some)")
	}
	if j.from != nil {
		err = r.inherit(j.from)
	}
	m.assemble()
	return r, err
}

// crossFit keeps the training rows' own targets out of their inputs.
func (r *run) crossFit(shares []data.Parts) (err error) {
	j, m := r.job, r.model
	if r.plain = r.examples; j.from != nil || !m.Encoding.HasEffects() {
		return nil
	}
	var folds []data.Parts
	if e := m.Spec.Ensemble; e != nil {
		folds = shares[:e.Folds]
	}
	r.examples = new(*r.plain)
	r.examples.binding, err = m.Encoding.CrossFit(j.Problem, j.Parts.Train, folds)
	return err
}

// shares returns the rows that each member trains and is validated on.
func (j *Job) shares(e *Ensemble) ([]data.Parts, error) {
	if e == nil {
		return []data.Parts{j.Parts}, nil
	}
	var shares []data.Parts
	for repeat := range e.Repeats {
		folds, err := j.Problem.Folds(j.Parts.Train, e.Folds, derive(j.Spec.Seed, repeat))
		if err != nil {
			return nil, fmt.Errorf("ensemble.folds: %w", err)
		}
		shares = append(shares, folds...)
	}
	return j.keepUnseen(shares)
}

// derive returns the i-th seed that comes of a spec's. Those of neighbouring seeds do not overlap.
func derive(seed uint64, i int) uint64 { return seed*0xbf58476d1ce4e5b9 + uint64(i)*0x94d049bb133111eb }

// train runs the learners to their ends.
func (r *run) train(ctx context.Context) error {
	if r.options.Checkpoint != "" {
		return r.trainWithCheckpoints(ctx, r.options.Checkpoint)
	}
	return r.trainUntil(ctx, func() bool { return false })
}

// trainUntil goes from epoch to epoch, and asks after each whether to pause.
func (r *run) trainUntil(ctx context.Context, pause func() bool) error {
	for !r.stopped() {
		if err := r.each(func(l *learner) error { return l.epoch(ctx) }); err != nil {
			return err
		}
		r.judge()
		if r.announce(); pause() {
			break
		}
	}
	return nil
}

func (r *run) stopped() bool { return r.learners[0].history.StopReason != "" }

// each calls do for all learners, side by side.
func (r *run) each(do func(*learner) error) error {
	if len(r.learners) == 1 {
		return do(r.learners[0])
	}
	var group errgroup.Group
	group.SetLimit(r.options.threads())
	for _, l := range r.learners {
		group.Go(func() error { return do(l) })
	}
	return group.Wait()
}

func (r *run) announce() {
	if r.options.OnEpoch == nil {
		return
	}
	for member, l := range r.learners {
		e, members := l.history.Epoch(l.history.Epochs), len(r.learners)
		e.Member, e.Done, e.Total = member, (e.Number-1)*members+member+1, members*r.model.Spec.Training.MaxEpochs
		r.options.OnEpoch(e)
	}
}

// finish turns the learners into the model that is saved, and scores that.
func (r *run) finish(ctx context.Context) error {
	m := r.model
	var folds []data.Parts
	for i, l := range r.learners {
		if err := l.finish(); err != nil {
			return err
		}
		m.Members[i].History = l.history
		if e := m.Spec.Ensemble; e != nil && i < e.Folds {
			folds = append(folds, l.rows)
		}
	}
	if m.Spec.Training.Calibrate {
		if err := r.calibrate(ctx); err != nil {
			return err
		}
	}
	m.assemble()
	m.Fingerprint = r.job.Problem.Fingerprint(r.job.Parts, folds)
	if r.job.from != nil {
		m.Fingerprint.Include(r.job.from.Fingerprint)
	}
	return r.summarise(ctx)
}

func (r *run) close() {
	r.team.Close()
	for _, l := range r.learners {
		l.net.Close()
	}
}
