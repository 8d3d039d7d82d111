package report

import (
	"fmt"
	"slices"

	"example.com/nnctl/internal/plain"
	"example.com/nnctl/layer"
	"example.com/nnctl/model"
)

// The largest network that is drawn.
const mostUnits, mostStages = 16, 5

// A stage is a layer with a matrix of weights, and the layers after it that mix no units.
type stage struct {
	inputs, units   int
	weights, biases []float32
	layers          []string
	// before names any layers between the network's inputs and its first stage.
	before []string
}

func (r *report) network() section {
	m := r.Model
	layers := &table{Header: []string{"layer", "outputs"}}
	layers.add("inputs", m.Widths[0])
	for i, l := range m.Spec.Layers {
		layers.add(layer.Name(l), m.Widths[i+1])
	}
	s := section{Title: "Network"}
	if len(m.Members) > 1 {
		s.Intro = fmt.Sprintf("There are %d networks of this shape, and their outputs are averaged.", len(m.Members))
	}
	stages := smallStages(m)
	if stages == nil {
		layers.Class = "chain"
		s.Figures = []figure{{Title: "Layers, and their outputs", Wide: true, Table: layers}}
		return s
	}
	names := unitNames(m, stages)
	s.Figures = []figure{{Title: "Units and weights", Wide: true, Diagram: layOut(stages, names),
		Caption: "A solid blue line is a positive weight, a dashed orange one a negative weight, and thicker is larger. " +
			"A unit holds its bias. Weights apply to the inputs after any scaling."}}
	if len(m.Members) > 1 {
		s.Figures[0].Title += " of the first network"
	}
	for i, st := range stages {
		s.Figures = append(s.Figures, figure{Title: fmt.Sprintf("The weights of layer %d of %d", i+1, len(stages)), Wide: true, Folded: true,
			Table: st.table(names[i], names[i+1])})
	}
	return s
}

// smallStages returns the first member's stages, or nil if it is too large to draw, or mixes units in another way.
func smallStages(m *model.Model) (stages []stage) {
	if slices.Max(m.Widths) > mostUnits {
		return nil
	}
	var before []string
	for i, l := range m.Spec.Layers {
		if m.Mixes(i) {
			st := stage{inputs: m.Widths[i], units: m.Widths[i+1], before: before}
			st.weights, st.biases = param(m, i, "weight", st.units, st.inputs), param(m, i, "bias", st.units)
			stages = append(stages, st)
			if st.weights == nil || len(stages) > mostStages {
				return nil
			}
		}
		if len(stages) == 0 {
			before = append(before, layer.Name(l))
			continue
		}
		last := &stages[len(stages)-1]
		last.layers = append(last.layers, layer.Name(l))
	}
	return stages
}

func param(m *model.Model, i int, name string, shape ...int) []float32 {
	for _, p := range m.Members[0].Params {
		if p.Name == fmt.Sprintf("layers.%d.%s", i, name) && slices.Equal(p.Shape, shape) {
			return p.Numbers()
		}
	}
	return nil
}

// unitNames names the inputs, and then each stage's units.
func unitNames(m *model.Model, stages []stage) [][]string {
	e := m.Encoding
	names := [][]string{e.InputNames()}
	for _, st := range stages[:len(stages)-1] {
		var units []string
		for unit := range st.units {
			units = append(units, fmt.Sprint("unit ", unit+1))
		}
		names = append(names, units)
	}
	if e.Classes == nil {
		return append(names, e.Targets)
	}
	outputs := slices.Clone(e.Classes[len(e.Classes)-e.Outputs:])
	if len(outputs) == 1 {
		outputs[0] = e.Targets[0] + " = " + outputs[0]
	}
	return append(names, outputs)
}

func (st stage) table(from, to []string) *table {
	t := &table{Header: append([]string{"from ↓ to →"}, to...)}
	addRow := func(name string, numbers []float32, stride int) {
		row := []any{name}
		for unit := range st.units {
			row = append(row, plain.Number(float64(numbers[unit*stride])))
		}
		t.add(row...)
	}
	for input, name := range from {
		addRow(name, st.weights[input:], st.inputs)
	}
	if st.biases != nil {
		addRow("bias", st.biases, 1)
	}
	return t
}
