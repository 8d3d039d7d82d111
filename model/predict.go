package model

import (
	"context"
	"slices"

	"example.com/nnctl/data"
	"example.com/nnctl/internal/numeric"
	"example.com/nnctl/internal/team"
	"example.com/nnctl/layer"
)

// A Prediction is the answer for one row.
type Prediction struct {
	// Label is the most likely class, as the training table spelt it.
	Label string
	// Probabilities has one entry for each of the model's Encoding.Classes.
	Probabilities []float32
	// Numbers has one entry for each target of a regression, in its own units.
	Numbers []float64
}

// Predictions are the answers for many rows, one row after another.
type Predictions struct {
	// Classes holds each row's index in the model's Encoding.Classes, and Probabilities a row with
	// an entry for each class.
	Classes       []int
	Probabilities []float32
	// Numbers holds a row with an entry for each target of a regression.
	Numbers []float64
	// Tally counts the cells that training did not prepare the model for.
	Tally data.Tally
}

// Predict answers for one row, given by column name. A value is a number, a string, a bool or a
// time.Time; nil and NaN are missing.
func (m *Model) Predict(values map[string]any) (Prediction, error) {
	var p Prediction
	err := m.PredictInto(&p, values)
	return p, err
}

// PredictInto is Predict into slices that it reuses, so that it allocates nothing.
func (m *Model) PredictInto(p *Prediction, values map[string]any) error {
	w, err := m.all.borrow()
	if err != nil {
		return err
	}
	defer m.all.idle.Put(w)
	e, b := m.Encoding, w.nets[0].Batch(1)
	if err := e.Row(layer.Floats(b.Input), values); err != nil {
		return err
	}
	if m.all.forward(w, b, w.output, nil); !numeric.Finite(w.output...) {
		return errNotFinite
	}
	p.Label, p.Probabilities, p.Numbers = "", resized(p.Probabilities, len(e.Classes)), resized(p.Numbers, len(e.TargetScales))
	if e.Task == data.Classification {
		p.Label = e.Classes[classify(p.Probabilities, w.output)]
	}
	for target := range p.Numbers {
		p.Numbers[target] = e.Decode(target, w.output[target])
	}
	return nil
}

func resized[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

// PredictTable answers for every row of a table that has the model's input columns, in any order.
// It uses up to the given number of threads; 0 is all.
func (m *Model) PredictTable(ctx context.Context, t *data.Table, threads int) (*Predictions, error) {
	binding, err := m.Encoding.Bind(t)
	if err != nil {
		return nil, err
	}
	workers := team.New(threads)
	defer workers.Close()
	out, err := m.all.run(ctx, &examples{table: t, encoding: m.Encoding, binding: binding}, numeric.UpTo(t.Len()), workers.Run)
	if err != nil {
		return nil, err
	}
	p := decode(m.Encoding, out.values)
	p.Tally = binding.Tally
	return &p, nil
}

// decode turns a network's outputs into classes or numbers, and may overwrite them.
func decode(e *data.Encoding, outputs []float32) Predictions {
	if e.Task == data.Regression {
		numbers := make([]float64, len(outputs))
		for i := 0; i < len(outputs); i += e.Outputs {
			for target := range e.Outputs {
				numbers[i+target] = e.Decode(target, outputs[i+target])
			}
		}
		return Predictions{Numbers: numbers}
	}
	rows, classes := len(outputs)/e.Outputs, len(e.Classes)
	p := Predictions{Classes: make([]int, rows), Probabilities: outputs}
	if e.Outputs != classes {
		p.Probabilities = make([]float32, rows*classes)
	}
	for r := range rows {
		p.Classes[r] = classify(p.Probabilities[r*classes:][:classes], outputs[r*e.Outputs:][:e.Outputs])
	}
	return p
}

// classify returns the class that one row's outputs choose. Its probabilities are the outputs
// held between 0 and 1, and scaled to a sum of 1.
func classify(probabilities, output []float32) (class int) {
	if len(output) == 1 {
		p := min(max(output[0], 0), 1)
		if probabilities[0], probabilities[1] = 1-p, p; p >= 0.5 {
			return 1
		}
		return 0
	}
	sum, largest := float32(0), output[0]
	for i, y := range output {
		if y > largest {
			class, largest = i, y
		}
		probabilities[i] = min(max(y, 0), 1)
		sum += probabilities[i]
	}
	if sum == 0 {
		probabilities[class], sum = 1, 1
	}
	for i := range probabilities {
		probabilities[i] /= sum
	}
	return class
}
