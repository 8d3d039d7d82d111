package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/plot"

	"example.com/nnctl/model"
)

const (
	mostROCs        = 6
	calibrationBins = 10
)

// newSquare starts a chart of one share against another, with its diagonal.
func newSquare(xTitle, yTitle, diagonal string) *chart {
	c := newChart(xTitle, yTitle)
	c.X.Tick.Marker, c.Y.Tick.Marker = plot.TickerFunc(percentTicks), plot.TickerFunc(percentTicks)
	c.add(diagonal, guide, []point{{}, {X: 1, Y: 1}})
	return c
}

func rocFigure(e *model.Evaluation, known int) figure {
	f := figure{Title: "ROC curve", Caption: "What each threshold on a class's probability finds, against its false alarms. The upper left corner is perfect."}
	scores := e.ByClass()
	var classes []int
	for class, s := range scores[:known] {
		if 0 < s.Rows && s.Rows < len(e.Rows) && (known > 2 || class == 1) {
			classes = append(classes, class)
		}
	}
	if classes == nil {
		f.Caption = "It needs rows of two classes."
		return f
	}
	if len(classes) > mostROCs {
		slices.SortStableFunc(classes, func(a, b int) int { return cmp.Compare(scores[a].F1, scores[b].F1) })
		classes, f.Caption = classes[:mostROCs], fmt.Sprintf("The %d classes with the lowest F1, each against the rest. %s", mostROCs, f.Caption)
	}
	c := newSquare("false positive rate", "true positive rate", "chance")
	for i, class := range classes {
		c.add(fmt.Sprintf("%s: AUC %.3f", shorten(e.Labels[class], 24), e.ClassAUC(class)), linePen(i), roc(e, known, class))
	}
	f.Picture = c.draw()
	return f
}

// roc returns the curve of a class against the rest, without the steps that are too small to see.
func roc(e *model.Evaluation, known, class int) []point {
	var inside, outside []float32
	for i, actual := range e.TrueClasses {
		if p := e.Probabilities[i*known+class]; actual == class {
			inside = append(inside, p)
		} else {
			outside = append(outside, p)
		}
	}
	thresholds := slices.Concat(inside, outside)
	for _, probabilities := range [][]float32{inside, outside, thresholds} {
		slices.Sort(probabilities)
	}
	reaching := func(probabilities []float32, threshold float32) float64 {
		below, _ := slices.BinarySearch(probabilities, threshold)
		return 1 - float64(below)/float64(len(probabilities))
	}
	const visible = 0.004
	curve, previous := []point{{}}, point{}
	far := func(a, b point) bool { return b.X-a.X+b.Y-a.Y >= visible }
	for _, threshold := range slices.Backward(slices.Compact(thresholds)) {
		next := point{X: reaching(outside, threshold), Y: reaching(inside, threshold)}
		if far(previous, next) {
			curve = append(curve, previous, next)
		} else if far(curve[len(curve)-1], next) {
			curve = append(curve, next)
		}
		previous = next
	}
	return slices.Compact(append(curve, previous))
}

// A bin is the rows whose probabilities are alike.
type bin struct{ rows, hits, sum float64 }

// calibration bins the probability of the second of two classes, or else that of the class predicted.
func calibration(e *model.Evaluation, known int) []bin {
	bins := make([]bin, calibrationBins)
	for i, class := range e.Classes {
		if known == 2 {
			class = 1
		}
		p := float64(e.Probabilities[i*known+class])
		b := &bins[min(int(p*calibrationBins), calibrationBins-1)]
		b.rows, b.sum = b.rows+1, b.sum+p
		if e.TrueClasses[i] == class {
			b.hits++
		}
	}
	return slices.DeleteFunc(bins, func(b bin) bool { return b.rows == 0 })
}

// interval is Wilson's, at 95%, for the share of hits.
func (b bin) interval() (low, high float64) {
	const z = 1.96
	centre := (b.hits + z*z/2) / (b.rows + z*z)
	reach := z / (b.rows + z*z) * math.Sqrt(b.hits*(b.rows-b.hits)/b.rows+z*z/4)
	return max(centre-reach, 0), min(centre+reach, 1)
}

func calibrationFigure(e *model.Evaluation, known int) figure {
	xTitle, yTitle := "probability given to the predicted class", "share that is right"
	if known == 2 {
		xTitle, yTitle = "probability given to the class "+e.Labels[1], "share of rows in that class"
	}
	var points []point
	var bars [][]point
	for _, b := range calibration(e, known) {
		at := point{X: b.sum / b.rows, Y: b.hits / b.rows}
		low, high := b.interval()
		points, bars = append(points, at), append(bars, []point{{X: at.X, Y: low}, {X: at.X, Y: high}})
	}
	c := newSquare(xTitle, yTitle, "perfect")
	c.add("", pen{color: tint(hues[0], 0.35), width: 2}, bars...)
	c.add("", pen{color: hues[0], width: 1}, points)
	c.add("rows of like probability", dotPen(hues[0], 6), points)
	return figure{Title: "Calibration", Picture: c.draw(),
		Caption: "On the diagonal, a probability of 80% comes true 80% of the time. The bars are 95% intervals: long ones have few rows."}
}
