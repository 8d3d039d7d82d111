package report

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/plot"

	"example.com/nnctl/model"
)

// Tuning is the result of a search for settings.
type Tuning struct {
	// Metric is what the candidates were ranked by.
	Metric *model.Metric
	// Method is a sentence that says which rows the scores come from.
	Method string
	// Settings are the paths that were varied, such as "layers.0.units".
	Settings []string
	// Candidates are ranked: the best first, and those that failed last.
	Candidates []Candidate
}

// A Candidate is one choice of settings, and how it scored.
type Candidate struct {
	// Values has one for each of the settings, as typed.
	Values []string
	// Score is the mean over the repeats or folds, and Spread their standard deviation, or 0.
	Score, Spread float64
	// Parameters is 0 if it is not known.
	Parameters int
	// Failure says why there is no score, or is "".
	Failure string
}

const mostRanked, mostListed = 10, 1000

func (t *Tuning) section() section {
	if t == nil || len(t.Candidates) == 0 {
		return section{}
	}
	s := section{Title: "Tuning", Intro: t.Method}
	s.Figures = []figure{{Title: "Ranking", Wide: true, Table: t.table(0, mostRanked)}}
	if len(t.Candidates) > mostRanked {
		rest := t.table(mostRanked, mostListed)
		s.Figures = append(s.Figures, figure{Title: "The next " + count(len(rest.Rows), "candidate"), Wide: true, Folded: true, Table: rest})
	}
	scored := slices.DeleteFunc(slices.Clone(t.Candidates), func(candidate Candidate) bool { return candidate.Failure != "" })
	if len(scored) == 0 {
		return s
	}
	if len(scored) > mostListed {
		scored, s.Intro = scored[:mostListed], s.Intro+" The best "+grouped(mostListed)+" are shown."
	}
	for i := range t.Settings {
		s.Figures = append(s.Figures, t.figure(i, scored))
	}
	return s
}

func (t *Tuning) table(from, to int) *table {
	ranking := &table{Class: "ranking", Header: slices.Concat([]string{"rank", t.Metric.Title}, t.Settings, []string{"parameters"})}
	for i, candidate := range t.Candidates[from:min(to, len(t.Candidates))] {
		result := cell{Text: score(t.Metric.Name, candidate.Score)}
		if candidate.Failure != "" {
			result = cell{Text: "failed: " + shorten(candidate.Failure, 120), Class: "name aside"}
		} else if candidate.Spread > 0 {
			result.Text += " ± " + score(t.Metric.Name, candidate.Spread)
		}
		row := []any{from + i + 1, result}
		for _, value := range candidate.Values {
			row = append(row, shorten(value, 120))
		}
		if candidate.Parameters > 0 {
			ranking.add(append(row, candidate.Parameters)...)
		} else {
			ranking.add(append(row, undefined)...)
		}
	}
	return ranking
}

// figure plots the candidates' scores against one setting.
func (t *Tuning) figure(setting int, candidates []Candidate) figure {
	var values []string
	for _, candidate := range candidates {
		if value := candidate.Values[setting]; !slices.Contains(values, value) {
			values = append(values, value)
		}
	}
	places, numeric := numbersOf(values)
	var points, best []point
	var bars [][]point
	for _, candidate := range candidates {
		at := point{X: places[slices.Index(values, candidate.Values[setting])], Y: candidate.Score}
		points = append(points, at)
		if !slices.ContainsFunc(best, func(p point) bool { return p.X == at.X }) {
			best, bars = append(best, at), append(bars, []point{{X: at.X, Y: at.Y - candidate.Spread}, {X: at.X, Y: at.Y + candidate.Spread}})
		}
	}
	c := newChart(t.Settings[setting], t.Metric.Title)
	c.add("", pen{color: tint(hues[0], 0.35), width: 2}, bars...)
	if len(points) > len(best) {
		c.add("other candidates", dotPen(grey, 4).faded(0.5), points)
	}
	c.add("best with each value", dotPen(hues[0], 6), best)
	c.add("best of all", pen{color: hues[1], width: 0.8, mark: marks[5]}.enlarged(), best[:1])
	scoreAxis(&c.Y, t.Metric.Name)
	f := figure{Title: t.Settings[setting], Caption: c.settingAxis(values, places, numeric), Picture: c.draw()}
	if candidates[0].Spread > 0 {
		f.Caption += "A bar reaches one standard deviation each way."
	}
	return f
}

// settingAxis lays a setting's values along the chart. If their names do not fit, it numbers them, and returns the key.
func (c *chart) settingAxis(values []string, places []float64, numeric bool) (key string) {
	room := lettersAcross/len(values) - 1
	if !numeric && !slices.ContainsFunc(values, func(value string) bool { return len(value) > room }) {
		useNames(&c.X, values, room)
		return ""
	}
	if numeric && useLog(&c.X) {
		c.XTitle += ", on a log scale"
	} else if !slices.ContainsFunc(places, func(x float64) bool { return x != math.Round(x) }) {
		c.X.Tick.Marker = plot.TickerFunc(wholeTicks)
	}
	pad(&c.X, 0.06)
	if !numeric {
		for i, value := range values[:min(len(values), 2*mostRanked)] {
			key += fmt.Sprintf("Value %d is %s. ", i, shorten(value, 80))
		}
	}
	return key
}

// numbersOf returns the values as numbers if all are, and otherwise their positions.
func numbersOf(values []string) (places []float64, numeric bool) {
	numeric = true
	for _, value := range values {
		x, err := strconv.ParseFloat(value, 64)
		places, numeric = append(places, x), numeric && err == nil && math.Abs(x) < 1e100
	}
	for i := range places {
		if !numeric {
			places[i] = float64(i)
		}
	}
	return places, numeric
}
