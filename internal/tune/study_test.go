package tune

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/nnctl/data"
	"example.com/nnctl/model"
)

const smallSpec = `{"data": {"target": "y"}, "layers": [{"type": "dense", "units": 2}, "tanh", {"type": "dense", "units": 1}],
	"optimizer": {"type": "sgd", "learning_rate": 0.05}, "training": {"batch_size": 16, "max_epochs": 4}, "seed": 7}`

// A lab makes studies of a made-up regression, whose rows come in groups of four.
type lab struct {
	*testing.T
	table   *data.Table
	options model.Options
}

func newLab(t *testing.T) *lab { return &lab{T: t, table: madeUp(t, 200, 1)} }

func madeUp(t *testing.T, rows int, seed uint64) *data.Table {
	random := rand.New(rand.NewPCG(seed, 0))
	var a, b, group, y []float64
	for i := range rows {
		a, b, group = append(a, random.NormFloat64()), append(b, random.NormFloat64()), append(group, float64(i/4))
		y = append(y, a[i]+b[i]*b[i]+0.1*random.NormFloat64())
	}
	table, err := data.NewTable(data.NumericColumn("a", a), data.NumericColumn("b", b), data.NumericColumn("group", group), data.NumericColumn("y", y))
	if err != nil {
		t.Fatal(err)
	}
	return table
}

func (l *lab) check(err error) {
	if l.Helper(); err != nil {
		l.Fatal(err)
	}
}

func (l *lab) try(plan Plan, assignments ...string) (*Study, error) {
	spec, err := model.ParseSpec([]byte(smallSpec))
	l.check(err)
	spec, err = spec.Set(assignments...)
	l.check(err)
	job, err := model.NewJob(spec, l.table)
	l.check(err)
	return New(l.Context(), job, l.options, plan)
}

func (l *lab) study(plan Plan, assignments ...string) *Study {
	l.Helper()
	s, err := l.try(plan, assignments...)
	l.check(err)
	return s
}

func (l *lab) run(s *Study, shard Shard) Progress {
	p, err := s.Run(l.Context(), shard, func(Progress) {})
	l.check(err)
	return p
}

func (l *lab) rank(s *Study) []*Candidate {
	l.run(s, Shard{})
	ranked, err := s.Rank()
	l.check(err)
	return ranked
}

func (l *lab) ranking(s *Study) string {
	text, err := json.Marshal(l.rank(s))
	l.check(err)
	return string(text)
}

func (l *lab) rows(s *Study, at place) data.Parts {
	job, err := s.trialJob(at)
	l.check(err)
	return job.Parts
}

func (l *lab) bytes(m *model.Model) []byte {
	var b bytes.Buffer
	l.check(m.Write(&b))
	return b.Bytes()
}

func sorted(lists ...[]int) []int { return slices.Sorted(slices.Values(slices.Concat(lists...))) }

func TestTrialsShareTheirRowsAndNeverSeeTheTest(t *testing.T) {
	l := newLab(t)
	for _, folds := range []int{0, 4} {
		s := l.study(Plan{Axes: axes(t, "data.scale=standard,robust"), Repeats: 3, Folds: folds}, "data.split.group=group")
		others, draws := sorted(s.job.Parts.Train, s.job.Parts.Validation), map[string]bool{}
		for repeat := range 3 {
			var held []int
			for fold := range max(folds, 1) {
				p := l.rows(s, place{0, repeat, fold})
				if !cmp.Equal(p, l.rows(s, place{1, repeat, fold})) || !slices.Equal(others, sorted(p.Train, p.Validation, p.Test)) {
					t.Fatalf("repeat %d, fold %d: the rows differ by candidate, or are not those outside the test", repeat, fold)
				}
				for _, row := range slices.Concat(p.Validation, p.Test) {
					if slices.Contains(p.Train, row^1) {
						t.Fatalf("row %d is parted from its group", row)
					}
				}
				held, draws[digestOf(p)] = append(held, p.Test...), true
			}
			if folds > 0 && !slices.Equal(others, sorted(held)) {
				t.Errorf("repeat %d does not score each row once", repeat)
			}
		}
		if len(draws) != s.trialsEach() {
			t.Errorf("%d trials have %d different splits", s.trialsEach(), len(draws))
		}
	}
}

func TestRowsInTimeOrderArePredictedFromTheirPast(t *testing.T) {
	l := newLab(t)
	s := l.study(Plan{Repeats: 2, Folds: 4}, "data.split.order=file")
	for i := range s.trials {
		p := l.rows(s, s.place(i))
		if !slices.IsSorted(slices.Concat(p.Train, p.Validation, p.Test, s.job.Parts.Test)) || len(p.Test) != 34 || p.Test[0] != 34*(i%4+1) {
			t.Errorf("trial %d has %v", i, p)
		}
	}
}

