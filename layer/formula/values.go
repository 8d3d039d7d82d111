package formula

import (
	"math"
	"slices"
)

// Values holds the numbers of arrays, for one row. Start it with those of each Input; NaN is missing.
type Values map[*Array][]float64

// Of computes an array that has no Err, and remembers it with all that it depends on.
func (v Values) Of(a *Array) []float64 {
	if _, known := v[a]; !known {
		args := make([][]float64, len(a.Args))
		for i, arg := range a.Args {
			args[i] = v.Of(arg)
		}
		v[a] = compute(a, args)
	}
	return v[a]
}

func compute(a *Array, args [][]float64) []float64 {
	switch a.Op {
	case "Const":
		return a.Numbers
	case "Named", "Join":
		return slices.Concat(args...)
	case "Largest":
		return []float64{slices.Max(args[0])}
	case "ArgMax":
		return []float64{float64(slices.Index(args[0], slices.Max(args[0])))}
	case "Lookup":
		return []float64{args[1][int(args[0][0])]}
	}
	y := make([]float64, a.Width)
	for i := range y {
		switch a.Op {
		case "Sum":
			for _, x := range args[0] {
				y[i] += x
			}
		case "Linear":
			for j, x := range args[0] {
				y[i] += x * args[1][i*len(args[0])+j]
			}
		case "Pick":
			y[i] = args[0][a.Places[i]]
		default:
			var operands [4]float64
			for j, arg := range args {
				operands[j] = arg[i%len(arg)]
			}
			y[i] = computeOne(a.Op, operands[0], operands[1], operands[2], operands[3])
		}
	}
	return y
}

var functions = map[string]func(float64) float64{
	"Exp": math.Exp, "Log": math.Log, "Sqrt": math.Sqrt, "Sin": math.Sin, "Tanh": math.Tanh, "Erf": math.Erf,
	"Sigmoid": func(x float64) float64 { return 1 / (1 + math.Exp(-x)) },
}

func computeOne(op string, a, b, c, d float64) float64 {
	switch op {
	case "Add":
		return a + b
	case "Sub":
		return a - b
	case "Mul":
		return a * b
	case "Div":
		return a / b
	case "Max":
		return max(a, b)
	case "Min":
		return min(a, b)
	case "IfLess":
		return choose(a < b, c, d)
	case "IfEqual":
		return choose(a == b, c, d)
	case "IfMissing":
		return choose(math.IsNaN(a), b, c)
	}
	return functions[op](a)
}

func choose(condition bool, yes, no float64) float64 {
	if condition {
		return yes
	}
	return no
}
