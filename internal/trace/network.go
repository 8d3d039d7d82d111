package trace

import (
	"reflect"
	"slices"

	"gorgonia.org/tensor"

	"example.com/nnctl/internal/numeric"
	"example.com/nnctl/layer"
	"example.com/nnctl/loss"
	"example.com/nnctl/model"
)

// A network is a training copy of a model's, on one row, whose forward pass can be repeated.
type network struct {
	*model.Sequential
	batch *model.Batch
	loss  loss.Loss
	// top is the index of the value that the loss gives the gradient of.
	top    int
	stream uint64
	state  []float32 // what the layers keep besides weights, as the step found it
}

func newNetwork(m *model.Model, member *model.Member) (*network, error) {
	s, err := model.NewSequential(m.Spec, m.Config(layer.Config{MaxRows: 1, Training: true, InputGradient: true, Seed: m.Spec.Seed}))
	if err != nil {
		return nil, err
	}
	copy(s.Values, member.Values)
	n := &network{Sequential: s, batch: s.Batch(1), loss: m.Spec.Loss, top: len(s.Layers)}
	if _, ok := n.loss.(loss.OnLogits); ok {
		n.top--
	}
	return n, nil
}

// begin starts a step.
func (n *network) begin(step int) {
	n.stream, n.state = uint64(step), append(n.state[:0], n.Values[len(n.Gradients):]...)
}

// forward returns the error. Within a step, each call finds the same state and drops the same units.
func (n *network) forward() float64 {
	n.Reseed(n.stream)
	copy(n.Values[len(n.Gradients):], n.state)
	return n.Forward(n.batch)
}

// A snapshot is what a forward and a backward pass leave between the layers.
type snapshot struct {
	loss              float32
	values, gradients [][]float32
	parameters        []float32 // the gradients of the weights
}

func (n *network) backpropagate() *snapshot {
	s := &snapshot{loss: float32(n.forward())}
	n.Backward(n.batch)
	s.values, s.gradients = copies(n.batch.Values), copies(n.batch.Gradients[:n.top+1])
	s.parameters = slices.Clone(n.Gradients)
	return s
}

func copies(tensors []*tensor.Dense) (rows [][]float32) {
	for _, t := range tensors {
		rows = append(rows, slices.Clone(layer.Floats(t)))
	}
	return rows
}

func (s *snapshot) finite() bool {
	return numeric.Finite(s.loss) && numeric.Finite(s.parameters...) && numeric.Finite(slices.Concat(s.values...)...) && numeric.Finite(slices.Concat(s.gradients...)...)
}

// slopes returns the derivatives of output j of layer i, which its Backward gives for a gradient
// of 1 at j and 0 elsewhere. It follows a forward pass, and spoils the network's gradients.
func (n *network) slopes(i, j int) []float32 {
	values, gradients := n.batch.Values, n.batch.Gradients
	dy := layer.Floats(gradients[i+1])
	clear(dy)
	dy[j] = 1
	n.Layers[i].Backward(values[i], values[i+1], gradients[i+1], gradients[i])
	return slices.Clone(layer.Floats(gradients[i]))
}

// own returns part as a T, unless it has that ability from a type that it embeds: the formulas of
// that type may not be what it computes.
func own[T any](part any) (T, bool) {
	t, ok := part.(T)
	for field := range reflect.Indirect(reflect.ValueOf(part)).Type().Fields() {
		wanted := reflect.TypeFor[T]()
		ok = ok && (!field.Anonymous || !field.Type.Implements(wanted) && !reflect.PointerTo(field.Type).Implements(wanted))
	}
	return t, ok
}
