package report

import (
	"math/rand/v2"
	"slices"

	"example.com/nnctl/data"
)

// sample returns at most n of the numbers below size, ascending, and the same ones each time.
func sample(size, n int) []int {
	chosen := rand.New(rand.NewPCG(1, 1)).Perm(size)[:min(size, n)]
	slices.Sort(chosen)
	return chosen
}

// at returns the values at some indexes.
func at[T any](values []T, indexes []int) []T {
	if values == nil {
		return nil
	}
	picked := make([]T, len(indexes))
	for i, index := range indexes {
		picked[i] = values[index]
	}
	return picked
}

// pick returns a table of some rows.
func pick(t *data.Table, rows []int) *data.Table {
	picked := &data.Table{Source: t.Source, Lines: at(t.Lines, rows)}
	for _, c := range t.Columns {
		picked.Columns = append(picked.Columns, pickRows(c, rows))
	}
	return picked
}

func pickRows(c *data.Column, rows []int) *data.Column {
	picked := *c
	picked.Numbers, picked.Codes = at(c.Numbers, rows), at(c.Codes, rows)
	return &picked
}
