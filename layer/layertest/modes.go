package layertest

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"

	"example.com/nnctl/internal/part"
	"example.com/nnctl/layer"
	"example.com/nnctl/layer/formula"
)

// optionsAreKept catches a setting in a private field, which no network's copy of the layer would get.
func optionsAreKept(s *subject) error {
	for field, value := range reflect.Indirect(reflect.ValueOf(s.layer)).Fields() {
		hidden := !field.IsExported() && !field.Anonymous || field.Tag.Get("json") == "-"
		if hidden && !value.IsZero() {
			return fmt.Errorf("field %s is set, but only exported fields with a JSON key reach a network", field.Name)
		}
	}
	return nil
}

func rowsStandAlone(s *subject) error {
	batch, single := s.rig(inference, fewRows).forward(), s.rig(inference, 1)
	for r := range fewRows {
		copy(single.x, s.x[r*s.inputs:])
		if err := compare("y", single.forward(), batch[r*single.Outputs():]); err != nil {
			return explain(err, fmt.Sprintf("when row %d of a batch comes alone", r))
		}
	}
	return nil
}

func inferenceLeavesValuesAlone(s *subject) error {
	r := s.rig(inference, fewRows)
	if r.forward(); !slices.Equal(r.Values, s.values) {
		return errors.New("outside training, Forward changed a parameter or state, which other goroutines share")
	}
	return nil
}

func trainingMatchesInference(s *subject) error {
	r := s.rig(training, maxRows)
	unused := r.Reseed(1).Uint64()
	random := r.Reseed(1)
	r.forward()
	if random.Uint64() == unused && slices.Equal(r.Values, s.values) {
		return explain(compare("y", r.y, s.rig(inference, maxRows).forward()),
			"in training, though the layer drew nothing from Setup.Rand and changed no State")
	}
	if s.biased {
		return nil
	}
	const passes = 1000
	for range passes { // for running statistics to settle
		r.forward()
	}
	mean, standardError := r.meanOutput(passes)
	inferring := s.rig(inference, maxRows)
	copy(inferring.Values, r.Values)
	var gap, size float64
	for i, y := range inferring.forward() {
		gap, size = math.Hypot(gap, mean[i]-float64(y)), math.Hypot(size, float64(y))
	}
	if !(gap <= 0.02*size+2*standardError) {
		return fmt.Errorf("the mean output in training is %.0f%% off that in inference; if that is meant, pass layertest.BiasedInTraining()", 100*gap/size)
	}
	return nil
}

// meanOutput averages y over many passes. The standard error is that of the mean as one vector.
func (r *rig) meanOutput(passes int) (mean []float64, standardError float64) {
	mean, n, variance := make([]float64, len(r.y)), float64(passes), 0.0
	for range passes {
		for i, y := range r.forward() {
			mean[i] += float64(y) / n
			variance += float64(y) * float64(y) / n
		}
	}
	for _, m := range mean {
		variance -= m * m
	}
	return mean, math.Sqrt(max(variance, 0) / n)
}

// survivesSaving does what a model file does: it keeps the options as JSON, and each parameter's numbers.
func survivesSaving(s *subject) error {
	trained, saved := s.rig(training, fewRows).step(), s.rig(inference, fewRows)
	copy(saved.Values, trained.Values)
	text, err := part.Encode(trained.Layers)
	if err != nil {
		return err
	}
	var layers []layer.Layer
	if err := part.Decode(text, &layers); err != nil {
		return err
	}
	loaded := s.rigOf(layers[0], layer.Config{Seed: 99}, fewRows)
	for i, p := range loaded.Params {
		for j, number := range saved.Params[i].Numbers() {
			p.Value[p.Index(j)] = number
		}
	}
	return explain(compare("y", loaded.forward(), saved.forward()),
		"after loading; keep what Setup draws in a Param or State, and change no option")
}

// formulaMatchesForward trains a step first, which moves any state off its start values.
func formulaMatchesForward(s *subject) error {
	r, x := s.rig(inference, fewRows), formula.Input(s.inputs)
	copy(r.Values, s.rig(training, fewRows).step().Values)
	y := r.Formula(x, 0, 1)
	if errors.Is(y.Err, layer.ErrNotExportable) {
		return nil
	} else if y.Err != nil {
		return y.Err
	}
	for i := 0; i < s.inputs && !s.limited; i++ {
		r.x[i] *= 10 // one row goes far out, where layers level off
	}
	var described []float32
	for numbers := range slices.Chunk(r.x, s.inputs) {
		values := formula.Values{}
		for _, number := range numbers {
			values[x] = append(values[x], float64(number))
		}
		for _, number := range values.Of(y) {
			described = append(described, float32(number))
		}
	}
	return explain(compare("y", described, r.forward()), "as Forward gives")
}
