// Package layertest tests a layer in one call:
//
//	func TestGate(t *testing.T) { layertest.Check(t, &Gate{Units: 4}) }
package layertest

import (
	"fmt"
	"runtime/debug"
	"testing"

	"example.com/nnctl/layer"
)

// An Option changes what [Check] feeds a layer, or expects of it.
type Option func(*subject)

// Inputs sets the width of the layer's input, which is otherwise 10.
func Inputs(width int) Option { return func(s *subject) { s.inputs = width } }

// InputRange keeps inputs between low and high, for a layer that is not defined everywhere.
// Otherwise they lie within ±2, and one check tries ±10,000.
func InputRange(low, high float64) Option {
	return func(s *subject) { s.low, s.high, s.limited = low, high, true }
}

// BiasedInTraining is for a random or stateful layer whose training output is not, on average,
// meant to be its output in inference.
func BiasedInTraining() Option { return func(s *subject) { s.biased = true } }

var checks = []struct {
	name string
	run  func(*subject) error
}{
	{"options", optionsAreKept},
	{"buffers", buffersAreOverwritten},
	{"read-only arguments", argumentsAreLeftAlone},
	{"seed", seedDecides},
	{"gradients", gradientsMatchDifferences},
	{"single rows", rowsStandAlone},
	{"shared values", inferenceLeavesValuesAlone},
	{"training against inference", trainingMatchesInference},
	{"save and load", survivesSaving},
	{"formula", formulaMatchesForward},
	{"extreme inputs", copesWithExtremes},
	{"NaN", passesNaNOn},
	{"allocation", allocatesNothing},
}

// Check fails the test unless the layer, whose type must be registered, keeps these rules:
//
//   - Its options are exported fields, so that they are saved.
//   - Forward and Backward overwrite their results, and change none of their other arguments.
//   - The network's seed decides all that is random.
//   - Backward gives the gradients that finite differences give, with and without dx, for a batch
//     and for one row. At a kink, any slope between those of its two sides will do.
//   - In inference a row gives the same alone as in a batch, and parameters and state stay as they are.
//   - Training gives the output of inference. If the layer draws random numbers or changes its
//     state, as dropout and batch_norm do, this need hold only on average, once the state has settled.
//   - Options and parameters, put into a new network, give the same output.
//   - The formula of a [layer.Exportable] layer gives what Forward gives in inference.
//   - Inputs of ±10,000 give no NaN, a NaN comes out as NaN, and a [layer.Bounded] layer keeps its range.
//   - A step allocates nothing. As this counts the whole program's allocations, do not call Check
//     from a parallel test.
//
// Learnt parameters are first moved off their start values, since a factor of 1 or a bias of 0 hides mistakes.
func Check(t testing.TB, l layer.Layer, options ...Option) {
	t.Helper()
	s := &subject{layer: l, inputs: 10, low: -2, high: 2}
	for _, apply := range options {
		apply(s)
	}
	if err := guarded(s, (*subject).prepare); err != nil {
		t.Errorf("%T: setup: %v", l, err)
		return
	}
	for _, c := range checks {
		if err := guarded(s, c.run); err != nil {
			t.Errorf("%s: %s: %v", layer.Name(l), c.name, err)
		}
	}
}

// guarded keeps one check's panic from hiding what the others find.
func guarded(s *subject, run func(*subject) error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	return run(s)
}
