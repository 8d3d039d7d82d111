package model_test

import (
	"bytes"
	"context"
	_ "embed"
	"fmt"
	"log"

	"gorgonia.org/tensor"

	"example.com/nnctl/data"
	"example.com/nnctl/data/tablefile"
	"example.com/nnctl/layer"
	"example.com/nnctl/model"
	"example.com/nnctl/optim"
)

// The course exercise: a spec and a spreadsheet become a model, which then predicts.
func Example() {
	ctx := context.Background()
	spec, err := model.ReadSpec("../examples/course/spec.json")
	if err != nil {
		log.Fatal(err)
	}
	table, err := tablefile.Read(ctx, "../examples/course/datos.xls", spec.Data.Format)
	if err != nil {
		log.Fatal(err)
	}
	m, err := model.Train(ctx, spec, table, model.Options{})
	if err != nil {
		log.Fatal(err)
	}
	p, err := m.Predict(map[string]any{"x1": 0.1, "x2": -0.2})
	fmt.Println(m.Shape(), m.Summary.Rows, p.Label, err)
	// Output: 2-3-1 map[test:400 train:300 validation:300] 1 <nil>
}

//go:embed testdata/v1.safetensors
var embedded []byte

// A model compiled into the program.
func ExampleRead() {
	m, err := model.Read(bytes.NewReader(embedded))
	if err != nil {
		log.Fatal(err)
	}
	p, err := m.Predict(map[string]any{"age": 23, "plan": "basic", "joined": "2024-03-01", "autopay": false})
	fmt.Println(p.Label, err)
	// Output: left <nil>
}

// XOR, from tensors in memory, with a spec of Go values.
func ExampleTrainTensors() {
	x := tensor.New(tensor.WithShape(4, 2), tensor.WithBacking([]float32{0, 0, 0, 1, 1, 0, 1, 1}))
	y := tensor.New(tensor.WithBacking([]float32{0, 1, 1, 0}))
	spec := model.Spec{
		Layers:    []layer.Layer{&layer.Dense{Units: 4}, layer.Tanh{}, &layer.Dense{Units: 1}, layer.Sigmoid{}},
		Optimizer: &optim.SGD{LearningRate: 0.5},
		Training:  model.Training{MaxEpochs: 1000},
	}
	spec.Data.Split = &data.Split{Train: 1}
	m, err := model.TrainTensors(context.Background(), spec, x, y, model.Options{OnEpoch: func(e model.Epoch) {
		if e.Number%500 == 0 {
			fmt.Printf("epoch %d: loss %.1f\n", e.Number, e.TrainLoss)
		}
	}})
	if err != nil {
		log.Fatal(err)
	}
	p, err := m.PredictTensor(context.Background(), x)
	fmt.Println(p.Classes, err)
	// Output:
	// epoch 500: loss 0.0
	// epoch 1000: loss 0.0
	// [0 1 1 0] <nil>
}
