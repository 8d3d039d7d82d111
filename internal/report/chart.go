package report

import (
	"html/template"
	"image/color"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"
)

// A picture is a drawn chart. Its titles and legend are HTML, which wraps, and has every script's letters.
type picture struct {
	SVG            template.HTML
	XTitle, YTitle string
	Legend         []key
	// Sharp shows an image's pixels as squares.
	Sharp bool
}

// A key is an entry of a legend.
type key struct {
	Label string
	SVG   template.HTML
}

// A chart is a picture in the making.
type chart struct {
	*plot.Plot
	picture
}

type point = plotter.XY

func newChart(xTitle, yTitle string) *chart {
	c := &chart{Plot: plot.New(), picture: picture{XTitle: xTitle, YTitle: yTitle}}
	c.BackgroundColor = nil
	for _, axis := range []*plot.Axis{&c.X, &c.Y} {
		axis.Width, axis.Padding, axis.Tick.Length, axis.Tick.Width = 0, 7, 0, 0
		axis.Tick.Label.Font, axis.Tick.Label.Color = font.Font{Typeface: "Liberation", Variant: "Sans", Size: 11}, grey
		axis.Tick.Marker = plot.TickerFunc(roundTicks)
	}
	rule := draw.LineStyle{Color: faint, Width: 0.75}
	c.Add(&plotter.Grid{Vertical: rule, Horizontal: rule})
	return c
}

// draw finishes the chart.
func (c *chart) draw() *picture {
	widen(&c.X)
	widen(&c.Y)
	c.SVG = svg(380, 270, func(canvas draw.Canvas) { c.Draw(draw.Crop(canvas, 2, -6, 2, -6)) })
	return &c.picture
}

// svg returns a drawing as markup. The canvas escapes any text.
func svg(width, height vg.Length, paint func(draw.Canvas)) template.HTML {
	canvas := vgsvg.New(width, height)
	paint(draw.New(canvas))
	var file strings.Builder
	_, _ = canvas.WriteTo(&file) // a Builder does not fail
	_, element, _ := strings.Cut(file.String(), "<svg")
	// The canvas would fit an image into its box in place of filling it, and calls a PNG a JPEG.
	return template.HTML("<svg" + strings.NewReplacer("<image ", `<image preserveAspectRatio="none" `, `"data:image/jpg`, `"data:image/png`).Replace(element))
}

// A pen is a way to draw a series. Series differ in their dashes or marks as well as in colour.
type pen struct {
	color  color.NRGBA
	width  vg.Length
	dashes []vg.Length
	// mark is a path around each point. A pen without one joins the points.
	mark []vg.Point
}

func (p pen) faded(opacity float64) pen {
	p.color.A = uint8(255 * opacity)
	return p
}

// stroke draws all the lines as one path, to a tenth of a point, which keeps the page small.
func (p pen) stroke(c draw.Canvas, lines [][]vg.Point) {
	var path vg.Path
	add := func(line []vg.Point, origin vg.Point) {
		for i, at := range line {
			at = at.Add(origin)
			at = vg.Point{X: vg.Length(math.Round(float64(at.X)*10) / 10), Y: vg.Length(math.Round(float64(at.Y)*10) / 10)}
			if i == 0 {
				path.Move(at)
			} else {
				path.Line(at)
			}
		}
	}
	for _, line := range lines {
		if p.mark == nil {
			add(line, vg.Point{})
			continue
		}
		for _, at := range line {
			add(p.mark, at)
		}
	}
	c.SetLineStyle(draw.LineStyle{Color: p.color, Width: p.width, Dashes: p.dashes})
	c.Stroke(path)
}

// A series is lines or points in one pen.
type series struct {
	pen
	lines [][]point
}

// Plot implements plot.Plotter. It leaves out what lies beyond the axes.
func (s series) Plot(c draw.Canvas, p *plot.Plot) {
	x, y := p.Transforms(&c)
	lines := make([][]vg.Point, len(s.lines))
	for i, line := range s.lines {
		for _, at := range line {
			if p.X.Min <= at.X && at.X <= p.X.Max && p.Y.Min <= at.Y && at.Y <= p.Y.Max {
				lines[i] = append(lines[i], vg.Point{X: x(at.X), Y: y(at.Y)})
			}
		}
	}
	s.stroke(c, lines)
}

// add draws lines or points, and stretches the axes to hold them. A label puts the pen in the legend.
func (c *chart) add(label string, p pen, lines ...[]point) {
	for _, line := range lines {
		for _, at := range line {
			if sum := at.X + at.Y; !math.IsNaN(sum) && !math.IsInf(sum, 0) {
				c.X.Min, c.X.Max = min(c.X.Min, at.X), max(c.X.Max, at.X)
				c.Y.Min, c.Y.Max = min(c.Y.Min, at.Y), max(c.Y.Max, at.Y)
			}
		}
	}
	c.Add(series{p, lines})
	if label == "" {
		return
	}
	swatch := []vg.Point{{X: 1, Y: 6}, {X: 21, Y: 6}}
	if p.mark != nil {
		swatch = []vg.Point{{X: 15, Y: 6}}
	}
	c.picture.Legend = append(c.picture.Legend, key{shorten(label, 48), svg(22, 12, func(canvas draw.Canvas) {
		p.faded(1).stroke(canvas, [][]vg.Point{swatch})
	})})
}

// thin keeps a line's ends, and the lowest and highest point of each of n stretches, so that no spike is lost.
func thin(line []point, n int) []point {
	if len(line) <= 2*n {
		return line
	}
	kept := line[:1:1]
	for stretch := range slices.Chunk(line, (len(line)+n-1)/n) {
		low, high := 0, 0
		for i, at := range stretch {
			if at.Y < stretch[low].Y {
				low = i
			} else if at.Y > stretch[high].Y {
				high = i
			}
		}
		kept = append(kept, stretch[min(low, high)], stretch[max(low, high)])
	}
	return slices.Compact(append(kept, line[len(line)-1]))
}
