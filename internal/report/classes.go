package report

import (
	"cmp"
	"fmt"
	"image"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"

	"example.com/nnctl/internal/plain"
	"example.com/nnctl/model"
)

const (
	// widestMatrix is the most classes whose confusion matrix is a table. More make an image.
	widestMatrix = 12
	mostMistakes = 10
)

// classes shows the predictions of classes. The boundary is one figure, or none.
func (r *report) classes(boundary []figure) section {
	g, known := r.shown, len(r.Model.Encoding.Classes)
	s := section{Title: "Predictions", Intro: r.source()}
	classes := figure{Title: "Each class", Table: classTable(g.ByClass(), len(g.Labels) > widestMatrix),
		Caption: "Precision is the share of a class's predictions that are right. Recall is the share of its rows that are found."}
	curves := []figure{rocFigure(g.Evaluation, known), calibrationFigure(g.Evaluation, known)}
	if len(g.Labels) <= widestMatrix {
		matrix := confusionTable(g.Evaluation)
		classes.Wide = matrix.Wide
		for i := range boundary {
			boundary[i].Wide, boundary[i].Tall = matrix.Wide, !matrix.Wide
		}
		s.Figures = slices.Concat(boundary, []figure{matrix, classes}, curves)
		return s
	}
	classes.Title, classes.Wide, classes.Folded = fmt.Sprintf("Each of the %d classes", len(g.Labels)), true, true
	s.Figures = slices.Concat(boundary, []figure{confusionImage(g.Evaluation), mistakes(g.Evaluation)}, curves, []figure{classes})
	return s
}

func classTable(scores []model.ClassScore, numbered bool) *table {
	t := &table{Header: []string{"class", "rows", "precision", "recall", "F1"}}
	for i, s := range scores {
		if numbered {
			s.Label = fmt.Sprintf("%d. %s", i+1, s.Label)
		}
		t.add(s.Label, s.Rows, plain.Share(s.Precision, s.Predicted), plain.Share(s.Recall, s.Rows), fmt.Sprintf("%.3f", s.F1))
	}
	return t
}

func confusionTable(e *model.Evaluation) figure {
	counts, scores := e.Confusion(), e.ByClass()
	t := &table{Class: "matrix", Header: append([]string{"actual\u00a0↓ predicted\u00a0→"}, e.Labels[:len(counts[0])]...)}
	for class, row := range counts {
		cells := []any{e.Labels[class]}
		for _, n := range row {
			c := cell{Text: grouped(n), Shade: percent(float64(n), float64(scores[class].Rows))}
			if n == 0 {
				c.Class = "aside"
			} else if c.Shade > 72 {
				c.Class = "dark"
			}
			cells = append(cells, c)
		}
		t.add(cells...)
	}
	return figure{Title: "Confusion matrix", Table: t, Wide: len(counts) > 5,
		Caption: "Rows by their actual and their predicted class. The darker a cell, the larger its share of the actual class."}
}

func confusionImage(e *model.Evaluation) figure {
	counts, scores := e.Confusion(), e.ByClass()
	across, down := len(counts[0]), len(counts)
	// Past what a chart can show, a pixel stands for a square of cells, and takes the darkest.
	side := (down + 199) / 200
	img := image.NewNRGBA(image.Rect(0, 0, (across+side-1)/side, (down+side-1)/side))
	for class, row := range counts {
		for predicted, n := range row {
			shade := tint(hues[0], math.Ceil(15*math.Sqrt(float64(n)/float64(max(scores[class].Rows, 1))))/15)
			if was := img.NRGBAAt(predicted/side, class/side); was.A == 0 || shade.R < was.R {
				img.SetNRGBA(predicted/side, class/side, shade)
			}
		}
	}
	c := newChart("predicted class, by its number", "actual class, by its number")
	c.Sharp, c.X.Tick.Marker = true, plot.TickerFunc(wholeTicks)
	c.Y.Tick.Marker = plot.TickerFunc(func(low, high float64) []plot.Tick { // the first class is at the top
		ticks := wholeTicks(-high, -low)
		for i := range ticks {
			ticks[i].Value *= -1
		}
		return ticks
	})
	c.Add(plotter.NewImage(img, 0.5, -float64(down)-0.5, float64(across)+0.5, -0.5))
	return figure{Title: "Confusion matrix", Picture: c.draw(),
		Caption: "The darker a cell, the larger its share of the actual class. The table of classes below has their numbers."}
}

// mistakes lists the largest counts off the confusion matrix's diagonal.
func mistakes(e *model.Evaluation) figure {
	type mistake struct{ actual, predicted, rows int }
	var all []mistake
	for actual, row := range e.Confusion() {
		for predicted, rows := range row {
			if rows > 0 && actual != predicted {
				all = append(all, mistake{actual, predicted, rows})
			}
		}
	}
	f := figure{Title: "The commonest mistakes"}
	if all == nil {
		f.Caption = "There are none."
		return f
	}
	slices.SortStableFunc(all, func(a, b mistake) int { return cmp.Compare(b.rows, a.rows) })
	f.Table = &table{Header: []string{"actual", "taken for", "rows"}}
	for _, m := range all[:min(len(all), mostMistakes)] {
		f.Table.add(e.Labels[m.actual], cell{Text: e.Labels[m.predicted], Class: "name"}, m.rows)
	}
	return f
}
