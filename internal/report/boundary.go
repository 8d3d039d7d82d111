package report

import (
	"context"
	"fmt"
	"image"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot/plotter"

	"example.com/nnctl/model"
)

// regions divide the plane of two columns: by the class predicted, or into bands of the number predicted.
type regions struct {
	names []string
	pens  []pen
	// actual has each shown row's region, or one past the last for a class that the model lacks.
	actual []int
	// cells has each cell's region, and colors its colour.
	cells  []int
	colors []color.NRGBA
	// crossing returns where the border lies between two cells of different regions, from 0 to 1.
	crossing func(from, to int) float64
}

// boundary draws the predictions over the plane, if the model has two columns.
func (r *report) boundary(ctx context.Context) ([]figure, error) {
	e, g := r.Model.Encoding, r.shown
	if len(e.Features) != 2 {
		return nil, nil
	}
	chosen := sample(len(g.Rows), mostPoints*2/3)
	p, err := newPlane(pick(r.Table, at(g.Rows, chosen)), e.Features[0].Name, e.Features[1].Name)
	if p == nil {
		return nil, err
	}
	predicted, err := r.Model.PredictTable(ctx, p.grid(), r.Threads)
	if err != nil {
		return nil, err
	}
	f := figure{Title: "Decision boundary", Wide: true, Caption: "The background has the colour of the class predicted, paler where the model is unsure."}
	var areas regions
	if r.classifies() {
		areas = classRegions(e.Classes, predicted, at(g.TrueClasses, chosen))
	} else {
		f.Title, f.Caption = "Map of "+e.Targets[0], "The background has the colour of the number predicted, and a mark that of the actual one."
		areas = bandRegions(firstTarget(predicted.Numbers, len(e.Targets)), at(firstTarget(g.TrueNumbers, len(e.Targets)), chosen))
	}
	f.Caption += " The marks are " + g.some(len(chosen)) + "."
	if len(e.Classes) > len(hues) {
		f.Caption += " With so many classes, the colours repeat."
	}
	if hidden := len(chosen) - p.visible(); hidden > 0 {
		f.Caption += fmt.Sprintf(" Not shown: %s with a missing or far-off value.", count(hidden, "row"))
	}
	if g.part == model.OutOfFoldPart {
		f.Caption += " The background is the whole ensemble's, which has trained on them."
	}
	f.Picture = areas.draw(p)
	return []figure{f}, nil
}

func firstTarget(numbers []float64, targets int) (first []float64) {
	for row := range slices.Chunk(numbers, targets) {
		first = append(first, row[0])
	}
	return first
}

func classRegions(classes []string, predicted *model.Predictions, actual []int) regions {
	n := len(classes)
	areas := regions{names: append(slices.Clone(classes), "other classes"), cells: predicted.Classes}
	for class := range areas.names {
		areas.pens = append(areas.pens, markPen(class))
	}
	for _, class := range actual {
		areas.actual = append(areas.actual, min(class, n))
	}
	probability := func(cell, class int) float64 { return float64(predicted.Probabilities[cell*n+class]) }
	for cell, class := range areas.cells {
		sure := max(probability(cell, class)-1/float64(n), 0) / (1 - 1/float64(n))
		areas.colors = append(areas.colors, tint(areas.pens[class].color, 0.03+math.Round(20*sure)/100))
	}
	areas.crossing = func(from, to int) float64 {
		a, b := areas.cells[from], areas.cells[to]
		lead, lag := probability(from, a)-probability(from, b), probability(to, b)-probability(to, a)
		return (lead + 1e-9) / (lead + lag + 2e-9)
	}
	return areas
}

func bandRegions(predicted, actual []float64) (areas regions) {
	low, high := slices.Min(actual), slices.Max(actual)
	step := roundStep(max((high-low)/float64(len(ramp)-1), math.Abs(high)*1e-9, 1e-300))
	low = math.Floor(low/step) * step
	bands := min(int((high-low)/step)+1, len(ramp))
	band := func(y float64) int { return int(min(max((y-low)/step, 0), float64(bands-1))) }
	for i := range bands {
		name := "from " + tickLabel(low+float64(i)*step)
		if i == 0 {
			name = "below " + tickLabel(low+step)
		}
		areas.names, areas.pens = append(areas.names, name), append(areas.pens, dotPen(ramp[i*(len(ramp)-1)/max(bands-1, 1)], 4.6))
	}
	for _, y := range actual {
		areas.actual = append(areas.actual, band(y))
	}
	for _, y := range predicted {
		areas.cells, areas.colors = append(areas.cells, band(y)), append(areas.colors, tint(areas.pens[band(y)].color, 0.25))
	}
	areas.crossing = func(from, to int) float64 {
		border := low + float64(max(areas.cells[from], areas.cells[to]))*step
		return min(max((border-predicted[from])/(predicted[to]-predicted[from]), 0), 1)
	}
	return areas
}

func (areas regions) draw(p *plane) *picture {
	c, img := newChart(p.x.column.Name, p.y.column.Name), image.NewNRGBA(image.Rect(0, 0, gridSide, gridSide))
	for cell, shade := range areas.colors {
		img.SetNRGBA(cell%gridSide, gridSide-1-cell/gridSide, shade)
	}
	c.Add(plotter.NewImage(img, p.x.low, p.y.low, p.x.high, p.y.high))
	c.add("", pen{color: grey, width: 1}, areas.borders(p)...)
	points := make([][]point, len(areas.names))
	for row, region := range areas.actual {
		points[region] = append(points[region], p.rows[row])
	}
	for region, name := range areas.names {
		if len(areas.names) > widestMatrix+1 {
			name = ""
		}
		if mark := areas.pens[region]; points[region] != nil {
			if len(p.rows) < fewRows {
				mark = mark.enlarged()
			}
			c.add(name, mark, points[region])
		}
	}
	p.x.ready(&c.X, lettersAcross/max(len(p.x.column.Levels), 1))
	p.y.ready(&c.Y, 12)
	return c.draw()
}

// borders traces the edges of the regions, through each square of four neighbouring cells.
func (areas regions) borders(p *plane) (lines [][]point) {
	const mostLines = 6000 // past this they would be a scribble, and the colours say enough
	for cell := range gridSide * (gridSide - 1) {
		if cell%gridSide == gridSide-1 {
			continue
		}
		corners := [...]int{cell, cell + 1, cell + gridSide + 1, cell + gridSide, cell}
		var line []point
		for i, from := range corners[:4] {
			if to := corners[i+1]; areas.cells[from] != areas.cells[to] {
				a, b, share := p.centre(from), p.centre(to), areas.crossing(from, to)
				line = append(line, point{X: a.X + share*(b.X-a.X), Y: a.Y + share*(b.Y-a.Y)})
			}
		}
		if line != nil {
			lines = append(lines, line)
		}
	}
	if len(lines) > mostLines {
		return nil
	}
	return lines
}
