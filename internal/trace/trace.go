// Package trace shows every number of a training step on one row, so that it can be checked by hand.
//
// It computes none of them. It runs a [model.Sequential], reads the values and gradients that its
// layers leave behind, and writes them beside the formulas that the layers give for themselves.
package trace

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/nnctl/data"
	"example.com/nnctl/internal/numeric"
	"example.com/nnctl/internal/part"
	"example.com/nnctl/layer"
	"example.com/nnctl/model"
)

const (
	// MaxSteps is the most steps of a trace.
	MaxSteps = 1_000_000
	// mostSteps are all shown. Of more, the first and the last are.
	mostSteps = 10
	// readable is the most parameters that are shown one by one, and maxFull the most that can be.
	readable, maxFull = 150, 2000
)

// Options say what to trace.
type Options struct {
	// Rows count from 1, and are taken in turn. With none, the rows that have a target are.
	Rows []int
	// Steps is the number of updates; 0 is one for each of Rows.
	Steps int
	// Member counts from 1, and chooses a network of an ensemble; 0 is the first.
	Member int
	// Full shows every weight of a network that would get a summary.
	Full bool
}

// A Trace is some steps of training.
type Trace struct {
	Network    string `json:"network"`
	Parameters int    `json:"parameters"`
	Loss       string `json:"loss"`
	Optimizer  string `json:"optimizer"`
	// Rule is the optimizer's step in formulas, if it has any.
	Rule []string `json:"rule,omitempty"`
	// Notes say where a step differs from one of training, or from its formulas.
	Notes []string `json:"notes,omitempty"`
	Steps []Step   `json:"steps"`
	// Progress follows the error through steps 1 to 10, 20 to 100 in tens, and so on to the last.
	Progress []Outcome `json:"progress"`
}

// An Outcome is the error on a step's row, before and after the step.
type Outcome struct {
	Step       int     `json:"step"`
	Row        int     `json:"row"`
	Error      float32 `json:"error"`
	ErrorAfter float32 `json:"error_after"`
}

// A Step is one update of the weights. That of a large network has a Summary, and no Detail.
type Step struct {
	Outcome
	*Detail
	Summary *Summary `json:"summary,omitempty"`
}

// Run traces steps of a model on rows of a table. The model stays as it is.
func Run(ctx context.Context, m *model.Model, table *data.Table, o Options) (*Trace, error) {
	member, steps := max(o.Member, 1), o.Steps
	if steps == 0 {
		steps = max(len(o.Rows), 1)
	}
	if member > len(m.Members) {
		return nil, fmt.Errorf("there is no member %d: the model has %d", member, len(m.Members))
	}
	source, err := newSource(m.Encoding, table, o.Rows)
	if err != nil {
		return nil, err
	}
	n, err := newNetwork(m, m.Members[member-1])
	if err != nil {
		return nil, err
	}
	t := describe(m, member)
	if o.Full && t.Parameters > maxFull {
		return nil, fmt.Errorf("the network has %d parameters, and a full trace shows at most %d; leave out --full", t.Parameters, maxFull)
	}
	var names *notation
	if o.Full || t.Parameters <= readable {
		names = newNotation(n)
	}
	for number := 1; number <= steps; number++ {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		shown := steps <= mostSteps || number == 1 || number == steps
		step, err := n.step(number, source, names, shown)
		if err != nil {
			return nil, err
		}
		if shown {
			t.Steps = append(t.Steps, step)
		}
		if shown || len(strings.TrimRight(strconv.Itoa(number), "0")) == 1 {
			t.Progress = append(t.Progress, step.Outcome)
		}
	}
	return t, nil
}

// step is forward, backward and update. If it is shown, it is looked at between them.
func (n *network) step(number int, source *source, names *notation, shown bool) (Step, error) {
	row := source.load(n.batch, number)
	n.begin(number)
	step := Step{Outcome: Outcome{Step: number, Row: row + 1}}
	before := n.backpropagate()
	step.Error = before.loss
	if !before.finite() {
		return step, diverged(number)
	}
	var changes func()
	switch {
	case !shown:
	case names != nil:
		step.Detail, changes = explain(n, names, before)
		source.describe(step.Detail, row)
	default:
		step.Summary, changes = summarise(n, before)
	}
	n.Update(1)
	step.ErrorAfter = float32(n.forward())
	if !numeric.Finite(step.ErrorAfter) || !numeric.Finite(n.Values...) {
		return step, diverged(number)
	}
	if shown {
		changes()
	}
	return step, nil
}

func diverged(step int) error {
	return fmt.Errorf("a number is no longer finite in step %d: %w", step, model.ErrDiverged)
}

func describe(m *model.Model, member int) *Trace {
	s := m.Spec
	t := &Trace{Network: m.Shape(), Parameters: m.Parameters() / len(m.Members), Loss: part.Name(s.Loss), Optimizer: part.Name(s.Optimizer)}
	t.Rule = rule(s.Optimizer)
	note := func(applies bool, format string, args ...any) {
		if applies {
			t.Notes = append(t.Notes, fmt.Sprintf(format, args...))
		}
	}
	trained := m.Members[0].History.Epochs > 0
	note(len(m.Members) > 1, "This is member %d of an ensemble of %d, whose predictions are averaged.", member, len(m.Members))
	note(s.Training.BatchSize > 1, "Training averages the gradients of up to %d rows in a step; a trace takes one row.", s.Training.BatchSize)
	note(s.Training.Schedule != nil, "The learning rate is at its full value, without the schedule.")
	note(trained && s.Optimizer.Memory() > 0, "The optimizer starts with no memory of earlier steps.")
	note(m.Temperature != 1, "Predictions divide the last layer's input by the temperature %.4g; training does not.", m.Temperature)
	note(m.ClassWeights != nil || s.Data.Weight != "", "The row counts once, whatever its weight in training.")
	note(s.Training.ClipNorm > 0, "A gradient longer than %v is scaled down to that before the update.", s.Training.ClipNorm)
	var frozen, changed []string
	for _, g := range s.Training.Groups {
		if g.Rate != nil && *g.Rate == 0 {
			frozen = append(frozen, strconv.Quote(g.Match))
		} else {
			changed = append(changed, strconv.Quote(g.Match))
		}
	}
	note(frozen != nil, "training.groups freezes %s.", strings.Join(frozen, ", "))
	note(changed != nil, "training.groups changes the learning rate or the penalties of %s.", strings.Join(changed, ", "))
	note(slices.ContainsFunc(m.Members[0].Params, func(p *layer.Param) bool { return !p.Learnt }),
		"One row has no statistics of its own, so a layer such as batch_norm uses those that it has kept.")
	return t
}
