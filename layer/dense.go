package layer

import (
	"cmp"
	"errors"
	"fmt"

	"gorgonia.org/tensor"

	"example.com/nnctl/internal/kernel"
	"example.com/nnctl/layer/formula"
)

func init() { Register("dense", "joins every input to every unit: y = x·W + b", &Dense{}) }

// Dense is a fully connected layer: each unit sums the weighted inputs and its bias.
type Dense struct {
	Units    int         `json:"units" required:"true" min:"1" max:"1048576" doc:"the number of units" example:"16"`
	Bias     *bool       `json:"bias" default:"true" doc:"whether each unit has a bias"`
	Init     Initializer `json:"init" doc:"how weights and biases start; glorot if absent"`
	BiasInit Initializer `json:"bias_init" doc:"how biases start, if not by init"`
	Weights  [][]float64 `json:"weights" doc:"start weights: a row for each unit, with a number for each input"`
	Biases   []float64   `json:"biases" doc:"start biases, one for each unit"`

	weight, bias *Param
	product      kernel.Affine
}

// Forward computes y = x·W + b.
func (d *Dense) Forward(x, y *tensor.Dense) {
	d.product.Forward(Floats(x), Floats(y), Rows(x))
}

// Backward computes ∂E/∂W = xᵀ·dy, ∂E/∂b = Σ dy and dx = dy·Wᵀ.
func (d *Dense) Backward(x, _, dy, dx *tensor.Dense) {
	d.product.Backward(Floats(x), Floats(dy), Floats(dx), Rows(x))
}

// Formula implements [Exportable].
func (d *Dense) Formula(x *formula.Array) (*formula.Array, Layer) {
	y := x.Linear(d.weight.Const())
	if d.hasBias() {
		y = y.Add(d.bias.Const())
	}
	return y, d
}

// Setup adds the parameters "weight", with a row for each unit, and "bias".
func (d *Dense) Setup(s *Setup, inputs int) (int, error) {
	if err := d.checkStartValues(inputs); err != nil {
		return 0, err
	}
	init := cmp.Or[Initializer](d.Init, Glorot{})
	weights := s.Draw(init, Site{Inputs: inputs, Outputs: d.Units})
	if d.Weights != nil {
		weights = func(i int) float64 { return d.Weights[i/inputs][i%inputs] }
	}
	biases := s.Draw(cmp.Or(d.BiasInit, init), Site{Inputs: inputs, Outputs: d.Units, Bias: true})
	if d.Biases != nil {
		biases = func(i int) float64 { return d.Biases[i] }
	}
	d.weight = s.add(&Param{Name: "weight", Shape: []int{d.Units, inputs}, Learnt: true, start: weights, stride: kernel.Padded(d.Units)})
	if d.hasBias() {
		d.bias = s.Param("bias", biases, d.Units)
	}
	s.net.placed = append(s.net.placed, func() { d.bind(s.net.work) })
	return d.Units, nil
}

func (d *Dense) bind(work *kernel.Workspace) {
	d.product = kernel.Affine{In: d.weight.Shape[1], Out: d.Units, Weights: d.weight.Value, WeightGrad: d.weight.Grad, Work: work}
	if b := d.bias; b != nil {
		d.product.Bias, d.product.BiasGrad = b.Value[:cap(b.Value)], b.Grad[:cap(b.Grad)]
	}
}

func (d *Dense) affine() *kernel.Affine { return &d.product }

func (d *Dense) hasBias() bool { return d.Bias == nil || *d.Bias }

// HasStartValues implements [Preset].
func (d *Dense) HasStartValues() bool { return d.Weights != nil }

func (d *Dense) checkStartValues(inputs int) error {
	switch {
	case d.Biases != nil && !d.hasBias():
		return errors.New("biases are given, but bias is false; remove one of them")
	case d.Biases != nil && len(d.Biases) != d.Units:
		return fmt.Errorf("biases has %d numbers, but units is %d; give one for each unit", len(d.Biases), d.Units)
	case d.Weights != nil && len(d.Weights) != d.Units:
		return fmt.Errorf("weights has %d rows, but units is %d; give one row for each unit", len(d.Weights), d.Units)
	}
	for j, row := range d.Weights {
		if len(row) != inputs {
			return fmt.Errorf("weights.%d has %d numbers, but the layer gets %d inputs; give one for each input", j, len(row), inputs)
		}
	}
	return nil
}
