package report

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/plot"

	"example.com/nnctl/data"
)

const (
	// gridSide is how many cells the plane has each way.
	gridSide = 140
	// mostLevels is the most categories that fit along an axis.
	mostLevels = 14
)

// A plane is spanned by two columns.
type plane struct {
	x, y span
	// rows has each row's place, with NaN for a missing value.
	rows []point
}

// A span lays a column along an axis. Categories stand at 0, 1, 2 and so on.
type span struct {
	column    *data.Column
	low, high float64
}

// newPlane returns nil if either column has no values, or too many categories.
func newPlane(t *data.Table, xName, yName string) (*plane, error) {
	x, err := t.Find(xName)
	if err != nil {
		return nil, err
	}
	y, err := t.Find(yName)
	if err != nil {
		return nil, err
	}
	if max(x.Missing(), y.Missing()) == t.Len() || max(len(x.Levels), len(y.Levels)) > mostLevels {
		return nil, nil
	}
	p, random := &plane{x: newSpan(x), y: newSpan(y)}, rand.New(rand.NewPCG(3, 3))
	for row := range t.Len() {
		p.rows = append(p.rows, point{X: p.x.place(row, random), Y: p.y.place(row, random)})
	}
	return p, nil
}

// newSpan covers a column's values, but for a few so far off that they would squeeze the rest.
func newSpan(c *data.Column) span {
	if c.Numbers == nil {
		return span{c, -0.5, float64(len(c.Levels)) - 0.5}
	}
	values := slices.DeleteFunc(slices.Clone(c.Numbers), math.IsNaN)
	slices.Sort(values)
	last, few := len(values)-1, len(values)/100
	axis := plot.Axis{Min: values[0], Max: values[last]}
	if reach := (values[last-few] - values[few]) / 2; reach > 0 {
		axis.Min, axis.Max = max(axis.Min, values[few]-reach), min(axis.Max, values[last-few]+reach)
	}
	pad(&axis, 0.06)
	return span{c, axis.Min, axis.Max}
}

// place scatters the rows of a category across its band, so that they do not hide each other.
func (s span) place(row int, random *rand.Rand) float64 {
	switch {
	case s.column.Numbers != nil:
		return s.column.Numbers[row]
	case s.column.Codes[row] < 0:
		return math.NaN()
	}
	return float64(s.column.Codes[row]) + 0.7*(random.Float64()-0.5)
}

func (s span) holds(x float64) bool { return s.low <= x && x <= s.high }

func (s span) centre(step int) float64 { return s.low + (float64(step)+0.5)/gridSide*(s.high-s.low) }

// ready gives an axis the span's range and ticks. A category's name may have the given width.
func (s span) ready(a *plot.Axis, width int) {
	a.Min, a.Max = s.low, s.high
	switch {
	case s.column.Numbers == nil:
		useNames(a, s.column.Levels, width)
	case s.column.Kind == data.Date:
		const day = 24 * 60 * 60
		ticks := plot.TimeTicks{Format: "2006-01-02", Ticker: plot.TickerFunc(func(low, high float64) []plot.Tick {
			return ticksEvery((high-low)/3, low, high)
		})}
		if s.high-s.low < 4*day {
			ticks.Format = "Jan 2 15:04"
		}
		a.Tick.Marker = ticks
	}
}

// centre returns the middle of a cell. Cells are numbered in rows, from the lower left.
func (p *plane) centre(cell int) point {
	return point{X: p.x.centre(cell % gridSide), Y: p.y.centre(cell / gridSide)}
}

func (p *plane) visible() (rows int) {
	for _, at := range p.rows {
		if p.x.holds(at.X) && p.y.holds(at.Y) {
			rows++
		}
	}
	return rows
}

// grid returns a table with a row for each cell.
func (p *plane) grid() *data.Table {
	var xs, ys []float64
	for cell := range gridSide * gridSide {
		at := p.centre(cell)
		xs, ys = append(xs, at.X), append(ys, at.Y)
	}
	return &data.Table{Columns: []*data.Column{p.x.columnAt(xs), p.y.columnAt(ys)}}
}

func (s span) columnAt(places []float64) *data.Column {
	c := &data.Column{Name: s.column.Name, Kind: s.column.Kind, Levels: s.column.Levels}
	if s.column.Numbers != nil {
		c.Numbers = places
		return c
	}
	for _, place := range places {
		c.Codes = append(c.Codes, int32(math.Round(place)))
	}
	return c
}
