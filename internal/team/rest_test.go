package team

import (
	"testing"
	"time"
)

// sharedTime runs jobs of two tasks for a minute of made-up time, and returns the share of it in which workers were asked.
func sharedTime(r *rest, now *time.Time, work, wait time.Duration, ownTasks int) float64 {
	var shared time.Duration
	for end := now.Add(time.Minute); now.Before(end); *now = now.Add(work + wait) {
		if !now.Before(r.until) {
			r.observe(*now, now.Add(work), now.Add(work+wait), ownTasks, 2)
			shared += work + wait
		}
	}
	return float64(shared) / float64(time.Minute)
}

func TestWorkersRestWhileTheMachineIsBusy(t *testing.T) {
	const short, long = 100 * time.Microsecond, 3 * time.Millisecond
	for name, busy := range map[string]struct {
		work, wait time.Duration
		ownTasks   int
	}{
		"workers never come":          {short, 0, 2},
		"a worker stops halfway":      {short, long, 1},
		"a worker displaces a caller": {long, 0, 0},
	} {
		var r rest
		now := time.Unix(0, 0)
		if got := sharedTime(&r, &now, busy.work, busy.wait, busy.ownTasks); got > 0.01 {
			t.Errorf("%s: asked for %.1f%% of the time", name, 100*got)
		}
		if got := sharedTime(&r, &now, long, short, 1); got < 0.98 {
			t.Errorf("%s, and then all is well: asked for %.1f%% of the time", name, 100*got)
		}
	}
}
