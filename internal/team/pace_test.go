package team

import (
	"testing"
	"time"
)

// excess runs a pace over rounds of the given times, and returns what it spent beyond the better way, as a share of that.
func excess(p *pace, shared, alone time.Duration) float64 {
	best := min(shared, alone)
	rounds := 20 * time.Second / best
	var spent time.Duration
	for range rounds {
		round := shared
		if p.alone {
			round = alone
		}
		p.record(round)
		spent += round
	}
	return float64(spent)/float64(rounds*best) - 1
}

func TestPaceFollowsTheFasterWay(t *testing.T) {
	for _, alone := range []time.Duration{20 * time.Microsecond, time.Millisecond} {
		var p pace
		for i, shared := range []time.Duration{alone / 2, alone * 2, alone / 2, alone * 11 / 10} {
			if got := excess(&p, shared, alone); got > 0.06 {
				t.Errorf("phase %d, %v shared and %v alone: %.0f%% lost", i, shared, alone, 100*got)
			}
		}
	}
}
