package layer

import (
	"errors"
	"fmt"
	"math/rand/v2"

	"example.com/nnctl/internal/kernel"
	"example.com/nnctl/internal/part"
	"example.com/nnctl/internal/team"
)

// Config says what a network is for.
type Config struct {
	Inputs int
	// Ranks, unless nil, lists the inputs that are ranks of numbers. See [Setup.Ranks].
	Ranks []int
	// MaxRows is the number of rows in the largest batch.
	MaxRows  int
	Training bool
	// InputGradient has backpropagation go on to the input.
	InputGradient bool
	// Seed decides the start values, and whatever else is random.
	Seed uint64
	// Threads is how many may share a large product. Results do not depend on it.
	Threads int
	// Values, if given, are another network's, to be shared in place of start values.
	Values []float32
	// Blank leaves the values at 0, for a caller that will fill them itself.
	Blank bool
}

// A Network is a chain of layers with its parameters. It serves one goroutine; a second network
// on the same Values serves another.
type Network struct {
	*Chain
	Params []*Param
	// Values holds every parameter, the learnt ones first, so that a snapshot is one copy.
	// Gradients matches the learnt part, so that an optimizer's step is one pass.
	Values, Gradients []float32

	config                Config
	source                *rand.PCG
	random                *rand.Rand
	team                  *team.Team
	paced                 bool // whether a step is large enough for threads to come into it
	work                  *kernel.Workspace
	layers, size, scratch int
	placed                []func() // called once the parameters have their memory
}

// NewNetwork sets up copies of the layers. With more than one thread, Close it after use.
func NewNetwork(layers []Layer, config Config) (*Network, error) {
	if len(layers) == 0 {
		return nil, errors.New("layers: a network needs at least one layer")
	}
	if config.Inputs < 1 || config.Inputs > MaxWidth || config.MaxRows < 1 {
		return nil, fmt.Errorf("a network takes 1 to %d inputs and at least one row, not %d and %d", MaxWidth, config.Inputs, config.MaxRows)
	}
	layers, err := part.Clone("layers", layers)
	if err != nil {
		return nil, err
	}
	n := &Network{config: config, source: rand.NewPCG(config.Seed, 0)}
	n.random = rand.New(n.source)
	if config.Threads > 1 {
		n.team = team.New(config.Threads)
	}
	n.work = kernel.NewWorkspace(n.team)
	if n.Chain, err = n.chain("layers", layers, config.Inputs, config.InputGradient); err != nil {
		return nil, err
	}
	n.paced = n.team != nil && n.size+n.scratch >= 4*bandSize
	return n, n.placeParams()
}

func (n *Network) placeParams() error {
	if n.Values = n.config.Values; n.Values == nil {
		n.Values = kernel.Alloc(n.size)
	} else if len(n.Values) != n.size {
		return fmt.Errorf("the layers hold %d values, not %d", n.size, len(n.Values))
	}
	learnt := n.place(0, true)
	n.place(learnt, false)
	if n.config.Training {
		n.Gradients = kernel.Alloc(learnt)
	}
	for _, p := range n.Params {
		if p.Value = p.view(n.Values); p.Learnt && n.config.Training {
			p.Grad = p.view(n.Gradients)
		}
		if n.config.Values == nil && !n.config.Blank {
			for i := range p.Len() {
				p.Value[p.Index(i)] = float32(p.start(i))
			}
		}
	}
	for _, bind := range n.placed {
		bind()
	}
	return nil
}

func (n *Network) place(start int, learnt bool) (end int) {
	for _, p := range n.Params {
		if p.Learnt == learnt {
			p.Start = start
			start += p.room()
		}
	}
	return start
}

// Reseed restarts the layers' random source on a numbered stream of the network's seed, and returns it.
func (n *Network) Reseed(stream uint64) *rand.Rand {
	n.source.Seed(n.config.Seed, stream*0x9e3779b97f4a7c15) // spreads neighbouring streams far apart
	return n.random
}

// Parallel calls job.Do once for each task, on the network's threads. Workers are numbered from 0.
func (n *Network) Parallel(tasks int, job interface{ Do(task, worker int) }) { n.team.Run(tasks, job) }

// BeginStep and EndStep may enclose each step of a training loop. The network then times its steps
// with and without its threads, and keeps to whichever is faster.
func (n *Network) BeginStep() {
	if n.paced {
		n.team.BeginRound()
	}
}

// EndStep ends what [Network.BeginStep] began.
func (n *Network) EndStep() {
	if n.paced {
		n.team.EndRound()
	}
}

// Close ends the network's threads.
func (n *Network) Close() {
	if n.team != nil {
		n.team.Close()
	}
}

// Name returns the name under which a layer's type is registered.
func Name(l Layer) string { return part.Name(l) }
