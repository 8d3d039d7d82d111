package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/rivo/uniseg"

	"example.com/nnctl/internal/plain"
	"example.com/nnctl/layer"
	"example.com/nnctl/model"
)

// The largest network that is drawn, and the most weights between two layers that are written on their lines.
const (
	mostUnits, mostStages = 16, 5
	mostLabels            = 12
)

// A stage is a layer with a matrix of weights, and the layers after it that mix no units.
type stage struct {
	inputs, units   int
	weights, biases []float32
	layers          []string
}

// A diagram is a small network, laid out in pixels.
type diagram struct {
	Width, Height int
	Edges         []edge
	Units         []label
	Labels        []label
}

type edge struct {
	X1, Y1, X2, Y2 int
	Width          string
	Negative       bool
	Tip            string
}

type label struct {
	X, Y             int
	Text, Class, Tip string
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
		s.Intro = fmt.Sprintf("The first of %d networks of the same shape, whose outputs are averaged.", len(m.Members))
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
	for i, l := range m.Spec.Layers {
		if m.Mixes(i) {
			st := stage{inputs: m.Widths[i], units: m.Widths[i+1]}
			st.weights, st.biases = param(m, i, "weight", st.units, st.inputs), param(m, i, "bias", st.units)
			if stages = append(stages, st); st.weights == nil || len(stages) > mostStages {
				return nil
			}
		}
		if len(stages) == 0 {
			return nil // a layer before the first weights would make the names of the inputs wrong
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

// layOut sets the inputs and each stage in a column, with the names of inputs and outputs at the sides.
func layOut(stages []stage, names [][]string) *diagram {
	const radius, across, nameWidth = 19, 170, 22
	margin := func(names []string) (width int) {
		for _, name := range names {
			width = max(width, 8*uniseg.StringWidth(shorten(name, nameWidth)))
		}
		return max(width+radius+10, 60)
	}
	tallest := len(slices.MaxFunc(names, func(a, b []string) int { return len(a) - len(b) }))
	height, left, last := max(44*tallest, min(84*tallest, 340)), margin(names[0]), len(stages)
	d := &diagram{Width: left + across*last + margin(names[last]), Height: height + 30}
	place := func(column, unit int) (x, y int) {
		gap := min(height/len(names[column]), 110)
		return left + across*column, height/2 + gap*(2*unit+1-len(names[column]))/2
	}
	for column, units := range names {
		title := "inputs"
		if column > 0 {
			title = shorten(strings.Join(stages[column-1].layers, ", "), 24)
			d.connect(stages[column-1], names[column-1], units, func(side, unit int) (int, int) { return place(column-1+side, unit) })
		}
		d.Labels = append(d.Labels, label{X: left + across*column, Y: height + 18, Text: title, Class: "stage"})
		for unit, name := range units {
			x, y := place(column, unit)
			circle := label{X: x, Y: y, Tip: name}
			switch column {
			case 0:
				d.Labels = append(d.Labels, label{X: x - radius - 7, Y: y, Text: shorten(name, nameWidth), Class: "input"})
			case last:
				d.Labels = append(d.Labels, label{X: x + radius + 7, Y: y, Text: shorten(name, nameWidth), Class: "output"})
			}
			if column > 0 && stages[column-1].biases != nil {
				circle.Text = brief(stages[column-1].biases[unit])
			}
			d.Units = append(d.Units, circle)
		}
	}
	return d
}

// connect draws a stage's weights. Place locates a unit on side 0, the inputs, or side 1.
func (d *diagram) connect(st stage, from, to []string, place func(side, unit int) (x, y int)) {
	largest := max(slices.Max(st.weights), -slices.Min(st.weights), math.SmallestNonzeroFloat32)
	for i, w := range st.weights {
		unit, input := i/st.inputs, i%st.inputs
		e := edge{Negative: w < 0, Width: fmt.Sprintf("%.1f", 0.5+3*max(w, -w)/largest),
			Tip: fmt.Sprintf("%s → %s: %s", from[input], to[unit], plain.Number(float64(w)))}
		e.X1, e.Y1 = place(0, input)
		e.X2, e.Y2 = place(1, unit)
		if d.Edges = append(d.Edges, e); len(st.weights) > mostLabels {
			continue
		}
		along := 28 // in percent: near the end with more units, where the fewest lines meet
		if st.units > st.inputs {
			along = 72
		} else if st.inputs == 1 {
			along = 50
		}
		d.Labels = append(d.Labels, label{X: e.X1 + (e.X2-e.X1)*along/100, Y: e.Y1 + (e.Y2-e.Y1)*along/100, Text: brief(w), Class: "weight"})
	}
}

// brief writes a weight in few enough letters to fit in a unit.
func brief(w float32) string {
	format := "%.2f"
	if size := max(w, -w); size >= 1e4 {
		format = "%.0e"
	} else if size >= 100 {
		format = "%.0f"
	} else if size >= 10 {
		format = "%.1f"
	}
	return strings.Replace(fmt.Sprintf(format, w), "-", "−", 1)
}
