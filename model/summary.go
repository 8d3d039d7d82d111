package model

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"example.com/nnctl/data"
	"example.com/nnctl/internal/numeric"
)

// parts returns the rows of each part that has any.
func (r *run) parts() map[string][]int {
	p := r.job.Parts
	parts := map[string][]int{TrainPart: p.Train}
	if len(p.Validation) > 0 {
		parts[ValidationPart] = p.Validation
	}
	if len(p.Test) > 0 {
		parts[TestPart] = p.Test
	}
	if r.model.Spec.Ensemble == nil {
		return parts
	}
	if rows, _ := r.heldOut(); len(rows) > 0 {
		parts[OutOfFoldPart] = rows
	}
	return parts
}

// heldOut returns the rows that some member is validated on, and for each row of the table by how many.
func (r *run) heldOut() (rows []int, members []int32) {
	members = make([]int32, r.examples.table.Len())
	for _, l := range r.learners {
		for _, row := range l.rows.Validation {
			members[row]++
		}
	}
	return slices.DeleteFunc(numeric.UpTo(len(members)), func(row int) bool { return members[row] == 0 }), members
}

func (r *run) summarise(ctx context.Context) (err error) {
	s, p := &r.model.Summary, r.job.Parts
	s.Rows = map[string]int{TrainPart: len(p.Train), ValidationPart: len(p.Validation), TestPart: len(p.Test)}
	for _, l := range r.learners {
		if h := l.history; s.StopReason != Interrupted && (h.Epochs >= s.Epochs || h.StopReason == Interrupted) {
			s.Outcome = h.Outcome
		}
		if r.model.Spec.Ensemble != nil {
			s.Members = append(s.Members, l.history.Outcome)
		}
	}
	s.Baseline, s.Further = map[string]Scores{}, r.job.from != nil
	for name, rows := range r.parts() {
		s.Baseline[name] = r.baseline(rows)
	}
	s.Final, err = r.scoreParts(ctx, Metrics(r.model.Encoding.Task))
	return err
}

func (r *run) scoreParts(ctx context.Context, metrics []*Metric) (map[string]Scores, error) {
	scores, parts := map[string]Scores{}, r.parts()
	for _, name := range []string{TrainPart, OutOfFoldPart, ValidationPart, TestPart} {
		var evaluation *Evaluation
		var err error
		switch rows := parts[name]; {
		case rows == nil:
			continue
		case name == OutOfFoldPart:
			evaluation, err = r.outOfFold(ctx)
		default:
			evaluation, err = r.model.all.evaluate(ctx, r.plain, rows, r.team.Run)
		}
		if errors.Is(err, errNotFinite) && name == TrainPart {
			return nil, fmt.Errorf("%w: %w", err, ErrDiverged)
		} else if err != nil {
			return nil, err
		}
		scores[name] = evaluation.score(metrics)
	}
	return scores, nil
}

// outOfFold evaluates each training row by the members that held it out.
func (r *run) outOfFold(ctx context.Context) (*Evaluation, error) {
	m, width := r.model, r.model.Encoding.Outputs
	rows, members := r.heldOut()
	all := &outputs{values: make([]float32, len(rows)*width), losses: make([]float64, len(rows))}
	for _, l := range r.learners {
		fold, err := m.averager(m.Temperature, l.net.Values).run(ctx, r.examples, l.rows.Validation, r.team.Run)
		if err != nil {
			return nil, err
		}
		for i, row := range l.rows.Validation {
			at, _ := slices.BinarySearch(rows, row)
			share := 1 / float64(members[row])
			all.losses[at] += share * fold.losses[i]
			for j := range width {
				all.values[at*width+j] += float32(share) * fold.values[i*width+j]
			}
		}
	}
	return newEvaluation(r.examples, rows, all), nil
}

// baseline scores the guess that needs no inputs: the shares of the classes, or the mean.
func (r *run) baseline(rows []int) Scores {
	e, truth, train := r.model.Encoding, r.examples.truth, r.job.Parts.Train
	var guess Predictions
	if e.Task == data.Classification {
		shares := classShares(len(e.Classes), truth, train)
		guess.Classes = []int{slices.Index(shares, slices.Max(shares))}
		for _, share := range shares {
			guess.Probabilities = append(guess.Probabilities, float32(share))
		}
	}
	for target := range e.TargetScales {
		sum, total := 0.0, 0.0
		for _, row := range train {
			sum += truth.Weight(row) * truth.Number(row, target)
			total += truth.Weight(row)
		}
		guess.Numbers = append(guess.Numbers, sum/total)
	}
	n := len(rows)
	evaluation := &Evaluation{Predictions: Predictions{
		Classes: slices.Repeat(guess.Classes, n), Probabilities: slices.Repeat(guess.Probabilities, n), Numbers: slices.Repeat(guess.Numbers, n),
	}}
	evaluation.setTruth(r.examples, rows)
	scores := evaluation.score(quickMetrics(e.Task))
	delete(scores, "loss")
	return scores
}
