package layer_test

import (
	"fmt"
	"log"

	"gorgonia.org/tensor"

	"example.com/nnctl/layer"
	"example.com/nnctl/layer/formula"
)

func init() { layer.Register("low_rank", "y = x·U·Uᵀ, with a learnt U", &LowRank{}) }

// LowRank squeezes a row into a few numbers, and spreads it out again with the same weights.
type LowRank struct {
	Rank int `json:"rank" default:"2" min:"1" doc:"how many numbers a row is squeezed into"`

	setup                 *layer.Setup
	u                     *layer.Param
	hidden, dHidden, part []float32
}

func (l *LowRank) Setup(s *layer.Setup, inputs int) (int, error) {
	l.setup = s
	l.u = s.Param("u", s.Draw(layer.Glorot{}, layer.Site{Inputs: inputs, Outputs: l.Rank}), inputs, l.Rank)
	l.hidden, l.dHidden, l.part = s.Scratch(l.Rank), s.Scratch(l.Rank), make([]float32, inputs*l.Rank)
	return inputs, nil
}

// narrow views numbers as rows of Rank.
func (l *LowRank) narrow(numbers []float32, rows int) layer.Matrix {
	return layer.NewMatrix(numbers, rows, l.Rank)
}

func (l *LowRank) Forward(x, y *tensor.Dense) {
	u, hidden := l.narrow(l.u.Value, l.u.Shape[0]), l.narrow(l.hidden, layer.Rows(x))
	l.setup.MatMul(hidden, layer.AsMatrix(x), u)
	l.setup.MatMul(layer.AsMatrix(y), hidden, u.T())
}

func (l *LowRank) Backward(x, _, dy, dx *tensor.Dense) {
	rows, inputs := layer.Rows(x), l.u.Shape[0]
	u, dHidden := l.narrow(l.u.Value, inputs), l.narrow(l.dHidden, rows)
	l.setup.MatMul(dHidden, layer.AsMatrix(dy), u)
	// U is used twice, so its gradient has two parts.
	l.setup.MatMul(l.narrow(l.u.Grad, inputs), layer.AsMatrix(x).T(), dHidden)
	l.setup.MatMul(l.narrow(l.part, inputs), layer.AsMatrix(dy).T(), l.narrow(l.hidden, rows))
	for i, g := range l.part {
		l.u.Grad[i] += g
	}
	if dx != nil {
		l.setup.MatMul(layer.AsMatrix(dx), dHidden, u.T())
	}
}

// Formula is optional. It lets `nnctl export` write the layer.
func (l *LowRank) Formula(x *formula.Array) (*formula.Array, layer.Layer) {
	u := l.u.Const()
	return x.Linear(u.Transposed(l.Rank)).Linear(u), l
}

// A layer from outside the package, with an option, a learnt parameter and the fast matrix product.
func ExampleSetup_MatMul() {
	net, err := layer.NewNetwork([]layer.Layer{&LowRank{Rank: 1}}, layer.Config{Inputs: 2, MaxRows: 1})
	if err != nil {
		log.Fatal(err)
	}
	copy(net.Params[0].Value, []float32{1, 2})
	pass := net.Pass(1)
	copy(layer.Floats(pass.Values[0]), []float32{3, 4})
	pass.Forward(0, 1)
	fmt.Println(layer.Floats(pass.Values[1]))
	// Output: [11 22]
}
