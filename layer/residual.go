package layer

import (
	"errors"
	"fmt"
	"slices"

	"gorgonia.org/tensor"

	"example.com/nnctl/internal/kernel"
	"example.com/nnctl/layer/formula"
)

func init() { Register("residual", "adds its input to what its own layers make of it", &Residual{}) }

// Residual is a shortcut around some layers, which lets gradients reach far down a deep network.
type Residual struct {
	Layers []Layer `json:"layers" required:"true" doc:"the layers inside, which must end as wide as they start" example:"[{\"type\": \"dense\", \"units\": 20}, \"relu\", {\"type\": \"dense\", \"units\": 10}]"`

	inner *Chain
}

// Setup sets up the layers inside.
func (l *Residual) Setup(s *Setup, inputs int) (outputs int, err error) {
	if len(l.Layers) == 0 {
		return 0, errors.New("layers is empty; list the layers that the shortcut goes around")
	}
	if l.inner, err = s.Chain("layers", l.Layers, inputs); err != nil {
		return 0, err
	}
	if outputs = l.inner.Outputs(); outputs != inputs {
		return 0, fmt.Errorf("its layers give %d outputs, which cannot be added to its %d inputs; end them with a dense layer of %[2]d units", outputs, inputs)
	}
	return outputs, nil
}

// Forward computes y = x + f(x).
func (l *Residual) Forward(x, y *tensor.Dense) {
	pass, top := l.inner.Pass(Rows(x)), len(l.Layers)
	copy(Floats(pass.Values[0]), Floats(x))
	pass.Forward(0, top)
	kernel.Add(Floats(y), Floats(x), Floats(pass.Values[top]))
}

// Backward computes dx = dy + dy · f′(x).
func (l *Residual) Backward(_, _, dy, dx *tensor.Dense) {
	pass, top := l.inner.Pass(Rows(dy)), len(l.Layers)
	copy(Floats(pass.Gradients[top]), Floats(dy))
	pass.Backward(top)
	if dx != nil {
		kernel.Add(Floats(dx), Floats(dy), Floats(pass.Gradients[0]))
	}
}

// Formula implements [Exportable].
func (l *Residual) Formula(x *formula.Array) (*formula.Array, Layer) {
	return x.Add(l.inner.Formula(x, 0, len(l.Layers))), l
}

// HasStartValues implements [Preset].
func (l *Residual) HasStartValues() bool {
	return slices.ContainsFunc(l.Layers, func(inner Layer) bool {
		preset, ok := inner.(Preset)
		return ok && preset.HasStartValues()
	})
}
