package trace

import (
	"fmt"
	"math"
	"slices"

	"example.com/nnctl/internal/kernel"
	"example.com/nnctl/layer"
)

// A Summary stands in for the Detail of a network that is too large to read. A size in it is a
// root mean square.
type Summary struct {
	// Layers starts with the input.
	Layers     []LayerSummary     `json:"layers"`
	Parameters []ParameterSummary `json:"parameters"`
}

// A LayerSummary describes a layer's outputs.
type LayerSummary struct {
	Path    string  `json:"path"`
	Type    string  `json:"type"`
	Outputs int     `json:"outputs"`
	Min     float32 `json:"min"`
	Max     float32 `json:"max"`
	Size    float32 `json:"size"`
	Zeros   int     `json:"zeros"`
	// GradientSize is absent where the loss takes its gradient from before the layer.
	GradientSize *float32 `json:"gradient_size,omitempty"`
}

// A ParameterSummary describes an array of weights.
type ParameterSummary struct {
	Name         string  `json:"name"`
	Count        int     `json:"count"`
	Size         float32 `json:"size"`
	GradientSize float32 `json:"gradient_size"`
	ChangeSize   float32 `json:"change_size"`
	// Steepest checks the largest gradient.
	Steepest Check `json:"steepest"`
}

// summarise describes a step up to its update. Call finish after that.
func summarise(n *network, at *snapshot) (s *Summary, finish func()) {
	s = &Summary{}
	for i, values := range at.values {
		l := LayerSummary{Path: "input", Outputs: len(values), Min: slices.Min(values), Max: slices.Max(values), Size: size(values)}
		l.Zeros = len(slices.DeleteFunc(slices.Clone(values), func(x float32) bool { return x != 0 }))
		if i > 0 {
			l.Path, l.Type = fmt.Sprint("layers.", i-1), layer.Name(n.Layers[i-1])
		}
		if i <= n.top {
			l.GradientSize = new(size(at.gradients[i]))
		}
		s.Layers = append(s.Layers, l)
	}
	learnt := slices.DeleteFunc(slices.Clone(n.Params), func(p *layer.Param) bool { return !p.Learnt })
	var old [][]float32
	for _, p := range learnt {
		values, gradients, steepest := p.Numbers(), make([]float32, p.Len()), 0
		for i := range gradients {
			gradients[i] = p.Grad[p.Index(i)]
			if max(gradients[i], -gradients[i]) > max(gradients[steepest], -gradients[steepest]) {
				steepest = i
			}
		}
		old = append(old, values)
		s.Parameters = append(s.Parameters, ParameterSummary{
			Name: p.Name, Count: p.Len(), Size: size(values), GradientSize: size(gradients),
			Steepest: n.check(&p.Value[p.Index(steepest)], gradients[steepest], at),
		})
	}
	return s, func() {
		for i, p := range learnt {
			kernel.Sub(old[i], p.Numbers(), old[i])
			s.Parameters[i].ChangeSize = size(old[i])
		}
	}
}

func size(numbers []float32) float32 {
	return float32(math.Sqrt(kernel.SumSquares(numbers) / float64(len(numbers))))
}
