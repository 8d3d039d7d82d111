package data

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"example.com/nnctl/internal/plain"
)

// A bundle is rows that stay together: a group, or a single row.
type bundle struct{ id, rows, stratum, part int32 }

// deal shares ascending rows among parts of the given sizes. If firstTrains, the first part gets every class it can.
func (p *Problem) deal(rows, sizes []int, how Split, seed uint64, firstTrains bool) ([][]int, error) {
	bundles, bundleOf, err := p.bundle(rows, how.Group)
	if err != nil {
		return nil, err
	}
	switch how.Order {
	case FileOrder:
		cut(bundles, sizes)
	case Shuffled, "":
		bundles = byStratum(bundles, rand.New(rand.NewPCG(seed, uint64(len(rows)))))
		interleave(bundles, sizes, len(rows))
		if firstTrains && p.Classes != nil {
			coverClasses(bundles, len(p.Classes))
		}
	default:
		return nil, fmt.Errorf("data.split.order: %q is neither shuffled nor file", how.Order)
	}
	if !fillEmpty(bundles, sizes, how.Order == FileOrder) {
		return nil, fmt.Errorf("data.split.group: column %q has %s, too few to give each part one",
			how.Group, plain.Count(len(bundles), "group"))
	}
	partOf, parts := make([]int32, len(bundles)), make([][]int, len(sizes))
	for _, b := range bundles {
		partOf[b.id] = b.part
	}
	for part, size := range sizes {
		parts[part] = slices.Grow(parts[part], size)
	}
	for i, row := range rows {
		part := partOf[bundleOf[i]]
		parts[part] = append(parts[part], row)
	}
	return parts, nil
}

// bundle returns the bundles in the file's order, and the bundle of each row. A row with no group stands alone.
func (p *Problem) bundle(rows []int, group string) (bundles []bundle, bundleOf []int32, err error) {
	var groups *Column
	if group != "" {
		if groups, err = p.Table.Find(group); err != nil {
			return nil, nil, fmt.Errorf("data.split.group: %w", err)
		}
		if groups.Fault != nil {
			return nil, nil, groups.Fault
		}
	}
	bundles, bundleOf = make([]bundle, 0, len(rows)), make([]int32, len(rows))
	stratum, ids := p.strata(rows), map[float64]int32{}
	for i, row := range rows {
		id := int32(len(bundles))
		if groups != nil && !groups.missing(row) {
			if known, ok := ids[groups.key(row)]; ok {
				id = known
			}
			ids[groups.key(row)] = id
		}
		if int(id) == len(bundles) {
			bundles = append(bundles, bundle{id: id, stratum: int32(stratum(row))})
		}
		bundles[id].rows++
		bundleOf[i] = id
	}
	return bundles, bundleOf, nil
}

// strata returns what puts a row with its like: its class, or the quantile of its target.
func (p *Problem) strata(rows []int) func(row int) int {
	if p.Classes != nil || len(rows) == 0 {
		return func(row int) int { return max(p.Class(row), 0) }
	}
	target := p.targets[0].Numbers
	sorted := sortedSample(pick(target, rows))
	edges := make([]float64, min(max(len(rows)/10, 1), 10)+1)
	for i := range edges {
		edges[i] = quantile(sorted, float64(i)/float64(len(edges)-1))
	}
	return func(row int) int { return binOf(edges, target[row]) }
}

// byStratum returns the bundles one stratum after another, and otherwise in random order.
func byStratum(bundles []bundle, random *rand.Rand) []bundle {
	var sizes []int
	for _, b := range bundles {
		for int(b.stratum) >= len(sizes) {
			sizes = append(sizes, 0)
		}
		sizes[b.stratum]++
	}
	strata := make([][]bundle, len(sizes))
	for _, b := range bundles {
		if strata[b.stratum] == nil {
			strata[b.stratum] = make([]bundle, 0, sizes[b.stratum])
		}
		strata[b.stratum] = append(strata[b.stratum], b)
	}
	shuffle(random, strata)
	bundles = bundles[:0]
	for _, stratum := range strata {
		shuffle(random, stratum)
		bundles = append(bundles, stratum...)
	}
	return bundles
}

// interleave gives each bundle to the part that is furthest behind its share. Any run of bundles is thus shared
// fairly, and single rows end at the exact sizes.
func interleave(bundles []bundle, sizes []int, total int) {
	owed := make([]int64, len(sizes)) // in rows × total
	for i := range bundles {
		b := &bundles[i]
		for part, size := range sizes {
			owed[part] += int64(size) * int64(b.rows)
		}
		b.part = int32(slices.Index(owed, slices.Max(owed)))
		owed[b.part] -= int64(total) * int64(b.rows)
	}
}

// cut gives each part a run of bundles. One that straddles two parts goes where its middle falls.
func cut(bundles []bundle, sizes []int) {
	part, room := 0, sizes[0]
	for i := range bundles {
		for 2*room < int(bundles[i].rows) && part+1 < len(sizes) {
			part++
			room += sizes[part]
		}
		bundles[i].part = int32(part)
		room -= int(bundles[i].rows)
	}
}

// coverClasses swaps a bundle of each class that the first part lacks for one of the class that it has most of.
func coverClasses(bundles []bundle, classes int) {
	trained := make([][]*bundle, classes)
	for i := range bundles {
		if b := &bundles[i]; b.part == 0 {
			trained[b.stratum] = append(trained[b.stratum], b)
		}
	}
	for i := range bundles {
		b := &bundles[i]
		if len(trained[b.stratum]) > 0 {
			continue
		}
		most := slices.MaxFunc(trained, func(x, y []*bundle) int { return len(x) - len(y) })
		if len(most) < 2 {
			return
		}
		spare := most[0]
		trained[spare.stratum], trained[b.stratum] = most[1:], []*bundle{b}
		spare.part, b.part = b.part, 0
	}
}

// fillEmpty finds a bundle for each part that large groups have left with none, and reports whether it could.
func fillEmpty(bundles []bundle, sizes []int, inOrder bool) bool {
	counts := make([]int, len(sizes))
	for _, b := range bundles {
		counts[b.part]++
	}
	for part, size := range sizes {
		if size == 0 || counts[part] > 0 {
			continue
		}
		richest := slices.Index(counts, slices.Max(counts))
		if counts[richest] < 2 {
			return false
		}
		smallest, least := 0, int32(math.MaxInt32)
		for i, b := range bundles {
			if int(b.part) == richest && b.rows < least {
				smallest, least = i, b.rows
			}
		}
		bundles[smallest].part = int32(part)
		counts[richest], counts[part] = counts[richest]-1, 1
	}
	if inOrder {
		next := 0
		for part, count := range counts {
			for range count {
				bundles[next].part = int32(part)
				next++
			}
		}
	}
	return true
}
