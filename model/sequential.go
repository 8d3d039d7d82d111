package model

import (
	"errors"

	"gorgonia.org/tensor"

	"example.com/nnctl/internal/kernel"
	"example.com/nnctl/layer"
	"example.com/nnctl/loss"
)

// Sequential is a spec brought to life: its layers, one after another, with its loss and its
// optimizer. [Train] runs it for you; use it yourself to write or watch a training loop.
// It serves one goroutine.
type Sequential struct {
	*layer.Network
	loss    loss.Loss
	top     int // the index of the value that the loss's gradient is for
	updater *updater

	targets, gradient []float32
	losses            []float64
	batches           map[int]*Batch
}

// A Batch is the memory of one step. Fill Input and Target, and Weights if rows differ in weight.
type Batch struct {
	*layer.Pass
	loss.Batch
	Input   *tensor.Dense
	Weights []float32
}

// NewSequential builds the network of a spec, which must name a loss, and an optimizer if it is to train.
func NewSequential(spec Spec, config layer.Config) (*Sequential, error) {
	if spec.Loss == nil || config.Training && spec.Optimizer == nil {
		return nil, errors.New("the spec needs a loss and an optimizer")
	}
	network, err := layer.NewNetwork(spec.Layers, config)
	if err != nil {
		return nil, err
	}
	if err := spec.checkLoss(network.Outputs()); err != nil {
		return nil, err
	}
	size := config.MaxRows * network.Outputs()
	s := &Sequential{
		Network: network, loss: spec.Loss, top: len(spec.Layers), batches: map[int]*Batch{},
		targets: kernel.Alloc(size), gradient: kernel.Alloc(size), losses: make([]float64, config.MaxRows),
	}
	if onLogits(spec.Loss) {
		s.top--
	}
	if config.Training {
		s.updater, err = newUpdater(network, spec)
	}
	return s, err
}

// Step learns from one batch, at the learning rate times rateFactor, and returns the sum of its rows' losses.
func (s *Sequential) Step(b *Batch, rateFactor float64) float64 {
	sum := s.Forward(b)
	s.Backward(b)
	s.Update(rateFactor)
	return sum
}

// Forward runs the layers and the loss, and returns the weighted sum of the rows' losses.
func (s *Sequential) Forward(b *Batch) float64 {
	b.Forward(0, len(s.Layers))
	s.loss.Evaluate(&b.Batch)
	sum := 0.0
	for r, rowLoss := range b.Losses {
		if b.Weights != nil {
			rowLoss *= float64(b.Weights[r])
		}
		sum += rowLoss
	}
	return sum
}

// Backward follows Forward. It fills Gradients with the gradient of the batch's mean loss.
func (s *Sequential) Backward(b *Batch) {
	if b.Weights != nil {
		for r, weight := range b.Weights {
			kernel.Scale(layer.Row(b.Gradient, r), layer.Row(b.Gradient, r), weight/float32(b.Rows))
		}
	} else if b.Rows > 1 {
		kernel.Scale(layer.Floats(b.Gradient), layer.Floats(b.Gradient), 1/float32(b.Rows))
	}
	b.Backward(s.top)
}

// Update has the optimizer change the weights by Gradients.
func (s *Sequential) Update(rateFactor float64) { s.updater.update(rateFactor) }

// Batch returns the memory for a step on 1 to MaxRows rows. All batches share it.
func (s *Sequential) Batch(rows int) *Batch {
	if b := s.batches[rows]; b != nil {
		return b
	}
	pass, last := s.Pass(rows), len(s.Layers)
	view := func(buffer []float32) *tensor.Dense {
		return tensor.New(tensor.WithShape(rows, s.Outputs()), tensor.WithBacking(buffer[:rows*s.Outputs()]))
	}
	b := &Batch{Pass: pass, Input: pass.Values[0], Batch: loss.Batch{
		Output: pass.Values[last], Logits: pass.Values[last-1], Target: view(s.targets),
		Gradient: pass.Gradients[s.top], Losses: s.losses[:rows],
	}}
	if b.Gradient == nil {
		b.Gradient = view(s.gradient)
	}
	s.batches[rows] = b
	return b
}
