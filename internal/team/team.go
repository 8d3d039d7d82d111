// Package team spreads short jobs over a few threads, at a cost of well under
// a microsecond a job and without allocating.
package team

import (
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

// spinTime is how long a thread waits awake before it sleeps. It spans the gaps
// between the jobs of one training step.
const spinTime = 200 * time.Microsecond

// Job is work in numbered tasks that may run in any order and at once.
type Job = interface {
	// Do performs one task. No two tasks of a Run are under way with the same
	// worker, a number below the team's Size, so it can index scratch memory.
	Do(task, worker int)
}

// Team is the goroutine that calls Run and the workers that help it.
// A nil *Team runs every job on the caller.
type Team struct {
	members []member // members[0] is the caller

	mu      sync.Mutex // held for the length of a job
	job     Job
	started bool
	rest    rest

	pace       pace
	alone      bool // in this round
	roundStart time.Time

	unfinished atomic.Int64
	closed     atomic.Bool
}

// New returns a team of at most GOMAXPROCS threads, which is also what
// threads <= 0 asks for. Its workers start with the first job that needs them.
func New(threads int) *Team {
	if limit := runtime.GOMAXPROCS(0); threads <= 0 || threads > limit {
		threads = limit
	}
	t := &Team{members: make([]member, threads)}
	for i := range t.members {
		t.members[i].bell = make(chan struct{}, 1)
	}
	return t
}

// Size returns the number of threads, counting the caller's.
func (t *Team) Size() int {
	if t == nil {
		return 1
	}
	return len(t.members)
}

// Close ends the workers. Later jobs run on the caller.
func (t *Team) Close() {
	if t == nil {
		return
	}
	t.closed.Store(true)
	for i := range t.members {
		t.members[i].wake()
	}
}

// Run performs tasks 0 to tasks-1 of job and returns when all are done. If the
// team is at work on another job, the caller does them all.
func (t *Team) Run(tasks int, job Job) {
	if tasks > 1 && t.Threads() > 1 && t.share(tasks, job) {
		return
	}
	for task := range tasks {
		job.Do(task, 0)
	}
}

// share runs job with the workers' help, or reports that they are not to be had.
func (t *Team) share(tasks int, job Job) bool {
	if t.closed.Load() || !t.mu.TryLock() {
		return false
	}
	defer t.mu.Unlock()
	start := time.Now()
	if start.Before(t.rest.until) {
		return false
	}
	t.deal(tasks, job)
	own := t.work(0)
	idle := time.Now()
	t.members[0].await(func() bool { return t.unfinished.Load() == 0 })
	t.rest.observe(start, idle, time.Now(), own, tasks)
	t.job = nil
	return true
}

// deal gives each member a run of neighbouring tasks. A repeated job thus
// finds its data in the cache of the core that had it last time.
func (t *Team) deal(tasks int, job Job) {
	if !t.started {
		t.started = true
		for worker := 1; worker < len(t.members); worker++ {
			go t.serve(worker)
		}
	}
	t.job = job
	t.unfinished.Store(int64(tasks))
	n := min(tasks, len(t.members))
	for i := range n {
		t.members[i].give(i*tasks/n, (i+1)*tasks/n)
		t.members[i].wake()
	}
}

// serve is the life of a worker.
func (t *Team) serve(worker int) {
	m := &t.members[worker]
	for !t.closed.Load() {
		t.work(worker)
		m.await(func() bool { return m.hasTasks() || t.closed.Load() })
	}
}

// work does the worker's own tasks, then those that others have not begun.
func (t *Team) work(worker int) (done int) {
	for i := range t.members {
		owner := &t.members[(worker+i)%len(t.members)]
		for task, ok := owner.take(i == 0); ok; task, ok = owner.take(i == 0) {
			t.job.Do(task, worker)
			done++
		}
	}
	if done > 0 && t.unfinished.Add(int64(-done)) == 0 {
		t.members[0].wake()
	}
	return done
}
