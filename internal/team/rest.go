package team

import "time"

// When there are more threads than cores, workers come late or stop halfway, and
// what they gain for this process they take from others. The caller then works
// alone for a while, and for longer each time that it finds no change.
const (
	stallTime              = time.Millisecond // a wait that only a busy machine explains
	shortestRest, longRest = 8 * time.Millisecond, time.Second
	// Sharing that goes well for this long shows that the machine is free.
	freeTime = 30 * time.Millisecond
)

// rest decides when the workers are left asleep.
type rest struct {
	until       time.Time
	length      time.Duration
	unaidedFrom time.Time // the start of a run of jobs in which no worker took part, or zero
}

// observe takes the times at which a job started, the caller ran out of tasks and the job ended.
func (r *rest) observe(start, idle, end time.Time, ownTasks, tasks int) {
	var stalled bool
	switch ownTasks {
	case tasks: // the workers never came
		if r.unaidedFrom.IsZero() {
			r.unaidedFrom = start
		}
		stalled = end.Sub(r.unaidedFrom) > stallTime
	case 0: // a worker took the caller's core
		stalled = end.Sub(start) >= spinTime
	default:
		r.unaidedFrom = time.Time{}
		stalled = end.Sub(idle) > max(stallTime, idle.Sub(start))
	}
	if !stalled {
		return
	}
	if r.length = min(2*r.length, longRest); start.Sub(r.until) > freeTime {
		r.length = shortestRest
	}
	r.until, r.unaidedFrom = end.Add(r.length), time.Time{}
}
