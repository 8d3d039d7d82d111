package model

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"example.com/nnctl/data"
	"example.com/nnctl/internal/part"
	"example.com/nnctl/layer"
	"example.com/nnctl/loss"
	"example.com/nnctl/optim"
)

const (
	defaultBatchSize = 32
	defaultEpochs    = 200
)

// resolved returns the spec with every choice that it left open made, for a task and a number of training rows.
func (s Spec) resolved(task data.Task, rows int) (Spec, error) {
	s, err := part.Clone("", s)
	if err != nil {
		return s, err
	}
	if len(s.Layers) == 0 {
		return s, errors.New("layers: list at least one layer, or remove the key for the default recipe")
	}
	if s.Effort != "" {
		return s, errors.New("effort sizes the default recipe, but this spec has layers of its own; remove one or the other")
	}
	if s.Loss == nil {
		s.Loss = loss.HalfSquaredError{}
		if _, ok := s.lastLayer().(layer.Probabilistic); ok && task == data.Classification {
			s.Loss = loss.CrossEntropy{}
		}
	}
	s.Optimizer = cmp.Or[optim.Optimizer](s.Optimizer, &optim.Adam{})
	t := &s.Training
	if _, ok := s.Optimizer.(optim.FullBatch); ok {
		if t.BatchSize = cmp.Or(t.BatchSize, rows); t.BatchSize < rows {
			return s, fmt.Errorf("training.batch_size: %s needs all %d training rows in each batch; remove the key", part.Name(s.Optimizer), rows)
		}
	}
	t.BatchSize, t.MaxEpochs = cmp.Or(t.BatchSize, defaultBatchSize), cmp.Or(t.MaxEpochs, defaultEpochs)
	if err := t.EarlyStopping.resolve(task); err != nil {
		return s, err
	}
	if err := s.checkTask(task); err != nil {
		return s, err
	}
	return part.Clone("", s)
}

func (s *Spec) checkTask(task data.Task) error {
	last, probabilistic := s.lastLayer().(layer.Probabilistic)
	switch regression := task == data.Regression; {
	case regression && s.Training.ClassWeights != nil:
		return errors.New("training.class_weights: a regression has no classes; remove the key, or weight rows with data.weight")
	case s.Training.Calibrate && (regression || !probabilistic):
		return errors.New("training.calibrate needs classes, and a last layer that is a softmax or a sigmoid")
	case regression && onLogits(s.Loss):
		return fmt.Errorf("loss: %s is for classes, but the task is regression; use mean_squared_error, or --task classification", part.Name(s.Loss))
	case regression && probabilistic && last.SumsToOne():
		return fmt.Errorf("layers.%d: a %s gives probabilities of classes, but the task is regression; remove it, or use --task classification",
			len(s.Layers)-1, part.Name(last))
	}
	return nil
}

// checkLoss holds the loss against a last layer of the given width.
func (s *Spec) checkLoss(width int) error {
	last, ok := s.lastLayer().(layer.Probabilistic)
	switch {
	case !onLogits(s.Loss):
		return nil
	case !ok:
		return fmt.Errorf("loss: %s needs a last layer that is a softmax (a unit for each class) or a sigmoid (one unit), not %s",
			part.Name(s.Loss), part.Name(s.lastLayer()))
	case !last.SumsToOne() && width > 1:
		return fmt.Errorf("loss: %s after a %s needs one unit, not %d; end with a softmax for a unit for each class",
			part.Name(s.Loss), part.Name(last), width)
	}
	return nil
}

func onLogits(l loss.Loss) bool {
	_, ok := l.(loss.OnLogits)
	return ok
}

// output describes the last layer to the encoding of the targets.
func (s *Spec) output(width int) data.Output {
	out := data.Output{Width: width, Low: math.Inf(-1), High: math.Inf(1)}
	if last, ok := s.lastLayer().(layer.Bounded); ok {
		out.Low, out.High = last.Range()
	}
	return out
}

func (s *Spec) hasStartValues() bool {
	return slices.ContainsFunc(s.Layers, func(l layer.Layer) bool {
		preset, ok := l.(layer.Preset)
		return ok && preset.HasStartValues()
	})
}

// split returns the shares of the rows. A part that comes from a table of its own leaves its share to training.
func (s *Spec) split(ownValidation, ownTest bool) data.Split {
	var split data.Split
	if s.Data.Split != nil {
		split = *s.Data.Split
	}
	switch {
	case split.Train+split.Validation+split.Test > 0:
	case s.Ensemble != nil:
		split.Train = 1
	default:
		split.Train, split.Validation, split.Test = 0.7, 0.15, 0.15
	}
	if ownValidation {
		split.Train, split.Validation = min(split.Train+split.Validation, 1), 0
	}
	if ownTest {
		split.Train, split.Test = min(split.Train+split.Test, 1), 0
	}
	return split
}
