package model

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"gorgonia.org/tensor"

	"example.com/nnctl/data"
	"example.com/nnctl/layer"
)

// TrainTensors is [Train] for numbers in memory. X has a row for each example. Y holds each row's
// class as a number, or its targets. The columns are called x1, x2, … and y, or y1, y2, …
func TrainTensors(ctx context.Context, spec Spec, x, y *tensor.Dense, options Options) (*Model, error) {
	table, err := TensorTable(x, y)
	if err != nil {
		return nil, err
	}
	spec.Data.Target = nil
	for _, c := range table.Columns {
		if c.Name[0] == 'y' {
			spec.Data.Target = append(spec.Data.Target, c.Name)
		}
	}
	return Train(ctx, spec, table, options)
}

// TensorTable makes the table that [TrainTensors] trains on, for use in [Options] and [Model.Evaluate].
func TensorTable(x, y *tensor.Dense) (*data.Table, error) {
	inputs, err := columnsOf(x, "x", false)
	if err != nil {
		return nil, err
	}
	targets, err := columnsOf(y, "y", false)
	if err != nil {
		return nil, err
	}
	if len(targets) == 1 {
		targets[0].Name = "y"
	}
	return data.NewTable(slices.Concat(inputs, targets)...)
}

// PredictTensor answers for each row of x, whose columns are the training table's without its
// targets and weights, or just those that the model uses. Numbers are in their own units.
func (m *Model) PredictTensor(ctx context.Context, x *tensor.Dense) (*Predictions, error) {
	fields := slices.DeleteFunc(slices.Clone(m.Encoding.Schema), func(f data.Field) bool { return f.Use == data.Target || f.Use == data.Weight })
	columns, err := columnsOf(x, "x", len(fields.With(data.Input)) > 1)
	if err != nil {
		return nil, err
	}
	if len(columns) != len(fields) {
		fields = fields.With(data.Input)
	}
	if len(columns) != len(fields) {
		return nil, fmt.Errorf("the model takes %d columns, but x has shape %v", len(fields), x.Shape())
	}
	for i, c := range columns {
		if c.Name = fields[i].Name; fields[i].Kind == data.Date {
			c.Kind = data.Date
		}
	}
	table, err := data.NewTable(columns...)
	if err != nil {
		return nil, err
	}
	return m.PredictTable(ctx, table, 0)
}

// columnsOf copies a matrix, or a vector as one column or one row.
func columnsOf(t *tensor.Dense, name string, vectorIsRow bool) ([]*data.Column, error) {
	if t == nil || t.Dims() < 1 || t.Dims() > 2 || t.Size() == 0 {
		return nil, fmt.Errorf("%s must be a vector or a matrix with at least one row", name)
	}
	at, err := elementsOf(t)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	rows, strides := t.Shape()[0], append(slices.Clone(t.Strides()), 1, 1)
	if t.Dims() == 1 && vectorIsRow {
		rows, strides[1] = 1, strides[0]
	}
	columns := make([]*data.Column, t.Size()/rows)
	for j := range columns {
		numbers := make([]float64, rows)
		for i := range numbers {
			numbers[i] = at(i*strides[0] + j*strides[1]) // a slice's or a transpose's raw data is not in order
		}
		columns[j] = data.NumericColumn(fmt.Sprint(name, j+1), numbers)
	}
	return columns, nil
}

func elementsOf(t *tensor.Dense) (func(int) float64, error) {
	switch t.Dtype() {
	case tensor.Float32:
		return reader(layer.Floats(t)), nil
	case tensor.Float64:
		return reader(t.Float64s()), nil
	case tensor.Int:
		return reader(t.Ints()), nil
	}
	return nil, errors.New("a tensor must hold float32, float64 or int")
}

func reader[T float32 | float64 | int](numbers []T) func(int) float64 {
	return func(i int) float64 { return float64(numbers[i]) }
}
