package team

import "time"

// Whether threads help depends on things that no formula sees: how far apart the
// cores' caches are, and who else wants the cores. So a loop can mark its rounds,
// and the team then keeps to whichever is faster, sharing or working alone, and
// tries the other way now and then.
const (
	// A trial lasts at least this long and this many rounds. A first round more is
	// not counted, since it finds its data in the wrong caches.
	trialTime   = time.Millisecond
	trialRounds = 3
	// The trials between two tries of the other way double while that keeps losing.
	leastPatience, mostPatience = 4, 256
)

// pace chooses between sharing and working alone from the times of rounds.
type pace struct {
	alone  bool
	trying bool // whether the present way is the one that lost last time

	rounds   int // in this trial
	spent    time.Duration
	rival    time.Duration // the mean round of the trial before
	patience int
	trials   int // since the last try
}

func (p *pace) record(round time.Duration) {
	if p.rounds++; p.rounds == 1 {
		return
	}
	if p.spent += round; p.rounds <= trialRounds || p.spent < trialTime {
		return
	}
	mean := p.spent / time.Duration(p.rounds-1)
	p.trials++
	switch {
	case p.trying && mean < p.rival:
		p.trying, p.trials, p.patience = false, 0, leastPatience
	case p.trying:
		p.alone, p.trying, p.trials, p.patience = !p.alone, false, 0, min(2*max(p.patience, leastPatience), mostPatience)
	case p.trials >= max(p.patience, leastPatience):
		p.alone, p.trying = !p.alone, true
	}
	p.rounds, p.spent, p.rival = 0, 0, mean
}

// BeginRound starts one of many like rounds of jobs. Until EndRound, only the
// calling goroutine may use the team.
func (t *Team) BeginRound() {
	t.alone, t.roundStart = t.pace.alone, time.Now()
}

// EndRound ends what BeginRound began.
func (t *Team) EndRound() {
	t.alone = false
	t.pace.record(time.Since(t.roundStart))
}

// Threads returns the number of threads that the next job can hope for.
func (t *Team) Threads() int {
	if t == nil || t.alone {
		return 1
	}
	return t.Size()
}
