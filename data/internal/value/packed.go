package value

import (
	"math"
	"math/bits"
)

// PackedBytes is how much text Packed takes at once.
const PackedBytes = 8

// Packed reads the n bytes at the low end of word as digits with at most one decimal mark, without a loop
// or a branch on their values. It gives just what Number gives. A negative of 1 makes the number negative.
func Packed(word uint64, n int, negative uint64, mark byte) (float64, bool) {
	const each = 0x0101010101010101
	word = (word ^ '0'*each) << (uint(64-8*n) & 63) // digits become their values, behind leading zeros
	places := 0
	if others := ((word + 0x76*each) | word) & (0x80 * each); others != 0 {
		at := uint(bits.TrailingZeros64(others)) & 56
		if others&(others-1) != 0 || byte(word>>at) != mark^'0' || n == 1 {
			return 0, false
		}
		before := uint64(1)<<at - 1
		word, places = word&before<<8|word&(^before<<8), int(7-at/8)
	}
	word = word * (10<<8 + 1) >> 8 & 0x00ff00ff00ff00ff
	word = word * (100<<16 + 1) >> 16 & 0x0000ffff0000ffff
	word = word * (10000<<32 + 1) >> 32
	v := float64(int64(word)) / powersOfTen[places]
	return math.Float64frombits(math.Float64bits(v) | negative<<63), true
}
