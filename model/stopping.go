package model

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"example.com/nnctl/data"
)

// EarlyStopping lists reasons to stop before the last epoch. All are judged on the validation rows.
type EarlyStopping struct {
	Patience       int     `json:"patience" min:"1" doc:"stop after this many epochs without a gain"`
	MinDelta       float64 `json:"min_delta" min:"0" doc:"the least change that counts as a gain"`
	Tolerance      float64 `json:"tolerance" min:"0" max:"1" doc:"keeps a later epoch whose score is within this share of the best"`
	Metric         string  `json:"metric" enum:"loss,accuracy,balanced_accuracy,f1,auc,log_loss,rmse,mae,r2" doc:"what patience watches, and what picks the best epoch; if absent, loss, or accuracy with target_accuracy"`
	TargetLoss     float64 `json:"target_loss" min:"0" doc:"stop once the loss is this or less"`
	TargetAccuracy float64 `json:"target_accuracy" min:"0" max:"1" doc:"stop once the accuracy, from 0 to 1, is this or more"`
}

// A StopReason says why training ended.
type StopReason string

// The reasons to stop.
const (
	MaxEpochs      StopReason = "max_epochs"
	Patience       StopReason = "patience"
	TargetLoss     StopReason = "target_loss"
	TargetAccuracy StopReason = "target_accuracy"
	Interrupted    StopReason = "interrupted"
)

func (e *EarlyStopping) resolve(task data.Task) error {
	if e == nil {
		return nil
	}
	if e.TargetAccuracy > 0 {
		if task != data.Classification {
			return errors.New("training.early_stopping.target_accuracy: a regression has no accuracy; use target_loss")
		}
		e.Metric = cmp.Or(e.Metric, "accuracy") // so that the epoch that reached it is the one kept
	}
	e.Metric = cmp.Or(e.Metric, "loss")
	if m := metricNamed(e.Metric); m.Task != "" && m.Task != task {
		return fmt.Errorf("training.early_stopping.metric: %s is for %s, but the task is %s", m.Name, m.Task, task)
	}
	return nil
}

// A stopper follows the validation scores. Scores here are signed so that lower is better.
type stopper struct {
	Best, BestLoss float64
	Started        bool
	// Gain is the score at the last epoch that gained min_delta.
	Gain      float64
	GainEpoch int
}

// observe takes an epoch's scores, and says whether to keep it and why to stop, if at all.
func (s *stopper) observe(rule EarlyStopping, epoch int, scores Scores) (best bool, stop StopReason) {
	score, loss := metricNamed(rule.Metric).Cost(scores), scores["loss"]
	first := !s.Started
	if best = first || score < s.Best || score == s.Best && loss < s.BestLoss; best {
		s.Best, s.BestLoss, s.Started = score, loss, true
	}
	if first || score < s.Gain-rule.MinDelta {
		s.Gain, s.GainEpoch = score, epoch
	}
	if score < s.Best+rule.Tolerance*math.Abs(s.Best) {
		best, s.GainEpoch = true, epoch
	}
	switch {
	case rule.TargetLoss > 0 && loss <= rule.TargetLoss:
		return best, TargetLoss
	case rule.TargetAccuracy > 0 && scores["accuracy"] >= rule.TargetAccuracy:
		return best, TargetAccuracy
	case rule.Patience > 0 && epoch-s.GainEpoch >= rule.Patience:
		return best, Patience
	}
	return best, ""
}
