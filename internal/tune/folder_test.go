package tune

import (
	"bytes"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func (l *lab) open(dir string, plan Plan) *Study {
	s := l.study(plan)
	l.check(s.Open(dir))
	return s
}

// finish holds a folder's study to the result of one without, and to the trials that it should run.
func (l *lab) finish(dir string, plan Plan, want Progress) {
	l.Helper()
	s := l.open(dir, plan)
	if diff := cmp.Diff(want, l.run(s, Shard{})) + cmp.Diff(l.ranking(l.study(plan)), l.ranking(s)); diff != "" {
		l.Error(diff)
	}
}

func TestShardsRunAtOnceAndTheRestIsFinished(t *testing.T) {
	l, dir := newLab(t), filepath.Join(t.TempDir(), "new", "study")
	plan := Plan{Axes: axes(t, "optimizer.learning_rate=0.01,0.1,1e30"), Repeats: 2, Folds: 2}
	var shards sync.WaitGroup
	for _, index := range []int{1, 2, 2, 4} { // one runs twice, as after a requeue, and one never
		s := l.study(plan)
		shards.Go(func() {
			err := s.Open(dir)
			if err == nil {
				_, err = s.Run(t.Context(), Shard{index, 4}, func(Progress) {})
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	shards.Wait()
	l.finish(dir, plan, Progress{Total: 12, Reused: 9, Run: 3})
	l.finish(dir, plan, Progress{Total: 12, Reused: 12})
}

func TestAWiderPlanReusesTrials(t *testing.T) {
	l, dir := newLab(t), t.TempDir()
	l.finish(dir, Plan{Axes: axes(t, "layers.0.units=2..3"), Repeats: 2}, Progress{Total: 4, Run: 4})
	l.finish(dir, Plan{Axes: axes(t, "layers.0.units=1..3"), Repeats: 3, Metric: "mae"}, Progress{Total: 9, Reused: 4, Run: 5})
	l.finish(dir, Plan{Axes: axes(t, "training.max_epochs=2..3"), Repeats: 2}, Progress{Total: 4, Run: 4})
}

func TestDamagedTrialsAreRunAgain(t *testing.T) {
	l, dir, plan := newLab(t), t.TempDir(), Plan{Repeats: 6}
	l.finish(dir, plan, Progress{Total: 6, Run: 6})
	files, err := filepath.Glob(filepath.Join(dir, "trials", "*.json"))
	l.check(err)
	text, err := os.ReadFile(files[0])
	l.check(err)
	for i, damaged := range [][]byte{bytes.Replace(text, []byte(`"rmse": `), []byte(`"rmse": -`), 1), text, text[:40], nil, []byte("null")} {
		l.check(os.WriteFile(files[i], damaged, 0o600))
	}
	l.finish(dir, plan, Progress{Total: 6, Reused: 1, Run: 5, Damaged: 5})
}

func TestAnotherStudysFolderIsRefused(t *testing.T) {
	l, dir, plan := newLab(t), t.TempDir(), Plan{Repeats: 2}
	l.open(dir, plan)
	wantError(t, l.study(plan, "seed=8").Open(dir), "another spec")
	wantError(t, l.study(plan, "layers.1=relu").Open(dir), "another spec")
	wantError(t, l.study(Plan{Repeats: 2, Folds: 2}).Open(dir), "another --folds")
	l.table.Columns[1].Numbers[77] += 1e-9
	wantError(t, l.study(plan).Open(dir), "other data")
	l.check(os.WriteFile(filepath.Join(dir, "study.json"), []byte("{}"), 0o600))
	wantError(t, l.study(plan).Open(dir), "damaged")
}
