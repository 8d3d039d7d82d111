package tune

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"example.com/nnctl/data"
	"example.com/nnctl/internal/plain"
	"example.com/nnctl/model"
)

// A trial is what one training came to. Its weights are not kept: the same job gives them again.
type trial struct {
	// Validation holds every metric, so that a folder can be ranked again by another.
	Validation model.Scores `json:"validation,omitempty"`
	TrainRows  int          `json:"train_rows,omitempty"`
	Epochs     int          `json:"epochs,omitempty"`
	Parameters int          `json:"parameters,omitempty"`
	Failure    string       `json:"failure,omitempty"`
}

// A Shard is every Count-th trial from the Index-th, counted from 1. The zero Shard is all trials.
type Shard struct{ Index, Count int }

// ParseShard reads I/N.
func ParseShard(text string) (Shard, error) {
	index, count, _ := strings.Cut(text, "/")
	i, errIndex := strconv.Atoi(index)
	n, errCount := strconv.Atoi(count)
	if errIndex != nil || errCount != nil || i < 1 || i > n {
		return Shard{}, fmt.Errorf("it takes I/N with I from 1 to N, such as 1/4, not %q", text)
	}
	return Shard{i, n}, nil
}

func (s Shard) has(trial int) bool { return s.Count == 0 || trial%s.Count == s.Index-1 }

// Progress counts the trials of a shard.
type Progress struct {
	Total int `json:"total"`
	// Reused trials were in the folder already, and Run ones were trained now.
	Reused int `json:"reused"`
	Run    int `json:"run"`
	// Damaged counts the stored trials that could not be trusted, and so are run again.
	Damaged int `json:"damaged,omitempty"`
}

// Done returns how many trials are finished.
func (p Progress) Done() int { return p.Reused + p.Run }

// Run does the shard's trials that are still missing. It calls onProgress before the first and
// after each, never from two goroutines at once. A trial that fails is recorded as such.
func (s *Study) Run(ctx context.Context, shard Shard, onProgress func(Progress)) (Progress, error) {
	missing, progress, err := s.load(ctx, shard)
	if err != nil {
		return progress, err
	}
	onProgress(progress)
	var mu sync.Mutex
	err = inParallel(ctx, len(missing), s.options.Threads, func(ctx context.Context, i int) error {
		t, err := s.runTrial(ctx, s.place(missing[i]), threadsFor(i, len(missing), s.options.Threads))
		if err == nil && s.folder != nil {
			err = s.folder.write(s.label(missing[i]), t)
		}
		if err != nil {
			return err
		}
		mu.Lock()
		defer mu.Unlock()
		s.trials[missing[i]] = t
		progress.Run++
		onProgress(progress)
		return nil
	})
	return progress, err
}

// threadsFor gives each trial one thread, except in a last round that has too few trials for the threads.
func threadsFor(i, trials, threads int) int {
	last := trials % threads
	if fromEnd := trials - 1 - i; fromEnd < last {
		return (threads + fromEnd) / last
	}
	return 1
}

func (s *Study) runTrial(ctx context.Context, at place, threads int) (*trial, error) {
	job, err := s.trialJob(at)
	if err != nil {
		return nil, err
	}
	m, err := job.Run(ctx, model.Options{Threads: threads})
	if err != nil {
		return &trial{Failure: err.Error()}, ctx.Err()
	}
	return &trial{
		Validation: m.Summary.Final[scoredPart(job.Parts)], TrainRows: len(job.Parts.Train), Epochs: m.Summary.Epochs, Parameters: m.Parameters(),
	}, nil
}

// Train trains a ranked candidate's best repeat, now with the test rows to score. Without folds that
// gives the very network that was ranked. With folds, no fold is held out this time.
func (s *Study) Train(ctx context.Context, c *Candidate, onEpoch func(model.Epoch)) (*model.Model, *model.Job, error) {
	job, err := s.repeatJob(c.index, c.BestRepeat-1)
	if err != nil {
		return nil, nil, err
	}
	m, err := job.Run(ctx, model.Options{Threads: s.options.Threads, OnEpoch: onEpoch})
	if err != nil {
		return nil, nil, fmt.Errorf("training the winner: %w", err)
	}
	if s.Plan.Folds == 0 {
		name, part := s.Metric.Name, scoredPart(data.Parts{Validation: job.Parts.Validation})
		if now, then := m.Summary.Final[part][name], *c.Scores[c.BestRepeat-1]; now != then {
			m.Notes = append(m.Notes, fmt.Sprintf("the saved model's %s is %s, and its trial's was %s: the trial ran on another kind of processor, or another version",
				name, plain.Score(name, now), plain.Score(name, then)))
		}
	}
	return m, job, nil
}

// inParallel starts tasks 0 to n-1 in order on some threads, and starts none after an error.
func inParallel(ctx context.Context, n, threads int, do func(context.Context, int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	var next atomic.Int64
	for range min(threads, n) {
		group.Go(func() (err error) {
			for err == nil && ctx.Err() == nil {
				i := int(next.Add(1)) - 1
				if i >= n {
					return nil
				}
				err = do(ctx, i)
			}
			return cmp.Or(err, ctx.Err())
		})
	}
	return group.Wait()
}
