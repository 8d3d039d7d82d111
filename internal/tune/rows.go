package tune

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/nnctl/data"
	"example.com/nnctl/model"
)

// A place says which trial is meant. All count from 0.
type place struct{ candidate, repeat, fold int }

func (s *Study) trialsEach() int { return s.Plan.Repeats * max(s.Plan.Folds, 1) }

func (s *Study) place(trial int) place {
	folds := max(s.Plan.Folds, 1)
	return place{trial / s.trialsEach(), trial / folds % s.Plan.Repeats, trial % folds}
}

// trialJob returns the job of a trial, which never holds the study's test rows.
func (s *Study) trialJob(at place) (*model.Job, error) {
	job, err := s.repeatJob(at.candidate, at.repeat)
	if err != nil {
		return nil, err
	}
	job.Parts.Test = nil
	if s.Plan.Folds > 0 {
		job.Parts, err = s.holdOut(job.Parts, at.fold, job.Spec.Seed)
	}
	return job, err
}

// repeatJob returns a candidate's job with the seed of a repeat. It is just what train makes of the
// job's spec, which names the seed that picks the test rows.
func (s *Study) repeatJob(candidate, repeat int) (*model.Job, error) {
	job, err := s.candidateJob(candidate)
	if err != nil {
		return nil, err
	}
	job.Spec.Seed += uint64(repeat)
	split := *job.Spec.Data.Split
	if job.Spec.Seed != s.job.Spec.Seed {
		split.TestSeed = cmp.Or(split.TestSeed, new(s.job.Spec.Seed))
	}
	job.Spec.Data.Split = &split
	job.Parts, err = s.job.Problem.Split(split, job.Spec.Seed)
	job.Parts.Test = s.job.Parts.Test
	if s.options.Validation != nil {
		job.Parts.Validation = s.job.Parts.Validation
	}
	return job, err
}

// holdOut returns parts whose Test is a fold, and whose other rows are shared out as before. The
// fold thus has no say in early stopping, which would flatter its score.
func (s *Study) holdOut(parts data.Parts, fold int, seed uint64) (data.Parts, error) {
	own := parts.Train
	if s.options.Validation == nil {
		own = slices.Concat(parts.Train, parts.Validation)
	}
	rest, held, err := s.cut(own, fold, seed)
	if err != nil {
		return parts, fmt.Errorf("--folds: %w", err)
	}
	if len(own) == len(parts.Train) {
		return data.Parts{Train: rest, Validation: parts.Validation, Test: held}, nil
	}
	train := max(len(rest)*len(parts.Train)/len(own), 1)
	return s.job.Problem.Redraw(data.Parts{Train: rest[:train], Validation: rest[train:], Test: held}, seed)
}

// cut returns the rows to learn from, and the fold to score. Rows in time order are cut into one
// block more than there are folds, so that each fold is predicted from its past alone.
func (s *Study) cut(rows []int, fold int, seed uint64) (rest, held []int, err error) {
	blocks, inTime := s.Plan.Folds, s.job.Spec.Data.Split.Order == data.FileOrder
	if inTime {
		blocks++
	}
	folds, err := s.job.Problem.Folds(rows, blocks, seed)
	if err != nil {
		return nil, nil, err
	}
	if !inTime {
		return folds[fold].Train, folds[fold].Validation, nil
	}
	for _, past := range folds[:fold+1] {
		rest = append(rest, past.Validation...)
	}
	slices.Sort(rest)
	return rest, folds[fold+1].Validation, nil
}

// scoredPart names the part of a trial's rows that gives its score.
func scoredPart(rows data.Parts) string {
	switch {
	case len(rows.Test) > 0:
		return model.TestPart
	case len(rows.Validation) > 0:
		return model.ValidationPart
	}
	return model.OutOfFoldPart
}

// scoredRows returns the rows of that part.
func scoredRows(rows data.Parts) []int {
	switch scoredPart(rows) {
	case model.TestPart:
		return rows.Test
	case model.ValidationPart:
		return rows.Validation
	}
	return rows.Train
}

// ScoreName says which rows give the scores.
func (s *Study) ScoreName() string {
	switch {
	case s.Plan.Folds > 0:
		return "cross-validated"
	case len(s.job.Parts.Validation) == 0:
		return "out-of-fold"
	}
	return "validation"
}
