package data_test

import (
	"fmt"
	"log"
	"math"

	"example.com/nnctl/data"
)

func Example() {
	table, err := data.NewTable(
		data.NumericColumn("age", []float64{20, 40, math.NaN(), 30}),
		data.CategoricalColumn("plan", []string{"basic", "plus", "basic", "plus"}),
		data.CategoricalColumn("left", []string{"yes", "no", "yes", "no"}),
	)
	if err != nil {
		log.Fatal(err)
	}
	problem, err := data.NewProblem(table, data.Spec{Target: data.Names{"left"}, Scale: data.MinMax}, false)
	if err != nil {
		log.Fatal(err)
	}
	encoding, err := data.FitInputs(problem, problem.Rows)
	if err != nil {
		log.Fatal(err)
	}
	inputs := make([]float32, encoding.Width())
	if err := encoding.Row(inputs, map[string]any{"age": 25, "plan": "Plus"}); err != nil {
		log.Fatal(err)
	}
	fmt.Println(encoding.Task, encoding.Classes)
	fmt.Printf("%q\n%v\n", encoding.InputNames(), inputs)
	// Output:
	// classification [no yes]
	// ["age" "age missing" "plan=basic" "plan=plus"]
	// [0.25 0 0 1]
}

func ExampleProblem_Split() {
	x, y := make([]float64, 1250), make([]float64, 1250)
	for row := range x {
		x[row], y[row] = float64(row), float64(row%2)
	}
	table, err := data.NewTable(data.NumericColumn("x", x), data.NumericColumn("y", y))
	if err != nil {
		log.Fatal(err)
	}
	problem, err := data.NewProblem(table, data.Spec{}, false)
	if err != nil {
		log.Fatal(err)
	}
	parts, err := problem.Split(data.Split{Train: 0.3, Validation: 0.3, Test: 0.4}, 1)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(parts.Train), len(parts.Validation), len(parts.Test))
	// Output: 375 375 500
}
