package tune

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"example.com/nnctl/internal/part"
	"example.com/nnctl/model"
)

func (s *Study) checkCandidates(ctx context.Context) error {
	faults := make([]error, len(s.candidates))
	err := inParallel(ctx, len(faults), s.options.Threads, func(_ context.Context, i int) error {
		faults[i] = s.check(ctx, i) // a later candidate's fault does not cut this one short
		return faults[i]
	})
	err = cmp.Or(cmp.Or(faults...), err) // the first, whichever thread found its own sooner
	if err != nil {
		return err
	}
	if s.Metric.Name == "loss" && slices.ContainsFunc(s.candidates, func(c candidate) bool { return c.loss != s.candidates[0].loss }) {
		return fmt.Errorf("the candidates measure their loss in different ways, so it cannot rank them; use --metric %s", model.Headline(s.job.Spec.Data.Task))
	}
	return nil
}

// check builds a candidate's first network, and fills in what the candidate is known by.
func (s *Study) check(ctx context.Context, candidate int) error {
	c := &s.candidates[candidate]
	job, err := s.trialJob(place{candidate: candidate})
	if err != nil {
		return err
	}
	if scoredPart(job.Parts) == model.OutOfFoldPart && job.Spec.Ensemble == nil {
		return errors.New("there are no validation rows to rank by; add --folds 5, --validation-data, or a share in data.split.validation")
	}
	m, err := job.Untrained()
	if err != nil {
		return s.blame(candidate, err)
	}
	if candidate == 0 {
		err = s.checkMetric(ctx, job, m)
	}
	spec, errSpec := job.Spec.MarshalJSON()
	loss, errLoss := part.Encode(model.Spec{Loss: m.Spec.Loss})
	c.id = digest(string(spec))
	if job.Problem != s.job.Problem {
		c.id = digest(c.id, job.Problem.Digest()) // it may use a column that the job does not
	}
	c.loss = digest(string(loss), fmt.Sprint(m.ClassWeights, m.Encoding.TargetScales, m.Encoding.Outputs), job.Spec.Data.Weight)
	return cmp.Or(err, errSpec, errLoss)
}

// checkMetric scores an untrained network, to see that the rows define the metric.
func (s *Study) checkMetric(ctx context.Context, job *model.Job, m *model.Model) error {
	e, err := m.EvaluateRows(ctx, job.Problem.Table, scoredRows(job.Parts), 1)
	if err != nil {
		return ctx.Err() // any other fault is for the trial to record
	}
	if _, defined := e.Scores()[s.Metric.Name]; !defined {
		return fmt.Errorf("%s is undefined, as the validation rows all have one target; give them a larger share, or use another --metric", s.Metric.Name)
	}
	return nil
}
