package data

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"example.com/nnctl/internal/plain"
)

// Split says how rows are shared out. The shares add up to 1.
type Split struct {
	Train      float64 `json:"train,omitempty" min:"0" max:"1" doc:"the share of rows to learn from"`
	Validation float64 `json:"validation,omitempty" min:"0" max:"1" doc:"the share of rows that chooses the best epoch"`
	Test       float64 `json:"test,omitempty" min:"0" max:"1" doc:"the share of rows kept for the final score"`
	Order      Order   `json:"order,omitempty" enum:"shuffled,file" doc:"file takes the parts in the file's order, for time series; shuffled if absent"`
	Group      string  `json:"group,omitempty" doc:"a column whose equal values stay in one part; it is no input"`
	TestSeed   *uint64 `json:"test_seed,omitempty" doc:"picks the test rows, so that seed can vary all else; seed if absent"`
}

// Order is the order in which rows are shared out.
type Order string

// The orders.
const (
	Shuffled  Order = "shuffled"
	FileOrder Order = "file"
)

// MaxFolds is the most folds that rows may be cut into.
const MaxFolds = 250

// Parts are rows of a table, each list ascending.
type Parts struct{ Train, Validation, Test []int }

// Split shares out the problem's rows. Each part gets its exact share, and unless the rows keep the file's order,
// its share of each class or of each tenth of the target's range. Groups make both as near as they allow.
func (p *Problem) Split(split Split, seed uint64) (Parts, error) {
	if p.untrainable != nil {
		return Parts{}, p.untrainable
	}
	sizes, err := split.sizes(len(p.Rows))
	if err != nil {
		return Parts{}, err
	}
	testSeed := *cmp.Or(split.TestSeed, &seed)
	dealt, err := p.deal(p.Rows, sizes, split, testSeed, true)
	if err != nil {
		return Parts{}, err
	}
	parts := Parts{dealt[0], dealt[1], dealt[2]}
	if testSeed == seed {
		return parts, nil
	}
	return p.redraw(parts, split, seed)
}

// Redraw keeps the test rows, and shares out the others again in the same sizes,
// by the order and group of the problem's spec.
func (p *Problem) Redraw(parts Parts, seed uint64) (Parts, error) {
	return p.redraw(parts, p.manner(), seed)
}

func (p *Problem) redraw(parts Parts, how Split, seed uint64) (Parts, error) {
	rows := slices.Concat(parts.Train, parts.Validation)
	slices.Sort(rows)
	drawn, err := p.deal(rows, []int{len(parts.Train), len(parts.Validation)}, how, seed, true)
	if err != nil {
		return Parts{}, err
	}
	return Parts{drawn[0], drawn[1], parts.Test}, nil
}

// Folds cuts rows into k folds of even size, by the order and group of the problem's spec.
// The Validation of each result is one fold, and its Train is all the others.
func (p *Problem) Folds(rows []int, k int, seed uint64) ([]Parts, error) {
	if k < 2 || k > MaxFolds {
		return nil, fmt.Errorf("the number of folds is %d, and must be from 2 to %d", k, MaxFolds)
	}
	if len(rows) < k {
		return nil, fmt.Errorf("too few rows for %d folds: there are %d", k, len(rows))
	}
	rows = slices.Sorted(slices.Values(rows))
	held, err := p.deal(rows, apportion(len(rows), slices.Repeat([]float64{1}, k)), p.manner(), seed, false)
	folds := make([]Parts, len(held))
	for i, fold := range held {
		folds[i] = Parts{Train: without(rows, fold), Validation: fold}
	}
	return folds, err
}

// Groups returns how many groups the spec's split keeps together, which is the number of rows if it names none.
func (p *Problem) Groups() int {
	bundles, _, err := p.bundle(p.Rows, p.manner().Group)
	if err != nil {
		return len(p.Rows) // Split reports it
	}
	return len(bundles)
}

func (p *Problem) manner() Split { return *cmp.Or(p.Spec.Split, &Split{}) }

// without returns the rows that are not among some of them. Both lists ascend.
func without(rows, some []int) []int {
	rest := make([]int, 0, len(rows)-len(some))
	for _, row := range rows {
		if len(some) > 0 && some[0] == row {
			some = some[1:]
		} else {
			rest = append(rest, row)
		}
	}
	return rest
}

// sizes returns the number of rows in training, validation and test.
func (s Split) sizes(rows int) ([]int, error) {
	shares := []float64{s.Train, s.Validation, s.Test}
	if sum := s.Train + s.Validation + s.Test; !(math.Abs(sum-1) < 0.011) || slices.Min(shares) < 0 { // 0.33 is a third
		return nil, fmt.Errorf("data.split: the shares %g, %g and %g must be from 0 to 1 and add up to 1", s.Train, s.Validation, s.Test)
	}
	if s.Train == 0 {
		return nil, errors.New("data.split.train: the share must be above 0")
	}
	sizes := apportion(rows, shares)
	for i, name := range []string{"training", "validation", "test"} {
		if shares[i] > 0 && sizes[i] == 0 {
			return nil, fmt.Errorf("too few rows for the split: a share of %g of %s leaves none for %s; "+
				"add rows or change data.split", shares[i], plain.Count(rows, "row"), name)
		}
	}
	return sizes, nil
}

// apportion rounds each share of n down, and gives what is left to those that lost the most.
func apportion(n int, shares []float64) []int {
	var sum float64
	for _, share := range shares {
		sum += share
	}
	sizes, lost, left := make([]int, len(shares)), make([]float64, len(shares)), n
	for i, share := range shares {
		exact := math.Round(share/sum*float64(n)*1e6) / 1e6 // 0.3 is not quite three tenths
		sizes[i], lost[i] = int(exact), math.Round(math.Mod(exact, 1)*1e6)
		left -= sizes[i]
	}
	for range left {
		i := slices.Index(lost, slices.Max(lost))
		sizes[i], lost[i] = sizes[i]+1, -1
	}
	return sizes
}

func shuffle[T any](random *rand.Rand, items []T) {
	random.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
}
