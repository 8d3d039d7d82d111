package data

import (
	"cmp"
	"math/rand/v2"
	"slices"
)

// The rows in the two looks at each column: most are cleared by the glance.
const glanceRows, closeLookRows = 128, 2048

// noteGiveaways points out a column that alone predicts a target, as one filled in after the fact does.
func (p *Problem) noteGiveaways() {
	if len(p.Schema.With(Input)) < 2 {
		return
	}
	rows := drawSome(p.Rows, closeLookRows)
	limit := 0.02 // R² of 0.98
	if p.Classes != nil {
		limit = 0.12 // about 97% right on two even classes
	}
	for _, target := range p.targets {
		var names []string
		for i, c := range p.Table.Columns {
			if p.Schema[i].Use != Input {
				continue
			}
			if left, sure := unexplained(c, target, rows[:min(len(rows), glanceRows)]); sure && left > 0.5 {
				continue
			}
			if left, sure := unexplained(c, target, rows); sure && left < limit {
				names = append(names, c.Name)
			}
		}
		if names != nil {
			p.note("one column alone nearly gives away the target %q: %s; if it is not known when a prediction "+
				"is needed, leave it out with --ignore", target.Name, quoted(names))
		}
	}
}

// drawSome returns up to n of the rows, in an order that is random but always the same.
func drawSome(rows []int, n int) []int {
	rows = slices.Clone(rows)
	shuffle(rand.New(rand.NewPCG(0, 0)), rows)
	return rows[:min(len(rows), n)]
}

// unexplained compares how far the target differs between rows that are neighbours in c, and between rows at random.
// The ratio is near 0 if c decides the target, and near 1 if it says nothing. The rows come in random order.
func unexplained(c, target *Column, rows []int) (ratio float64, sure bool) {
	sorted := slices.Clone(rows)
	slices.SortStableFunc(sorted, func(a, b int) int { return cmp.Compare(c.key(a), c.key(b)) })
	var near, far float64
	pairs, differing := 0, 0
	for i := 1; i < len(rows); i++ {
		if a, b := sorted[i-1], sorted[i]; c.Numbers != nil || c.Codes[a] == c.Codes[b] {
			near, pairs = near+target.distance(a, b), pairs+1
		}
		if d := target.distance(rows[i-1], rows[i]); d > 0 {
			far, differing = far+d, differing+1
		}
	}
	return near / float64(pairs) / (far / float64(len(rows)-1)), 2*pairs >= len(rows) && differing >= 12
}

func (c *Column) distance(a, b int) float64 {
	d := c.key(a) - c.key(b)
	if c.Numbers == nil {
		return min(d*d, 1)
	}
	return d * d
}
