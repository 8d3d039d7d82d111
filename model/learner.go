package model

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"example.com/nnctl/data"
	"example.com/nnctl/internal/numeric"
	"example.com/nnctl/internal/part"
	"example.com/nnctl/layer"
	"example.com/nnctl/optim"
)

// ErrDiverged means that the loss or a weight stopped being a finite number.
var ErrDiverged = errors.New("training diverged; lower optimizer.learning_rate, or scale the data with data.scale")

// A learner is one network in training. It goes an epoch at a time, so that the members of an
// ensemble keep in step, and a checkpoint can fall between any two epochs.
type learner struct {
	net      *Sequential
	training Training
	rule     EarlyStopping
	examples *examples
	rows     data.Parts
	judge    *averager // the same weights, set up to predict
	watched  []*Metric

	validation []int  // rows.Validation, unless a member of an ensemble is given other rows
	scores     Scores // on those rows, after the latest epoch

	loader
	order      []int
	weights    []float32
	meanWeight float64

	average average
	best    []float32
	stopper stopper
	history History
}

func newLearner(m *Model, ex *examples, rows data.Parts, config layer.Config) (*learner, error) {
	config.Training = true
	config.MaxRows = min(m.Spec.Training.BatchSize, len(rows.Train))
	training, err := part.Clone("training", m.Spec.Training) // a schedule may cache
	if err != nil {
		return nil, err
	}
	net, err := NewSequential(m.Spec, m.Config(config))
	if err != nil {
		return nil, err
	}
	l := &learner{
		net: net, training: training, rule: EarlyStopping{Metric: "loss"}, examples: ex, rows: rows,
		validation: rows.Validation, order: make([]int, len(rows.Train)), meanWeight: ex.meanWeight(rows.Train),
	}
	l.average = newAverage(net.Values, training.AverageEpochs*float64(len(rows.Train))/float64(config.MaxRows))
	l.judge = m.averager(1, l.present())
	l.loader = loader{from: ex, network: net.Network, threads: config.Threads}
	if training.EarlyStopping != nil {
		l.rule = *training.EarlyStopping
	}
	if ex.weights != nil {
		l.weights = make([]float32, config.MaxRows)
	}
	l.watched = slices.Compact([]*Metric{metricNamed(Headline(m.Encoding.Task)), metricNamed(l.rule.Metric)})
	return l, nil
}

// epoch trains on every row once, then validates.
func (l *learner) epoch(ctx context.Context) error {
	trainLoss, err := l.train(ctx)
	if err != nil {
		return err
	}
	if !numeric.Finite(trainLoss) {
		return l.diverged()
	}
	if err := l.validate(ctx); err != nil {
		return err
	}
	l.history.add(trainLoss, l.scores)
	return nil
}

// train is the training loop. It returns the mean of the losses met on the way.
func (l *learner) train(ctx context.Context) (float64, error) {
	random := l.net.Reseed(uint64(l.history.Epochs) + 1)
	order := l.order
	copy(order, l.rows.Train)
	if *l.training.Shuffle {
		shuffle(order, random.Uint64())
	}
	batch := l.net.Batch(min(l.training.BatchSize, len(order)))
	progress := l.progress(batch.Rows)
	sum, rateFactor := 0.0, 1.0
	// Looking at ctx takes a share of a tiny step, so look after about a millisecond's work.
	stepsBetweenLooks, untilLook := 1<<20/(len(l.net.Values)*batch.Rows), 0
	for rows := range slices.Chunk(order, batch.Rows) {
		if untilLook--; untilLook < 0 {
			if untilLook = stepsBetweenLooks; ctx.Err() != nil || !numeric.Finite(sum) {
				return sum, ctx.Err()
			}
		}
		if len(rows) < batch.Rows {
			batch = l.net.Batch(len(rows))
		}
		l.net.BeginStep()
		l.load(batch, rows)
		if l.weights != nil {
			l.weigh(batch, rows)
		}
		if progress != nil {
			rateFactor = l.training.Schedule.Factor(progress)
			progress.Step++
		}
		sum += l.net.Step(batch, rateFactor)
		l.net.EndStep()
		if l.average.values != nil {
			l.average.follow(l.net.Values, l.net.updater.steps)
		}
	}
	return sum / float64(len(order)), nil
}

// progress returns where the schedule stands, or nil if there is none.
func (l *learner) progress(batchRows int) *optim.Progress {
	if l.training.Schedule == nil {
		return nil
	}
	steps, h := (len(l.order)+batchRows-1)/batchRows, &l.history
	p := &optim.Progress{Step: h.Epochs * steps, Steps: l.training.MaxEpochs * steps, Epoch: h.Epochs, Epochs: l.training.MaxEpochs}
	if p.Losses = h.Validation["loss"]; p.Losses == nil {
		p.Losses = h.TrainLoss
	}
	return p
}

// weigh scales the weights to a mean of 1, so that in a full batch a weight of 2 is a repeated row.
func (l *learner) weigh(b *Batch, rows []int) {
	b.Weights = l.weights[:len(rows)]
	for i, row := range rows {
		b.Weights[i] = float32(l.examples.weight(row) / l.meanWeight)
	}
}

// validate scores the present weights on the validation rows, if there are any.
func (l *learner) validate(ctx context.Context) error {
	if len(l.validation) == 0 {
		return nil
	}
	evaluation, err := l.judge.evaluate(ctx, l.examples, l.validation, l.net.Parallel)
	if errors.Is(err, errNotFinite) {
		return l.diverged()
	} else if err != nil {
		return err
	}
	l.scores = evaluation.score(l.watched)
	if _, ok := l.scores[l.rule.Metric]; !ok {
		return fmt.Errorf("training.early_stopping.metric: %s is undefined, as the validation rows all have one target; "+
			"give them a larger share, or watch another metric", l.rule.Metric)
	}
	return nil
}

// observe keeps the weights if the scores are the best so far, and returns any reason to stop.
// With no scores, the latest weights are the best.
func (l *learner) observe(scores Scores) (stop StopReason) {
	h, best := &l.history, true
	if scores != nil {
		best, stop = l.stopper.observe(l.rule, h.Epochs, scores)
	}
	if best {
		h.BestEpoch = h.Epochs
	}
	if best && scores != nil {
		l.best = append(l.best[:0], l.present()...)
	}
	if stop == "" && h.Epochs >= l.training.MaxEpochs {
		return MaxEpochs
	}
	return stop
}

// present returns the weights that stand for the network now.
func (l *learner) present() []float32 {
	if l.average.values != nil {
		return l.average.values
	}
	return l.net.Values
}

// finish goes back to the best epoch's weights.
func (l *learner) finish() error {
	copy(l.net.Values, l.present())
	copy(l.net.Values, l.best)
	if l.history.StopReason == "" {
		l.history.StopReason = Interrupted
	}
	if !numeric.Finite(l.net.Values...) {
		return l.diverged()
	}
	return nil
}

func (l *learner) diverged() error {
	return fmt.Errorf("the loss is no longer a finite number in epoch %d: %w", min(l.history.Epochs+1, l.training.MaxEpochs), ErrDiverged)
}
