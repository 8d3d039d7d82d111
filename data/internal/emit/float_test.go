package emit

import (
	"math"
	"strconv"
	"testing"
)

func TestSharesAreWrittenAsByStrconv(t *testing.T) {
	for _, stride := range []uint32{251, 1 << 10} { // The second meets powers of two and ties.
		for bits := math.Float32bits(1); bits >= math.Float32bits(1e-4); bits -= stride {
			x := math.Float32frombits(bits)
			if got, want := string(shortest(nil, x)), strconv.FormatFloat(float64(x), 'f', -1, 32); got != want {
				t.Fatalf("got %s, want %s", got, want)
			}
		}
	}
}
