package value

import (
	"math"
	"math/bits"
	"strconv"
	"strings"
)

// PackedBytes is how much text Packed takes at once.
const PackedBytes = 8

const eachByte = 0x0101010101010101

// divisors holds the powers of ten for Packed, and then their negatives.
var divisors = [2 * PackedBytes]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, -1, -1e1, -1e2, -1e3, -1e4, -1e5, -1e6, -1e7}

// Packed reads the n bytes at the low end of word as digits with at most one decimal mark, and with no loop.
// A negative of 1 makes the number negative. Digits and divisor are both exact, so their quotient is rightly rounded.
func Packed(word uint64, n, negative uint32, mark byte) (float64, bool) {
	word = (word ^ '0'*eachByte) << ((64 - 8*n) & 63) // digits become their values, behind leading zeros
	divisor := negative * PackedBytes
	if others := notDigits(word); others != 0 {
		at := uint32(bits.TrailingZeros64(others)) & 56
		if others&(others-1) != 0 || byte(word>>at) != mark^'0' || n == 1 {
			return 0, false
		}
		before := others>>7 - 1
		word, divisor = word&before<<8|word&(^before<<8), divisor+7-at/8
	}
	return float64(int64(joinDigits(word))) / divisors[divisor%(2*PackedBytes)], true
}

// notDigits sets the top bit of each byte above 9.
func notDigits(word uint64) uint64 { return (word + 0x76*eachByte | word) & (0x80 * eachByte) }

// joinDigits makes a number of eight digits, one in each byte, by joining neighbours three times.
func joinDigits(word uint64) uint64 {
	word = word * (10<<8 + 1) >> 8 & 0x00ff00ff00ff00ff
	word = word * (100<<16 + 1) >> 16 & 0x0000ffff0000ffff
	return word * (10000<<32 + 1) >> 32
}

// Bare reads a finite number as programs write it, such as -1.5e3, but with the given decimal mark.
func Bare(s string, mark byte) (float64, bool) {
	v, ok := bare(s, mark)
	return v, ok && !math.IsInf(v, 0)
}

func bare(s string, mark byte) (float64, bool) {
	body := unsigned(s)
	whole, count := appendDigits(0, body)
	rest, places := body[count:], 0
	if rest != "" && rest[0] == mark {
		whole, places = appendDigits(whole, rest[1:])
		rest, count = rest[1+places:], count+places
	}
	if count == 0 || rest != "" && !isExponent(rest) {
		return 0, false
	}
	if rest != "" {
		exponent, _ := strconv.ParseInt(rest[1:], 10, 32)
		places = int(min(max(int64(places)-exponent, -1), math.MaxInt32))
	}
	const mostDigits = 19 // that a uint64 always holds
	if count > mostDigits {
		count = len(strings.TrimLeft(body[:len(body)-len(rest)], "0.,"))
	}
	if count > mostDigits || places < 0 || places >= len(powersOfFive) {
		v, _ := strconv.ParseFloat(strings.Replace(s, ",", ".", 1), 64) // too large a number is infinite
		return v, true
	}
	var sign uint64
	if s[0] == '-' {
		sign = 1 << 63
	}
	return math.Float64frombits(math.Float64bits(divide(whole, places)) | sign), true
}

// appendDigits returns n followed by the digits that s starts with, and their count. The number may overflow.
func appendDigits(n uint64, s string) (uint64, int) {
	count := 0
	for ; len(s)-count >= 8; count += 8 {
		t := s[count : count+8]
		word := (uint64(t[0]) | uint64(t[1])<<8 | uint64(t[2])<<16 | uint64(t[3])<<24 |
			uint64(t[4])<<32 | uint64(t[5])<<40 | uint64(t[6])<<48 | uint64(t[7])<<56) ^ '0'*eachByte
		if notDigits(word) != 0 {
			break
		}
		n = n*1e8 + joinDigits(word)
	}
	for ; count < len(s) && isDigit(s[count]); count++ {
		n = n*10 + uint64(s[count]-'0')
	}
	return n, count
}

// powersOfFive holds all that fit in 63 bits.
var powersOfFive = func() (powers [28]uint64) {
	powers[0] = 1
	for i := 1; i < len(powers); i++ {
		powers[i] = 5 * powers[i-1]
	}
	return powers
}()

// divide returns n / 10^places, rightly rounded. The quotient by 5^places is taken to 62 bits or more, with its
// lowest bit set if there is a remainder, so that the conversion rounds once. The power of two is exact.
func divide(n uint64, places int) float64 {
	if n == 0 {
		return 0
	}
	divisor := powersOfFive[places]
	up, down := bits.LeadingZeros64(n), bits.LeadingZeros64(divisor)
	n, divisor = n<<up, divisor<<down
	quotient, remainder := bits.Div64(n>>2, n<<62, divisor)
	scale := math.Float64frombits(uint64(1023+down-up-62-places) << 52)
	return float64(int64(quotient|min(remainder, 1))) * scale
}

func isExponent(s string) bool {
	power := unsigned(s[1:])
	return (s[0] == 'e' || s[0] == 'E') && power != "" && digits(power) == len(power)
}

func unsigned(s string) string {
	sign := 0
	if s != "" && (s[0]-'+')&^2 == 0 { // a plus or a minus, told without a branch
		sign = 1
	}
	return s[sign:]
}