// Targets in the test rows, and inputs in a fold, are changed beyond recognition.
func TestHeldOutRowsHaveNoInfluence(t *testing.T) {
	l := newLab(t)
	plan := Plan{Axes: axes(t, "layers.0.units=1..3"), Repeats: 2, Folds: 3}
	s := l.study(plan, "data.split.order=file")
	before, fold := l.ranking(s), l.rows(s, place{fold: 2}).Test
	for _, row := range s.job.Parts.Test {
		l.table.Columns[0].Numbers[row], l.table.Columns[3].Numbers[row] = 1e30, 1e6
	}
	if diff := cmp.Diff(before, l.ranking(l.study(plan, "data.split.order=file"))); diff != "" {
		t.Error(diff)
	}
	weights := func() []float32 {
		job, err := l.study(plan, "data.split.order=file").trialJob(place{fold: 2})
		l.check(err)
		m, err := job.Run(t.Context(), model.Options{})
		l.check(err)
		return m.Members[0].Values
	}
	want := weights()
	for _, row := range fold {
		l.table.Columns[0].Numbers[row] += 100
	}
	if !slices.Equal(want, weights()) {
		t.Error("a fold's rows reach the network that is scored on them")
	}
}

func TestTheWinnerIsWhatTrainMakesOfItsSpec(t *testing.T) {
	own := model.Options{Validation: madeUp(t, 30, 2), Test: madeUp(t, 20, 3)}
	for name, c := range map[string]struct {
		options model.Options
		folds   int
		set     []string
	}{
		"shares": {}, "folds": {folds: 2}, "files": {options: own}, "files and folds": {options: own, folds: 2},
		"ensemble": {set: []string{"ensemble.folds=2"}}, "groups": {set: []string{"data.split.group=group", "data.split.test_seed=3"}},
	} {
		t.Run(name, func(t *testing.T) {
			l := newLab(t)
			l.options = c.options
			s := l.study(Plan{Axes: axes(t, "data.scale=minmax,robust"), Repeats: 3, Folds: c.folds}, c.set...)
			winner := l.rank(s)[0]
			for winner.BestRepeat = 1; winner.BestRepeat <= 3; winner.BestRepeat++ {
				m, job, err := s.Train(t.Context(), winner, nil)
				l.check(err)
				again, err := model.Train(t.Context(), m.Spec, l.table, c.options)
				l.check(err)
				if !bytes.Equal(l.bytes(m), l.bytes(again)) || len(m.Notes) > 0 || len(job.Parts.Test) == 0 {
					t.Errorf("repeat %d differs from train's model or from its trial, or has no test: %v", winner.BestRepeat, m.Notes)
				}
			}
		})
	}
}

func TestThreadsChangeNothing(t *testing.T) {
	l := newLab(t)
	plan := Plan{Axes: axes(t, "layers.0.units=1..5"), Repeats: 3}
	many := l.ranking(l.study(plan))
	l.options.Threads = 1
	if diff := cmp.Diff(many, l.ranking(l.study(plan))); diff != "" {
		t.Error(diff)
	}
}

func TestTheLastRoundGetsAllThreads(t *testing.T) {
	for threads, want := range map[int][]int{1: {1, 1, 1}, 2: {1, 1, 2}, 3: {1, 1, 1}, 8: {3, 3, 2}} {
		if got := []int{threadsFor(0, 3, threads), threadsFor(1, 3, threads), threadsFor(2, 3, threads)}; !slices.Equal(got, want) {
			t.Errorf("%d threads are shared as %v, want %v", threads, got, want)
		}
	}
}

func TestBadCandidatesAreRefusedAtOnce(t *testing.T) {
	l := newLab(t)
	for axis, want := range map[string]string{
		"layers.2.units=1,2,3":      "with layers.2.units=2: ",
		"layers.1=tanh,tanj":        `did you mean "tanh"`,
		"data.target=y,a":           "different targets",
		"data.split.order=file":     "the same rows",
		"data.kinds.a=categorical":  "read once",
		"data.scale=standard,none":  "cannot rank them",
		"loss=huber,null":           "cannot rank them",
		`data.ignore=["a","b","x"]`: `"x"`,
	} {
		_, err := l.try(Plan{Axes: axes(t, axis), Repeats: 1, Metric: "loss"})
		wantError(t, err, want)
	}
	l.study(Plan{Axes: axes(t, "layers.0.units=1,2", "data.bins=0,4"), Repeats: 1, Metric: "loss"})
	_, err := l.try(Plan{Repeats: 2}, "data.split.train=1")
	wantError(t, err, "no validation rows")
	_, err = l.try(Plan{Repeats: 1, Folds: 170, Metric: "r2"})
	wantError(t, err, "r2 is undefined")
	_, err = l.try(Plan{Repeats: 1, Folds: 171})
	wantError(t, err, "too few rows")
}

func TestAnIgnoredColumnStaysOut(t *testing.T) {
	l := newLab(t)
	s := l.study(Plan{Axes: axes(t, "data.ignore=null,a"), Repeats: 1}, "data.ignore=group")
	for i, want := range []data.Names{{"group"}, {"group", "a"}} {
		job, err := s.candidateJob(i)
		if l.check(err); !slices.Equal(job.Spec.Data.Ignore, want) {
			t.Errorf("%v are ignored, want %v", job.Spec.Data.Ignore, want)
		}
	}
}

func TestAnInterruptedTrialIsNoFailure(t *testing.T) {
	l := newLab(t)
	l.options.Threads = 1
	s := l.study(Plan{Axes: axes(t, "training.max_epochs=1,10000000"), Repeats: 1})
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := s.runTrial(ctx, place{candidate: 1}, 1); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	l.run(s, Shard{1, 2})
	if ranked, err := s.Rank(); err != nil || len(ranked) != 1 {
		t.Errorf("%d candidates are ranked, with %v; want the finished one alone", len(ranked), err)
	}
}
