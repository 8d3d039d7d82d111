package model

// judge has each learner keep its weights if this epoch is its best. They stop together, once each has a reason.
func (r *run) judge() {
	stop := true
	for i, l := range r.learners {
		l.history.StopReason = l.observe(r.verdict(i))
		stop = stop && l.history.StopReason != ""
	}
	if !stop {
		for _, l := range r.learners {
			l.history.StopReason = ""
		}
	}
}

// verdict returns the scores that choose a learner's epoch. For a member of an ensemble they are those
// of the other members on their folds. That is more rows than its own fold, which thus has no say in
// the weights and gives an honest score.
func (r *run) verdict(member int) Scores {
	e, own := r.model.Spec.Ensemble, r.learners[member].scores
	if e == nil || len(r.job.Parts.Validation) > 0 {
		return own
	}
	pooled, rows, first := Scores{}, 0.0, member-member%e.Folds
	for i, other := range r.learners[first : first+e.Folds] {
		if first+i == member {
			continue
		}
		rows += other.scores["rows"]
		for name, score := range other.scores {
			pooled[name] += score * other.scores["rows"]
		}
	}
	if rows == 0 {
		return own
	}
	for name := range pooled {
		pooled[name] /= rows
	}
	return pooled
}
