package model

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"example.com/nnctl/internal/kernel"
	"example.com/nnctl/internal/part"
	"example.com/nnctl/internal/suggest"
	"example.com/nnctl/layer"
	"example.com/nnctl/optim"
)

// A Group changes the learning rate or the penalties of some parameters. Where groups overlap, their
// factors multiply.
type Group struct {
	Match   string   `json:"match" required:"true" doc:"a parameter's name or a piece of it, such as bias, layers.0 or layers.0.weight"`
	Rate    *float64 `json:"rate" min:"0" doc:"multiplies the learning rate; 0 freezes"`
	Decay   *float64 `json:"decay" min:"0" doc:"multiplies the weight decay"`
	L1      float64  `json:"l1" min:"0" doc:"adds this times the sign of a weight to its gradient, which holds the useless ones at 0"`
	ByFanIn bool     `json:"by_fan_in" doc:"trains a matrix as if the layer divided it by √inputs, so that one rate suits all widths"`
}

func (g Group) matches(p *layer.Param) bool { return strings.Contains("."+p.Name+".", "."+g.Match+".") }

// spanLength is few enough weights to share out evenly, and enough to repay a call.
const spanLength = 1 << 12

// An updater runs an optimizer over the flat vectors, in spans that share their settings.
type updater struct {
	network   *layer.Network
	optimizer optim.Optimizer
	clipNorm  float64
	spans     []span
	memory    []float32 // the optimizer's vectors, one after another
	steps     int
	rate      float64 // the schedule's factor in this step
}

type span struct {
	optim.Span
	factors
	start, end int
	depth      float64 // how far into its parameter it starts, from 0 to 1
}

type factors struct{ rate, decay, l1 float64 }

func newUpdater(network *layer.Network, spec Spec) (*updater, error) {
	size := len(network.Gradients)
	if size == 0 {
		return nil, errors.New("layers: the network has no weights to learn; add a dense layer")
	}
	optimizer, err := part.Clone("optimizer", spec.Optimizer)
	if err != nil {
		return nil, err
	}
	learnt := slices.DeleteFunc(slices.Clone(network.Params), func(p *layer.Param) bool { return !p.Learnt })
	if err := checkGroups(spec.Training.Groups, learnt); err != nil {
		return nil, err
	}
	u := &updater{network: network, optimizer: optimizer, clipNorm: spec.Training.ClipNorm, memory: kernel.Alloc(size * optimizer.Memory())}
	for _, p := range learnt {
		u.cover(p, factorsOf(p, spec.Training.Groups))
	}
	// Each thread gets the same band of every matrix, which is the band whose gradient it has just found.
	slices.SortStableFunc(u.spans, func(a, b span) int { return cmp.Compare(a.depth, b.depth) })
	for i := range u.spans {
		s := &u.spans[i]
		s.Weights, s.Gradients, s.DecayFactor = network.Values[s.start:s.end], network.Gradients[s.start:s.end], s.decay
		for vector := range slices.Chunk(u.memory, size) {
			s.Memory = append(s.Memory, vector[s.start:s.end])
		}
	}
	return u, nil
}

func checkGroups(groups []Group, params []*layer.Param) error {
	for i, g := range groups {
		if !slices.ContainsFunc(params, g.matches) {
			var names []string
			for _, p := range params {
				names = append(names, p.Name)
			}
			return fmt.Errorf("training.groups.%d.match: no parameter matches %q; %s", i, g.Match, suggest.Among(g.Match, names))
		}
	}
	return nil
}

func factorsOf(p *layer.Param, groups []Group) factors {
	f := factors{rate: 1, decay: 1}
	for _, g := range groups {
		if !g.matches(p) {
			continue
		}
		f.l1 += g.L1
		if g.Rate != nil {
			f.rate *= *g.Rate
		}
		if g.Decay != nil {
			f.decay *= *g.Decay
		}
		if g.ByFanIn && len(p.Shape) > 1 {
			root := math.Sqrt(float64(p.Shape[len(p.Shape)-1]))
			f.rate, f.decay = f.rate/root, f.decay*root
		}
	}
	return f
}

// cover extends the spans over a parameter.
func (u *updater) cover(p *layer.Param, f factors) {
	for start, end := p.Start, p.Start+cap(p.Value); start < end; {
		if n := len(u.spans); n == 0 || u.spans[n-1].factors != f || start-u.spans[n-1].start == spanLength {
			u.spans = append(u.spans, span{factors: f, start: start, depth: float64(start-p.Start) / float64(cap(p.Value))})
		}
		last := &u.spans[len(u.spans)-1]
		last.end = min(end, last.start+spanLength)
		start = last.end
	}
}

func (u *updater) update(rateFactor float64) {
	u.steps, u.rate = u.steps+1, rateFactor
	if u.clipNorm > 0 {
		u.clip()
	}
	if len(u.network.Gradients) > 8*spanLength {
		u.network.Parallel(len(u.spans), u)
		return
	}
	for i := range u.spans {
		u.Do(i, 0)
	}
}

// Do updates one span.
func (u *updater) Do(task, _ int) {
	s := &u.spans[task]
	s.Step, s.RateFactor = u.steps, s.rate*u.rate
	if s.l1 > 0 {
		for i, w := range s.Weights {
			s.Gradients[i] += float32(s.l1) * float32(cmp.Compare(w, 0))
		}
	}
	u.optimizer.Update(&s.Span)
}

func (u *updater) clip() {
	const guard = 1e-6 // as in PyTorch
	g := u.network.Gradients
	if factor := u.clipNorm / (math.Sqrt(kernel.SumSquares(g)) + guard); factor < 1 {
		kernel.Scale(g, g, float32(factor))
	}
}
