package data

import (
	"fmt"
	"math"
	"slices"

	"example.com/nnctl/internal/numeric"
)

// A Scale takes x to (x − Center) × Factor.
type Scale struct {
	Center float64 `json:"center"`
	Factor float64 `json:"factor"`
}

func (s Scale) apply(x float64) float64 { return (x - s.Center) * s.Factor }

func (s Scale) valid() bool { return numeric.Finite(s.Center, s.Factor) && s.Factor > 0 }

// A NumberCode encodes a number, or a date in Unix seconds. A missing x becomes Fill. The inputs are, in order:
//
//   - z = (x − Center) × Factor, or if Clip is above 0, z / √(1 + (z/Clip)²);
//   - if Flag is set, 1 for a missing value and otherwise 0;
//   - for each of Periods, the sine and the cosine of 2π·x/period;
//   - if there are Edges, the rank: a line through even steps from −1 at the first edge to 1 at the last.
//     Outside them it goes on at its mean slope as far as ±2, so that a trend can be followed.
type NumberCode struct {
	Scale
	Fill    float64   `json:"fill"`
	Clip    float64   `json:"clip,omitempty"`
	Flag    bool      `json:"flag,omitempty"`
	Periods []float64 `json:"periods,omitempty"`
	Edges   []float64 `json:"edges,omitempty"`
}

func (c *NumberCode) prepare() (width int, ok bool) {
	ok = c.valid() && c.Clip >= 0 && len(c.Edges) != 1 && len(c.Edges) <= maxBins+1 && numeric.Finite(c.Fill) && c.accepts(c.Fill) &&
		!slices.ContainsFunc(c.Periods, func(period float64) bool { return !(period >= 1) })
	for i := 1; ok && i < len(c.Edges); i++ {
		ok = c.Edges[i-1] < c.Edges[i] && numeric.Finite(c.Edges[i]-c.Edges[0])
	}
	return len(c.inputNames("")), ok
}

func (c *NumberCode) inputNames(column string) []string {
	names := []string{column}
	if c.Flag {
		names = append(names, column+" missing")
	}
	for _, period := range c.Periods {
		names = append(names, fmt.Sprintf("%s sin %.4g d", column, period/day), fmt.Sprintf("%s cos %.4g d", column, period/day))
	}
	if len(c.Edges) > 0 {
		names = append(names, column+" rank")
	}
	return names
}

// accepts reports whether x is a number whose inputs are finite.
func (c *NumberCode) accepts(x float64) bool {
	return math.Abs(c.apply(x)) <= math.MaxFloat32 || c.Clip > 0 && numeric.Finite(x)
}

// refusal says why x is not accepted.
func refusal(x float64) error {
	if math.IsInf(x, 0) {
		return errInfinite
	}
	return fmt.Errorf("%g is too large for the network's 32-bit numbers", x)
}

// put writes the inputs for numbers that are missing or accepted, a stride apart, and fills in those missing.
// Each stage is a short loop of its own, so that the processor works on many rows at once.
func (c *NumberCode) put(dst []float32, stride int, numbers []float64) {
	next := 1
	if c.Flag {
		for i, x := range numbers {
			dst[i*stride+1] = float32(indicator(math.IsNaN(x)))
		}
		next++
	}
	for i, x := range numbers {
		if math.IsNaN(x) {
			x, numbers[i] = c.Fill, c.Fill
		}
		dst[i*stride] = float32(clip(c.apply(x), c.Clip))
	}
	for _, period := range c.Periods {
		for i, x := range numbers {
			sin, cos := math.Sincos(2 * math.Pi * phase(x, period))
			dst[i*stride+next], dst[i*stride+next+1] = float32(sin), float32(cos)
		}
		next += 2
	}
	if len(c.Edges) > 0 {
		c.putRanks(dst[next:], stride, numbers)
	}
}

func (c *NumberCode) putRanks(dst []float32, stride int, numbers []float64) {
	var found [tileRows]uint8
	for i, x := range numbers {
		found[i] = uint8(binOf(c.Edges, x))
	}
	bins := len(c.Edges) - 1
	step, first, last := 2/float64(bins), c.Edges[0], c.Edges[bins]
	for i, x := range numbers {
		bin := int(found[i])
		rank := (float64(bin)+(x-c.Edges[bin])/(c.Edges[bin+1]-c.Edges[bin]))*step - 1
		if x < first || x > last {
			rank = min(max((x-first)/(last-first)*2-1, -2), 2)
		}
		dst[i*stride] = float32(rank)
	}
}

// putPlain is put for a code that has one input and no clip, in a form that the compiler inlines.
func (c *NumberCode) putPlain(dst *float32, x float64) {
	if math.IsNaN(x) {
		x = c.Fill
	}
	*dst = float32(c.apply(x))
}

func clip(z, limit float64) float64 {
	if limit == 0 {
		return z
	}
	u := z / limit
	if math.Abs(u) > 1e18 { // its square could overflow
		return math.Copysign(limit, z)
	}
	return z / math.Sqrt(1+u*u)
}

// phase returns how far x is into its period, from 0 to 1.
func phase(x, period float64) float64 { return x/period - math.Floor(x/period) }

// binOf returns the last bin whose lower edge is below x, or the first. It halves with no branch to mispredict.
func binOf(edges []float64, x float64) (bin int) {
	for n := len(edges) - 1; n > 1; n -= n >> 1 {
		var above int
		if x > edges[bin+n>>1] {
			above = 1
		}
		bin += n >> 1 & -above
	}
	return bin
}
