package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/rivo/uniseg"

	"example.com/nnctl/internal/plain"
)

// A diagram is a small network, laid out in pixels.
type diagram struct {
	Width, Height int
	Edges         []edge
	Units         []label
	Labels        []label
	Weights       []label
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

// layOut sets the inputs and each stage in a column, with the names of inputs and outputs at the sides.
func layOut(stages []stage, names [][]string) *diagram {
	const radius, across, nameWidth = 19, 190, 22
	margin := func(names []string) (width int) {
		for _, name := range names {
			width = max(width, 8*uniseg.StringWidth(shorten(name, nameWidth)))
		}
		return max(width+radius+10, 70)
	}
	tallest := len(slices.MaxFunc(names, func(a, b []string) int { return len(a) - len(b) }))
	height, left, last := max(44*tallest, min(84*tallest, 340)), margin(names[0]), len(stages)
	d := &diagram{Width: left + across*last + margin(names[last]), Height: height + 30}
	place := func(column, unit int) (x, y int) {
		gap := min(height/len(names[column]), 110)
		return left + across*column, height/2 + gap*(2*unit+1-len(names[column]))/2
	}
	for column, units := range names {
		layers := append([]string{"inputs"}, stages[0].before...)
		if column > 0 {
			layers = stages[column-1].layers
			d.connect(stages[column-1], names[column-1], units, func(side, unit int) (int, int) { return place(column-1+side, unit) })
		}
		d.Labels = append(d.Labels, label{X: left + across*column, Y: height + 18, Text: shorten(strings.Join(layers, ", "), 24), Class: "stage"})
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
		d.Edges = append(d.Edges, e)
	}
	d.Weights = append(d.Weights, labelEdges(d.Edges[len(d.Edges)-len(st.weights):], st.weights)...)
}

// labelEdges writes the weights on their lines, all at the distance along them that leaves the most room
// between them. It returns nil if they would overlap at any distance.
func labelEdges(edges []edge, weights []float32) (best []label) {
	const height, ample = 17, 40
	widest := height - 1
	for _, along := range []int{50, 40, 60, 35, 65, 30, 70, 26, 74, 22, 78} { // in percent
		var labels []label
		room := ample
		for i, e := range edges {
			l := label{X: e.X1 + (e.X2-e.X1)*along/100, Y: e.Y1 + (e.Y2-e.Y1)*along/100, Text: brief(weights[i])}
			for _, other := range labels {
				room = min(room, max(l.Y-other.Y, other.Y-l.Y))
			}
			labels = append(labels, l)
		}
		if room > widest {
			best, widest = labels, room
		}
	}
	return best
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
