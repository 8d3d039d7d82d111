package layer

import "example.com/nnctl/internal/kernel"

// A Param is an array of numbers that a layer keeps, and that is saved with the model.
type Param struct {
	// Name is the layer's path and its own name for the array, as in "layers.0.weight".
	Name  string
	Shape []int
	// Value and Grad are views of the network's flat vectors. They are nil until Setup is over,
	// and Grad stays nil outside training and for state that is not learnt.
	Value, Grad []float32
	// Start is where Value begins in the network's Values.
	Start int
	// Learnt is false for state that the layer changes itself.
	Learnt bool

	stride int // if not 0, a matrix stored by columns this far apart, as the kernels want it
	start  func(i int) float64
}

// Len returns how many numbers the parameter has.
func (p *Param) Len() int {
	n := 1
	for _, side := range p.Shape {
		n *= side
	}
	return n
}

// Index returns where in Value and Grad the i-th number lies, counting row by row. That is i
// itself, except in the weights of a [Dense].
func (p *Param) Index(i int) int {
	if p.stride == 0 {
		return i
	}
	return i%p.Shape[1]*p.stride + i/p.Shape[1]
}

// Numbers returns a copy of the values, row by row.
func (p *Param) Numbers() []float32 {
	numbers := make([]float32, p.Len())
	for i := range numbers {
		numbers[i] = p.Value[p.Index(i)]
	}
	return numbers
}

func (p *Param) stored() int {
	if p.stride == 0 {
		return p.Len()
	}
	return p.Shape[1] * p.stride
}

// room is the space that the parameter takes in a flat vector, where each starts on a boundary.
func (p *Param) room() int { return kernel.Room(p.stored()) }

func (p *Param) view(flat []float32) []float32 {
	return flat[p.Start : p.Start+p.stored() : p.Start+p.room()]
}
