package emit

import (
	"math"
	"strconv"
)

// shortest appends the fewest digits that read back as x, with an exponent only at extreme sizes.
func shortest(text []byte, x float32) []byte {
	const fractionBits = 1<<23 - 1
	switch size := max(x, -x); {
	case x >= 1e-4 && x < 1 && math.Float32bits(x)&fractionBits != 0:
		return appendShare(text, x)
	case size >= 1e-4 && size < 1e21:
		return strconv.AppendFloat(text, float64(x), 'f', -1, 32)
	}
	return strconv.AppendFloat(text, float64(x), 'g', -1, 32)
}

var powersOfTen = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12}

// appendShare writes most probabilities as strconv does, but sooner. With just enough places to be finer than the
// spacing of floats, rounding always reads back; with one fewer, it may. The products are exact in a float64.
// A power of two, whose neighbours are unevenly far, is not for this.
func appendShare(text []byte, x float32) []byte {
	spacingBits := 150 - math.Float32bits(x)>>23
	scale := powersOfTen[spacingBits*1233>>12] // 1233/4096 is log₁₀ 2
	digits := math.RoundToEven(float64(x) * scale * 10)
	if fewer := math.RoundToEven(float64(x) * scale); math.Abs(fewer-float64(x)*scale)*float64(int64(2)<<spacingBits) < scale {
		digits = fewer * 10
	}
	point := len(text) + 1
	text = strconv.AppendInt(append(text, '0'), int64(10*scale+digits), 10) // behind a 1, the digits keep their zeros
	for text[point] = '.'; text[len(text)-1] == '0'; {
		text = text[:len(text)-1]
	}
	return text
}
