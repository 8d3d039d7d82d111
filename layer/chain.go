package layer

import (
	"errors"
	"fmt"
	"slices"

	"gorgonia.org/tensor"

	"example.com/nnctl/internal/kernel"
)

// A Chain is layers that follow one another, with the buffers between them.
type Chain struct {
	Layers []Layer
	// Widths holds the width of the input, then of each layer's output.
	Widths []int

	setup             *Setup
	first             int // the first layer that backpropagation reaches
	inputGradient     bool
	values, gradients [][]float32
	passes            map[int]*Pass
	latest            *Pass
}

// Chain sets up layers nested in another, which holds them in its option called key.
func (s *Setup) Chain(key string, layers []Layer, inputs int) (*Chain, error) {
	return s.net.chain(s.path+"."+key, layers, inputs, true)
}

// A setupError already names the layer at fault, so the layers around it do not.
type setupError struct{ error }

func (e setupError) Unwrap() error { return e.error }

func (n *Network) chain(path string, layers []Layer, inputs int, inputGradient bool) (*Chain, error) {
	c := &Chain{Layers: layers, Widths: []int{inputs}, setup: &Setup{net: n, path: path}, inputGradient: inputGradient, passes: map[int]*Pass{}}
	if n.layers += len(layers); n.layers > MaxLayers {
		return nil, setupError{fmt.Errorf("%s: the network has more than %d layers, which is the limit", path, MaxLayers)}
	}
	for i, l := range layers {
		s := &Setup{net: n, path: fmt.Sprintf("%s.%d", path, i)}
		outputs, err := s.run(l, c.Widths[i])
		if _, named := errors.AsType[setupError](err); named {
			return nil, err
		} else if err != nil {
			return nil, setupError{fmt.Errorf("%s (%s): %w", s.path, Name(l), err)}
		}
		c.Widths = append(c.Widths, outputs)
		if !inputGradient && !slices.ContainsFunc(n.Params, func(p *Param) bool { return p.Learnt }) {
			c.first = i + 1
		}
	}
	return c, nil
}

func (s *Setup) run(l Layer, inputs int) (int, error) {
	outputs, err := l.Setup(s, inputs)
	if err != nil {
		return 0, err
	}
	if outputs < 1 || outputs > MaxWidth {
		return 0, fmt.Errorf("a layer has from 1 to %d outputs, not %d", MaxWidth, outputs)
	}
	s.reserve(inputs + outputs)
	return outputs, s.err
}

// Inputs returns the width of the chain's input.
func (c *Chain) Inputs() int { return c.Widths[0] }

// Outputs returns the width of the last layer's output.
func (c *Chain) Outputs() int { return c.Widths[len(c.Layers)] }

// Pass returns the chain's buffers for a batch of 1 to MaxRows rows. All passes share their memory.
func (c *Chain) Pass(rows int) *Pass {
	if c.latest == nil || c.latest.Rows != rows {
		if c.passes[rows] == nil {
			c.passes[rows] = c.newPass(rows)
		}
		c.latest = c.passes[rows]
	}
	return c.latest
}

func (c *Chain) newPass(rows int) *Pass {
	if c.values == nil {
		c.allocate()
	}
	p := &Pass{Rows: rows, steps: make([]step, len(c.Layers)), first: c.first}
	for i, width := range c.Widths {
		p.Values = append(p.Values, view(c.values[i], rows, width))
		p.Gradients = append(p.Gradients, view(c.gradients[i], rows, width))
	}
	for i, l := range c.Layers {
		p.steps[i] = step{layer: l, x: p.Values[i], y: p.Values[i+1], dy: p.Gradients[i+1], dx: p.Gradients[i]}
		if rows > 1 {
			share(&p.steps[i], c.setup.net.team)
		} else if i > 0 {
			fuse(&p.steps[i-1], &p.steps[i])
		}
	}
	return p
}

func (c *Chain) allocate() {
	c.values, c.gradients = make([][]float32, len(c.Widths)), make([][]float32, len(c.Widths))
	for i, width := range c.Widths {
		c.values[i] = kernel.Alloc(c.setup.MaxRows() * width)
		if c.setup.Training() && (c.inputGradient || i > c.first) {
			c.gradients[i] = kernel.Alloc(c.setup.MaxRows() * width)
		}
	}
}

func view(buffer []float32, rows, width int) *tensor.Dense {
	if buffer == nil {
		return nil
	}
	return tensor.New(tensor.WithShape(rows, width), tensor.WithBacking(buffer[:rows*width]))
}
