// Customlayer is the whole of nnctl with one more layer:
//
//	go run ./examples/customlayer train --spec examples/customlayer/spec.json --data examples/course/datos.xls
package main

import (
	"gorgonia.org/tensor"

	"example.com/nnctl/cli"
	"example.com/nnctl/layer"
	"example.com/nnctl/layer/formula"
)

// PReLU is a ReLU that learns its slope below zero.
type PReLU struct {
	Start float64 `json:"start" default:"0.25" doc:"the slope before training"`

	slope *layer.Param
}

func (p *PReLU) Setup(s *layer.Setup, inputs int) (int, error) {
	p.slope = s.Param("slope", layer.Fill(p.Start), 1)
	return inputs, nil
}

func (p *PReLU) Forward(x, y *tensor.Dense) {
	out := layer.Floats(y)
	for i, in := range layer.Floats(x) {
		out[i] = max(in, 0) + p.slope.Value[0]*min(in, 0)
	}
}

func (p *PReLU) Backward(x, _, dy, dx *tensor.Dense) {
	above, below := layer.Floats(dy), layer.Floats(dx)
	p.slope.Grad[0] = 0
	for i, in := range layer.Floats(x) {
		p.slope.Grad[0] += above[i] * min(in, 0)
		if dx == nil { // nothing before this layer learns
			continue
		}
		if below[i] = above[i]; in < 0 {
			below[i] *= p.slope.Value[0]
		}
	}
}

// Formula is optional. It lets the layer be exported.
func (p *PReLU) Formula(x *formula.Array) (*formula.Array, layer.Layer) {
	return x.IfLess(formula.Const(0), x.Mul(p.slope.Const()), x), p
}

func init() { layer.Register("prelu", "a ReLU that learns its slope below zero", &PReLU{}) }

func main() { cli.Main() }
