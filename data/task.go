package data

import (
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"

	"example.com/nnctl/data/internal/value"
	"example.com/nnctl/internal/plain"
)

// MaxClasses is the most classes that a target may have.
const MaxClasses = 1000

// settleTarget finds the task, the usable rows and the classes.
func (p *Problem) settleTarget() (err error) {
	if p.Spec.Task == "" {
		var reason string
		p.Spec.Task, reason = p.inferTask()
		p.note("the task is %s, as %s (--task overrides this)", p.Spec.Task, reason)
	}
	if p.Spec.Task == Classification && len(p.Spec.Target) > 1 {
		return fmt.Errorf("classification takes one target, not %s: train a model for each", quoted(p.Spec.Target))
	}
	targets := make([]*Column, len(p.Spec.Target))
	for i, name := range p.Spec.Target {
		if targets[i], err = p.convertTarget(p.position(name)); err != nil {
			return err
		}
	}
	var weight *Column
	if p.Spec.Weight != "" {
		if weight, err = p.convert(p.position(p.Spec.Weight), Numeric); err != nil {
			return fmt.Errorf("data.weight: %w", err)
		}
	}
	if p.Truth, err = newTruth(p.Table, targets, weight); err != nil {
		return err
	}
	p.Notes = append(p.Notes, p.Tally.Notes()...)
	if weightless := p.Table.Len() - len(p.Rows) - p.Tally.rows(); weightless > 0 {
		p.note("column %q: %s with a weight of 0; left out", p.Spec.Weight, plain.Count(weightless, "row"))
	}
	if len(p.Rows) == 0 {
		return fmt.Errorf("%s has no row to learn from: each lacks its target %s, or has a weight of 0",
			p.Table.name(), quoted(p.Spec.Target))
	}
	if p.Spec.Task == Classification {
		return p.findClasses()
	}
	for _, c := range targets {
		if !p.exact && len(p.Rows) > 1 && !c.varies(p.Rows) {
			return fmt.Errorf("%s: the target %q is %s in every row, so there is nothing to learn",
				p.Table.name(), c.Name, c.Text(p.Rows[0]))
		}
	}
	return nil
}

func (p *Problem) convertTarget(position int) (*Column, error) {
	c := p.Table.Columns[position]
	switch {
	case c.Kind == Date:
		return nil, fmt.Errorf("%s: the target %q holds dates; choose another with --target, or make it a number of days",
			p.Table.name(), c.Name)
	case p.Spec.Task == Regression:
		converted, err := p.convert(position, Numeric)
		if err != nil && c.Fault == nil {
			err = fmt.Errorf("regression needs a numeric target: %w", err)
		}
		return converted, err
	case c.Kind == Boolean:
		return p.convert(position, Boolean)
	}
	if err := p.Table.checkFinite(c); err != nil {
		return nil, err
	}
	return p.convert(position, Categorical)
}

// findClasses orders the labels of the usable rows.
func (p *Problem) findClasses() error {
	target := p.targets[0]
	for level, count := range target.countsIn(p.Rows) {
		if count > 0 {
			p.Classes = append(p.Classes, target.Levels[level])
		}
	}
	first, err := strconv.Atoi(value.Label(p.Classes[0]))
	single := fmt.Errorf("%s: the target %q has a single class, %q, and classification needs two or more",
		p.Table.name(), target.Name, p.Classes[0])
	switch n := len(p.Classes); {
	case n == 1 && err == nil && 0 <= first && first < MaxClasses: // a lesson's examples
		p.Classes = nil
		for class := range max(first, 1) + 1 {
			p.Classes = append(p.Classes, strconv.Itoa(class))
		}
		if len(p.Rows) > 1 {
			p.untrainable = single
		}
	case n == 1:
		return single
	case n > MaxClasses || n == len(p.Rows) && n > 50:
		return fmt.Errorf("%s: the target %q has %d different values in %d rows, too many for classes (the limit is %d); "+
			"choose another with --target, or use --task regression", p.Table.name(), target.Name, n, len(p.Rows), MaxClasses)
	}
	p.Classes = pick(p.Classes, labelOrder(p.Classes, p.Schema[p.position(target.Name)].Decimal))
	p.matchClasses(p.Classes)
	return nil
}

// countsIn returns how many of the rows hold each level.
func (c *Column) countsIn(rows []int) []int {
	counts := make([]int, len(c.Levels))
	for _, row := range rows {
		if code := c.Codes[row]; code >= 0 {
			counts[code]++
		}
	}
	return counts
}

func pick[T any](from []T, indexes []int) []T {
	picked := make([]T, len(indexes))
	for i, index := range indexes {
		picked[i] = from[index]
	}
	return picked
}

func (p *Problem) inferTask() (task Task, reason string) {
	c := p.Table.Columns[p.position(p.Spec.Target[0])]
	switch {
	case len(p.Spec.Target) > 1:
		return Regression, "there are several targets"
	case c.Numbers == nil:
		return Classification, fmt.Sprintf("%q holds labels", c.Name)
	}
	counts := map[float64]int{}
	for _, x := range c.Numbers {
		if math.IsNaN(x) {
			continue
		}
		if counts[x]++; x != math.Trunc(x) || len(counts) > MaxClasses {
			return Regression, fmt.Sprintf("%q holds quantities", c.Name)
		}
	}
	if len(counts) == 0 || c.Len() == 1 {
		return Regression, fmt.Sprintf("%q is a number", c.Name)
	}
	values := slices.Sorted(maps.Keys(counts))
	task, like := Regression, "a count or a score"
	if looksLikeCodes(c.Name, values, counts, c.Len()-c.Missing()) {
		task, like = Classification, "codes of classes"
	}
	return task, fmt.Sprintf("%q holds %s from %.0f to %.0f, like %s",
		c.Name, plain.Count(len(values), "whole number"), values[0], values[len(values)-1], like)
}

var namesAClass = regexp.MustCompile(`(?i)(^|[^a-z])(class|classe|clase|klasse|label|category|type|tipo|species|digit)($|[^a-z])`)

// looksLikeCodes tells whole numbers that name classes from those that measure something.
// A count or a score thins out towards its top; codes have no such shape, and if many are numbered in a row.
func looksLikeCodes(name string, values []float64, counts map[float64]int, rows int) bool {
	n := len(values)
	sizes := make([]int, n)
	for i, x := range values {
		sizes[i] = counts[x]
	}
	fromStart := values[0] == 0 || values[0] == 1
	switch {
	case n <= 2 || namesAClass.MatchString(name) && rows >= 2*n:
		return true
	case rows < 3*n:
		return false
	case n <= 4 || n == 5 && fromStart:
		return true
	case n <= 10:
		return !thinsOut(sizes)
	}
	unbroken := values[n-1]-values[0] == float64(n-1)
	return fromStart && unbroken && rows >= 5*n && 3*slices.Min(sizes) >= slices.Max(sizes)
}

// thinsOut reports whether the sizes rise to one peak and fall to a small tail, give or take chance.
func thinsOut(sizes []int) bool {
	peak := slices.Index(sizes, slices.Max(sizes))
	for i := 1; i < len(sizes); i++ {
		rise := float64(sizes[i] - sizes[i-1])
		if i <= peak {
			rise = -rise
		}
		if rise > 2*math.Sqrt(float64(sizes[i]+sizes[i-1])) {
			return false
		}
	}
	return 5*sizes[len(sizes)-1] < sizes[peak]
}
