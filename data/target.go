package data

import (
	"fmt"
	"math"
	"slices"

	"example.com/nnctl/internal/numeric"
	"example.com/nnctl/internal/plain"
)

// Output describes a network's last layer: its width, and the range of its values, which may be infinite.
type Output struct {
	Width     int
	Low, High float64
}

// margin keeps scaled targets this share away from the ends of a range, which a sigmoid never quite reaches.
const margin = 0.1

// FitTargets completes the encoding for a network, on the given rows alone.
func (e *Encoding) FitTargets(p *Problem, train []int, out Output) error {
	e.Outputs, e.TargetScales = out.Width, nil
	if e.Task == Classification {
		return out.checkClasses(e.Targets[0], len(e.Classes))
	}
	if out.Width != len(e.Targets) {
		return fmt.Errorf("the last layer has %s for %s (%s): give it one for each",
			plain.Count(out.Width, "unit"), plain.Count(len(e.Targets), "numeric target"), quoted(e.Targets))
	}
	f := newFitter(p, train)
	for _, c := range p.targets {
		scale, err := f.fitTarget(c, out)
		if err != nil {
			return err
		}
		e.TargetScales = append(e.TargetScales, scale)
	}
	return nil
}

func (o Output) checkClasses(target string, classes int) error {
	if o.Width != classes && (o.Width != 1 || classes != 2) {
		choice := ""
		if classes == 2 {
			choice = "1 or "
		}
		return fmt.Errorf("the last layer has %s, and the target %q has %d classes: give it %s%d units, or check --target and --task",
			plain.Count(o.Width, "unit"), target, classes, choice, classes)
	}
	if o.Low > 0 || o.High < 1 {
		return fmt.Errorf("the last layer gives values from %g to %g, and classes need 0 and 1", o.Low, o.High)
	}
	return nil
}

func (f *fitter) fitTarget(c *Column, out Output) (Scale, error) {
	s := f.gather(c)
	scale := spanning(s.Mean, s.Deviation)
	switch floor, ceiling := numeric.Finite(out.Low), numeric.Finite(out.High); {
	case f.Spec.Scale == Unscaled:
		scale = spanning(0, 1)
		unreachable := func(row int) bool { return c.Numbers[row] < out.Low || c.Numbers[row] > out.High }
		if i := slices.IndexFunc(f.train, unreachable); i >= 0 {
			return scale, f.Table.cellError(c, f.train[i], fmt.Errorf("the last layer gives values from %g to %g and cannot "+
				"reach %s: set data.scale to standard, or end with a dense layer", out.Low, out.High, c.Text(f.train[i])))
		}
	case floor && ceiling:
		room := out.High - out.Low
		scale = spanning(0, (s.Max-s.Min)/(room*(1-2*margin))).taking(s.Min, out.Low+room*margin)
	case floor:
		scale = scale.taking(s.Min, out.Low+margin)
	case ceiling:
		scale = scale.taking(s.Max, out.High-margin)
	case f.Spec.Scale == MinMax:
		scale = spanning(s.Min, s.Max-s.Min)
	}
	if !scale.valid() || max(scale.apply(s.Max), -scale.apply(s.Min)) > math.MaxFloat32 {
		return scale, f.tooLarge(c)
	}
	return scale, nil
}

// taking returns s shifted so that it takes x to z.
func (s Scale) taking(x, z float64) Scale { return Scale{Center: x - z/s.Factor, Factor: s.Factor} }

// Truth finds the targets in a table, and the weights if it has them.
func (e *Encoding) Truth(t *Table) (*Truth, error) {
	return readTruth(t, e.Schema, e.Targets, e.Classes)
}

// EncodeTargets writes the outputs wanted for some of truth's Rows, one row after another.
// A class that the model does not know is all zeros.
func (e *Encoding) EncodeTargets(dst []float32, truth *Truth, rows []int) {
	clear(dst[:len(rows)*e.Outputs])
	for i, row := range rows {
		outputs := dst[i*e.Outputs:][:e.Outputs]
		if e.Task == Regression {
			for j, scale := range e.TargetScales {
				outputs[j] = float32(min(max(scale.apply(truth.Number(row, j)), -math.MaxFloat32), math.MaxFloat32))
			}
		} else if unit := truth.Class(row) - (len(e.Classes) - e.Outputs); unit >= 0 { // a lone unit is the second class's
			outputs[unit] = 1
		}
	}
}

// Decode returns an output of a regression in its target's units.
func (e *Encoding) Decode(target int, output float32) float64 {
	scale := e.TargetScales[target]
	return float64(output)/scale.Factor + scale.Center
}
