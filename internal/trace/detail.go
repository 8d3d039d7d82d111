package trace

// A Detail is every number of a step.
type Detail struct {
	Inputs  []Given `json:"inputs"`
	Targets []Given `json:"targets"`
	// Forward runs from the first layer to the loss, and Backward from the loss to the first layer.
	Forward  []Stage  `json:"forward"`
	Backward []Stage  `json:"backward"`
	Weights  []Weight `json:"weights"`
	// OutputsAfter are those of the new weights.
	OutputsAfter []Equation `json:"outputs_after"`
}

// A Given is an input or a target, with the cell that it is encoded from.
type Given struct {
	Name   string `json:"name"`
	Column string `json:"column"`
	Cell   string `json:"cell"`
	// Scaling is the formula that takes a number's cell to its value, if they differ.
	Scaling string  `json:"scaling,omitempty"`
	Value   float32 `json:"value"`
}

// A Stage is the work of one layer, or of the loss, in one direction.
type Stage struct {
	// Path is the stage's place in the spec.
	Path string `json:"path"`
	Type string `json:"type"`
	// Takes is what goes into a layer that has no formulas.
	Takes     []Equation `json:"takes,omitempty"`
	Equations []Equation `json:"equations"`
}

// An Equation is a number of the network, and how to work it out by hand, if that is known.
type Equation struct {
	Name    string `json:"name"`
	Formula string `json:"formula,omitempty"`
	// Numbers is the formula with each name replaced by its value.
	Numbers string  `json:"numbers,omitempty"`
	Value   float32 `json:"value"`
}

// A Weight is one learnt number, with its gradient and its update.
type Weight struct {
	Name string `json:"name"`
	// Place is where the model keeps it, as in layers.0.weight[1][0].
	Place string `json:"place"`
	// Joins names the input and the sum of a neuron's weight, as in "x1 → z2".
	Joins string `json:"joins,omitempty"`
	// Factors are those of the chain rule, for a neuron's weight. Their product is the gradient.
	Factors []Equation `json:"factors,omitempty"`
	Old     float32    `json:"old"`
	Check
	Change float32 `json:"change"`
	New    float32 `json:"new"`

	layer int
}
