package layer

import (
	"cmp"
	"math"
	"math/rand/v2"

	"example.com/nnctl/internal/part"
)

// An Initializer draws the start values of weights and biases.
type Initializer interface {
	Draw(r *rand.Rand, site Site) float64
}

// Site describes the parameter that a value is drawn for.
type Site struct {
	// Inputs and Outputs are the widths of the layer.
	Inputs, Outputs int
	Bias            bool
}

var initializers = part.NewFamily[Initializer]("initialiser")

// RegisterInitializer is [Register] for initialisers.
func RegisterInitializer(name, doc string, example Initializer) {
	initializers.Register(name, doc, example)
}

func init() {
	RegisterInitializer("uniform", "weights and biases uniform in ±limit", Uniform{})
	RegisterInitializer("normal", "weights and biases normal around 0", Normal{})
	RegisterInitializer("glorot", "weights uniform in ±√(6 / (inputs + units)), biases 0", Glorot{})
	RegisterInitializer("he", "weights normal with variance 2 / inputs, biases 0; suits deep ReLU networks", He{})
	RegisterInitializer("zeros", "all 0; suits a last layer only", Zeros{})
}

// Uniform draws evenly from −Limit to Limit.
type Uniform struct {
	Limit float64 `json:"limit" above:"0" doc:"the largest size of a value; 1/√inputs if absent"`
}

// Draw implements [Initializer].
func (u Uniform) Draw(r *rand.Rand, site Site) float64 {
	return (2*r.Float64() - 1) * cmp.Or(u.Limit, 1/math.Sqrt(float64(site.Inputs)))
}

// Normal draws from a bell curve around 0.
type Normal struct {
	Std float64 `json:"std" above:"0" doc:"the standard deviation; 1/√inputs if absent"`
}

// Draw implements [Initializer].
func (n Normal) Draw(r *rand.Rand, site Site) float64 {
	return r.NormFloat64() * cmp.Or(n.Std, 1/math.Sqrt(float64(site.Inputs)))
}

// Glorot keeps signals about the same size forward and backward (Glorot and Bengio, 2010).
type Glorot struct{}

// Draw implements [Initializer].
func (Glorot) Draw(r *rand.Rand, site Site) float64 {
	if site.Bias {
		return 0
	}
	return Uniform{math.Sqrt(6 / float64(site.Inputs+site.Outputs))}.Draw(r, site)
}

// He makes up for the half of a signal that a ReLU drops (He and others, 2015).
type He struct{}

// Draw implements [Initializer].
func (He) Draw(r *rand.Rand, site Site) float64 {
	if site.Bias {
		return 0
	}
	return Normal{math.Sqrt(2 / float64(site.Inputs))}.Draw(r, site)
}

// Zeros starts everything at 0.
type Zeros struct{}

// Draw implements [Initializer].
func (Zeros) Draw(*rand.Rand, Site) float64 { return 0 }
