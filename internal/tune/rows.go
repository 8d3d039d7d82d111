package tune

import (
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

// rows returns a trial's rows, which are the same for every candidate and never hold the study's test rows.
// With folds, Test is the fold: it has no say in early stopping, which would flatter its score.
func (s *Study) rows(at place) (data.Parts, error) {
	parts, err := s.repeatRows(at.repeat)
	if parts.Test = nil; err != nil || s.Plan.Folds == 0 {
		return parts, err
	}
	own := parts.Train
	if s.options.Validation == nil {
		own = slices.Concat(parts.Train, parts.Validation)
	}
	rest, fold, err := s.cut(own, at)
	if err != nil {
		return parts, fmt.Errorf("--folds: %w", err)
	}
	if s.options.Validation != nil || len(parts.Validation) == 0 {
		return data.Parts{Train: rest, Validation: parts.Validation, Test: fold}, nil
	}
	train := max(len(rest)*len(parts.Train)/len(own), 1)
	return s.job.Problem.Redraw(data.Parts{Train: rest[:train], Validation: rest[train:], Test: fold}, s.seed(at.repeat))
}

// repeatRows returns the split of a repeat. The first is the one that train makes.
func (s *Study) repeatRows(repeat int) (data.Parts, error) {
	if repeat == 0 || s.options.Validation != nil {
		return s.job.Parts, nil
	}
	return s.job.Problem.Redraw(s.job.Parts, s.seed(repeat))
}

func (s *Study) seed(repeat int) uint64 { return s.job.Spec.Seed + uint64(repeat) }

// cut returns the rows to learn from, and the fold to score. Rows in time order are cut into one
// block more than there are folds, so that each fold is predicted from its past alone.
func (s *Study) cut(rows []int, at place) (rest, fold []int, err error) {
	blocks, inTime := s.Plan.Folds, s.job.Spec.Data.Split.Order == data.FileOrder
	if inTime {
		blocks++
	}
	folds, err := s.job.Problem.Folds(rows, blocks, s.seed(at.repeat))
	if err != nil {
		return nil, nil, err
	}
	if !inTime {
		return folds[at.fold].Train, folds[at.fold].Validation, nil
	}
	for _, past := range folds[:at.fold+1] {
		rest = append(rest, past.Validation...)
	}
	slices.Sort(rest)
	return rest, folds[at.fold+1].Validation, nil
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

func scoredRows(rows data.Parts) []int {
	return map[string][]int{model.TestPart: rows.Test, model.ValidationPart: rows.Validation, model.OutOfFoldPart: rows.Train}[scoredPart(rows)]
}
