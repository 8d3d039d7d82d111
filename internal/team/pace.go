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
	// Where working alone loses by much, it is tried at most once in this many times its loss.
	thrift = 100
)

// pace chooses between sharing and working alone from the times of rounds.
type pace struct {
	alone  bool
	trying bool // whether the present way is the one that lost last time

	rounds   int // in this trial
	spent    time.Duration
	rival    time.Duration // the mean round of the other way's last trial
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
	p.rounds, p.spent = 0, 0
	p.trials++
	switch {
	case p.trying && mean < p.rival:
		p.trying, p.trials, p.patience = false, 0, leastPatience
	case p.trying:
		if p.patience = 2 * max(p.patience, leastPatience); p.alone {
			p.patience = max(p.patience, int(thrift*(mean-p.rival)/p.rival))
		}
		p.turn(mean, false)
	case p.trials >= leastPatience && (p.trials >= p.patience || mean > p.rival*5/4):
		p.turn(mean, true)
	}
}

// turn changes to the other way.
func (p *pace) turn(mean time.Duration, trying bool) {
	p.alone, p.trying, p.trials, p.rival = !p.alone, trying, 0, mean
	p.patience = min(p.patience, mostPatience)
}

// BeginRound starts one of many like rounds of jobs. Until EndRound, only the
// calling goroutine may use the team.
func (t *Team) BeginRound() {
	t.roundStart = time.Now()
	t.alone = t.pace.alone || t.roundStart.Before(t.rest.until)
}

// EndRound ends what BeginRound began.
func (t *Team) EndRound() {
	t.alone = false
	if !t.roundStart.Before(t.rest.until) { // a rest says nothing of either way
		t.pace.record(time.Since(t.roundStart))
	}
}

// Threads returns the number of threads that the next job can hope for.
func (t *Team) Threads() int {
	if t == nil || t.alone {
		return 1
	}
	return t.Size()
}
