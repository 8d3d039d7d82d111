package team

import (
	"sync/atomic"
	"time"

	"golang.org/x/sys/cpu"
)

// member is one thread's queue of tasks and its means to sleep.
type member struct {
	tasks  atomic.Uint64 // the first task in the high half, the end in the low
	asleep atomic.Bool
	bell   chan struct{}
	_      cpu.CacheLinePad
}

func span(first, end int) uint64 { return uint64(first)<<32 | uint64(end) }

func bounds(span uint64) (first, end int) { return int(span >> 32), int(uint32(span)) }

func (m *member) give(first, end int) { m.tasks.Store(span(first, end)) }

func (m *member) hasTasks() bool {
	first, end := bounds(m.tasks.Load())
	return first < end
}

// take claims a task: the first for the queue's owner, the last for another.
func (m *member) take(own bool) (task int, ok bool) {
	for {
		old := m.tasks.Load()
		first, end := bounds(old)
		if first == end {
			return 0, false
		}
		task, rest := end-1, span(first, end-1)
		if own {
			task, rest = first, span(first+1, end)
		}
		if m.tasks.CompareAndSwap(old, rest) {
			return task, true
		}
	}
}

// await returns once ready holds. Whoever makes it hold must then call wake.
func (m *member) await(ready func() bool) {
	for !spin(ready) {
		m.asleep.Store(true)
		if !ready() {
			<-m.bell
		}
		m.asleep.Store(false)
	}
}

func (m *member) wake() {
	if m.asleep.Load() {
		select {
		case m.bell <- struct{}{}:
		default:
		}
	}
}

// spin polls ready for up to spinTime.
func spin(ready func() bool) bool {
	if ready() {
		return true
	}
	for start := time.Now(); time.Since(start) < spinTime; {
		if ready() {
			return true
		}
	}
	return false
}
