package team

import (
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

type jobFunc func(task, worker int)

func (f jobFunc) Do(task, worker int) { f(task, worker) }

// newTeam returns a team of the given size, however many cores there are.
func newTeam(t *testing.T, threads int) *Team {
	before := runtime.GOMAXPROCS(threads)
	team := New(0)
	t.Cleanup(func() {
		team.Close()
		runtime.GOMAXPROCS(before)
	})
	return team
}

func checkJob(t *testing.T, team *Team, tasks int) {
	runs, busy := make([]int, tasks), make([]atomic.Bool, team.Size())
	team.Run(tasks, jobFunc(func(task, worker int) {
		if busy[worker].Swap(true) {
			t.Errorf("worker %d has two tasks at once", worker)
		}
		runs[task]++
		busy[worker].Store(false)
	}))
	for task, n := range runs {
		if n != 1 {
			t.Errorf("task %d of %d ran %d times", task, tasks, n)
		}
	}
}

func eventually(t *testing.T, what string, holds func() bool) {
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("never happened: %s", what)
		}
	}
}

func TestEveryTaskRunsOnce(t *testing.T) {
	closed := New(0)
	closed.Close()
	for _, team := range []*Team{nil, closed, newTeam(t, 1), newTeam(t, 2), newTeam(t, 16)} {
		for i := range 2000 {
			checkJob(t, team, i%70)
		}
	}
}

func TestCallersMayShareATeam(t *testing.T) {
	team := newTeam(t, 3)
	var callers sync.WaitGroup
	for range 4 {
		callers.Go(func() {
			for range 200 {
				team.Run(3, jobFunc(func(_, _ int) { checkJob(t, team, 5) }))
			}
		})
	}
	callers.Wait()
}

func TestIdleWorkersSleepAndWake(t *testing.T) {
	team := newTeam(t, 3)
	for range 3 {
		// No task can end before all three have begun.
		var begun sync.WaitGroup
		begun.Add(3)
		team.rest = rest{}
		team.Run(3, jobFunc(func(_, _ int) {
			begun.Done()
			begun.Wait()
		}))
		eventually(t, "the workers sleep", func() bool { return team.members[1].asleep.Load() && team.members[2].asleep.Load() })
	}
}

func TestAnAbsentWorkerHoldsNothingUp(t *testing.T) {
	team := newTeam(t, 4)
	team.started = true
	checkJob(t, team, 10)
}

func TestCloseEndsTheWorkers(t *testing.T) {
	before := runtime.NumGoroutine()
	team := newTeam(t, 8)
	checkJob(t, team, 10)
	team.Close()
	eventually(t, "the workers end", func() bool { return runtime.NumGoroutine() <= before })
}

func TestSizeIsAtMostGOMAXPROCS(t *testing.T) {
	if got, want := New(1<<20).Size(), runtime.GOMAXPROCS(0); got != want {
		t.Errorf("size %d, want %d", got, want)
	}
}

func TestRunDoesNotAllocate(t *testing.T) {
	team, job := newTeam(t, 2), jobFunc(func(_, _ int) {})
	if n := testing.AllocsPerRun(100, func() { team.Run(8, job) }); n > 0 {
		t.Errorf("%v allocations", n)
	}
}

func BenchmarkRun(b *testing.B) {
	team, job := New(0), jobFunc(func(_, _ int) {})
	defer team.Close()
	for b.Loop() {
		team.Run(4*team.Size(), job)
	}
}
