package model

import (
	"math/bits"
	"math/rand/v2"

	"example.com/nnctl/layer"
)

// The fewest inputs that are worth a thread's while to copy, and to encode from a table too large to cache.
const bandCopied, bandEncoded = 1 << 12, 1 << 8

// A loader fills a learner's batches. In a large one each thread fetches the band of rows that it
// will go on to work with.
type loader struct {
	from    *examples
	network *layer.Network
	threads int

	batch *Batch
	picks []int
	bands int
}

func (l *loader) load(b *Batch, rows []int) {
	inputs := layer.Floats(b.Input)
	cached := l.from.inputs != nil
	if cached && len(rows) == 1 {
		copyRow(inputs, l.from.inputs, rows[0])
		copyRow(layer.Floats(b.Target), l.from.targets, rows[0])
		return
	}
	band := bandEncoded
	if cached {
		band = bandCopied
	}
	if l.bands = min(l.threads, len(rows), len(inputs)/band); l.bands < 2 {
		l.from.load(b, rows)
		return
	}
	l.batch, l.picks = b, rows
	l.network.Parallel(l.bands, l)
}

func copyRow(dst, matrix []float32, row int) {
	start := row * len(dst)
	if len(dst) > 4 {
		copy(dst, matrix[start:])
		return
	}
	for i := range dst { // for so few, a call would take longer
		dst[i] = matrix[start+i]
	}
}

// Do fills one band.
func (l *loader) Do(band, _ int) {
	start, end := band*len(l.picks)/l.bands, (band+1)*len(l.picks)/l.bands
	inputs, outputs := l.network.Inputs(), l.network.Outputs()
	l.from.fill(layer.Floats(l.batch.Input)[start*inputs:end*inputs], layer.Floats(l.batch.Target)[start*outputs:end*outputs], l.picks[start:end], inputs)
}

// shuffle is that of Fisher and Yates. The calls in rand.Shuffle would be a twentieth of a one-row step.
func shuffle(order []int, seed uint64) {
	source := rand.NewPCG(seed, 0)
	for i := range order {
		j, _ := bits.Mul64(source.Uint64(), uint64(i+1))
		order[i], order[j] = order[j], order[i]
	}
}
