package layer

import (
	"reflect"

	"gorgonia.org/tensor"

	"example.com/nnctl/internal/kernel"
	"example.com/nnctl/internal/team"
)

// This file makes a pass faster at its two extremes, one row and many. It changes no result.

// An affine layer and a fusible one after it can run as one kernel on a single row.
type (
	affine  interface{ affine() *kernel.Affine }
	fusible interface{ activation() kernel.Activation }
)

// A rowwise layer keeps nothing and treats each row alone, so threads can share out a batch.
type rowwise interface{ rowwise() }

// ability returns l as a T. An outside layer that embeds one of ours inherits its methods but may
// compute something else, so it never qualifies.
func ability[T any](l Layer) (T, bool) {
	t, ok := l.(T)
	return t, ok && reflect.Indirect(reflect.ValueOf(l)).Type().PkgPath() == reflect.TypeFor[Pass]().PkgPath()
}

// fuse joins two steps on one row, if their layers allow.
func fuse(first, second *step) {
	product, isAffine := ability[affine](first.layer)
	function, isFusible := ability[fusible](second.layer)
	if isAffine && isFusible {
		first.withNext = product.affine().Fuse(function.activation(),
			[3][]float32{Floats(first.x), Floats(first.y), Floats(second.y)},
			[3][]float32{Floats(first.dx), Floats(first.dy), Floats(second.dy)})
		second.withPrevious = first.withNext
	}
}

// bandSize is the fewest numbers that are worth a thread's while.
const bandSize = 1 << 11

// banded stands in for a rowwise layer in one step, and gives each thread a band of the rows: the
// same band that it has in the products around, so that the numbers stay in its core's cache.
type banded struct {
	Layer
	team     *team.Team
	bands    []step
	backward bool
}

// share puts a step on the team's threads, if it is large and its layer allows.
func share(s *step, t *team.Team) {
	rows := Rows(s.x)
	n := min(t.Size(), rows, len(Floats(s.x))/bandSize)
	if _, ok := ability[rowwise](s.layer); !ok || n < 2 {
		return
	}
	b := &banded{Layer: s.layer, team: t}
	for i := range n {
		start, end := i*rows/n, (i+1)*rows/n
		band := func(whole *tensor.Dense) *tensor.Dense {
			if whole == nil {
				return nil
			}
			width := whole.Shape()[1]
			return view(Floats(whole)[start*width:], end-start, width)
		}
		b.bands = append(b.bands, step{x: band(s.x), y: band(s.y), dy: band(s.dy), dx: band(s.dx)})
	}
	s.layer = b
}

func (b *banded) Forward(_, _ *tensor.Dense) {
	b.backward = false
	b.team.Run(len(b.bands), b)
}

func (b *banded) Backward(_, _, _, _ *tensor.Dense) {
	b.backward = true
	b.team.Run(len(b.bands), b)
}

// Do runs the layer on one band.
func (b *banded) Do(band, _ int) {
	if s := &b.bands[band]; b.backward {
		b.Layer.Backward(s.x, s.y, s.dy, s.dx)
	} else {
		b.Layer.Forward(s.x, s.y)
	}
}
