package value

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The decimal marks.
const (
	Point = "point"
	Comma = "comma"
)

// Number reads a finite number with the given decimal mark, exactly as strconv would. It allows thousands marks,
// a currency sign, a percent sign (45% is 0.45) and an accountant's brackets.
// With no mark given, a point is decimal, and a comma is taken where it has only one reading.
func Number(s, decimal string) (float64, bool) {
	switch decimal {
	case Point:
		return marked(s, '.')
	case Comma:
		return marked(s, ',')
	}
	byPoint, pointFits := marked(s, '.')
	if pointFits && !strings.Contains(s, ",") {
		return byPoint, true
	}
	byComma, commaFits := marked(s, ',')
	if pointFits {
		return byPoint, !commaFits
	}
	return byComma, commaFits
}

// IsInfinite reports whether s spells an infinity, or a number too large to hold.
func IsInfinite(s string) bool {
	s = strings.TrimLeft(Trim(s), "+-")
	if _, ok := plain(s); !ok && isPlain(s) {
		return true
	}
	return s == "∞" || strings.EqualFold(s, "inf") || strings.EqualFold(s, "infinity")
}

var powersOfTen = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15}

// short reads a sign and up to 15 digits around a mark. Both the digits and the power of ten are exact
// in a float64, so their quotient is correctly rounded.
func short(s string, mark byte) (float64, bool) {
	negative := s != "" && s[0] == '-'
	if negative {
		s = s[1:]
	}
	if len(s) > len(powersOfTen) {
		return 0, false
	}
	var whole int64
	count, places := len(s), 0
	for i := range len(s) {
		switch c := s[i]; {
		case isDigit(c):
			whole = whole*10 + int64(c-'0')
		case c == mark && count == len(s):
			count, places = count-1, len(s)-1-i
		default:
			return 0, false
		}
	}
	if count == 0 || count >= len(powersOfTen) {
		return 0, false
	}
	v := float64(whole) / powersOfTen[places]
	if negative {
		v = -v
	}
	return v, true
}

// isPlain reports whether s is a number as programs write it, such as -1.5e3.
func isPlain(s string) bool {
	s = unsigned(s)
	count := digits(s)
	s = s[count:]
	if s != "" && s[0] == '.' {
		places := digits(s[1:])
		s, count = s[1+places:], count+places
	}
	return count > 0 && (s == "" || isExponent(s))
}

func isExponent(s string) bool {
	power := unsigned(s[1:])
	return (s[0] == 'e' || s[0] == 'E') && power != "" && digits(power) == len(power)
}

func unsigned(s string) string {
	if s != "" && (s[0] == '-' || s[0] == '+') {
		return s[1:]
	}
	return s
}

func plain(s string) (float64, bool) {
	if !isPlain(s) { // strconv also takes hexadecimals and NaN, and allocates its errors
		return 0, false
	}
	v, err := strconv.ParseFloat(s, 64)
	return v, err == nil
}

// Bare reads a number that has nothing but a minus sign, digits, the given decimal mark and perhaps an exponent.
func Bare(s string, mark byte) (float64, bool) {
	if v, ok := short(s, mark); ok || mark != '.' {
		return v, ok
	}
	return plain(s)
}

func marked(s string, mark byte) (float64, bool) {
	s = Trim(s)
	if v, ok := Bare(s, mark); ok {
		return v, true
	}
	body, negative, percent := undress(s)
	if body == "" || !isDigit(body[0]) && body[0] != mark {
		return 0, false
	}
	var buffer [32]byte
	text, rest, ok := appendUngrouped(buffer[:0], body, mark)
	if !ok {
		return 0, false
	}
	if rest != "" && rest[0] == mark {
		text, rest = append(text, '.'), rest[1:]
	} else if rest != "" && !isExponent(rest) {
		return 0, false
	}
	text = append(text, rest...)
	if percent {
		text = append(text, "e-2"...)
	}
	v, ok := plain(string(text))
	if negative {
		v = -v
	}
	return v, ok
}

// undress removes what stands around a number's digits.
func undress(s string) (body string, negative, percent bool) {
	s, hadCurrency := cutCurrency(s)
	if len(s) > 2 && s[0] == '(' && s[len(s)-1] == ')' {
		s, negative = Trim(s[1:len(s)-1]), true
	} else if sign, size := utf8.DecodeRuneInString(s); strings.ContainsRune("+-−–", sign) {
		s, negative = s[size:], sign != '+'
	}
	if !hadCurrency {
		s, hadCurrency = cutCurrency(s)
	}
	if !hadCurrency {
		s, percent = strings.CutSuffix(s, "%")
	}
	if percent {
		s = Trim(s)
	}
	return s, negative, percent
}

func cutCurrency(s string) (string, bool) {
	for _, dollar := range [...]string{"R$", "US$"} {
		if rest, ok := strings.CutPrefix(s, dollar); ok {
			return Trim(rest), true
		}
	}
	if r, size := utf8.DecodeRuneInString(s); isCurrency(r) {
		return Trim(s[size:]), true
	}
	if r, size := utf8.DecodeLastRuneInString(s); isCurrency(r) {
		return Trim(s[:len(s)-size]), true
	}
	return s, false
}

func isCurrency(r rune) bool { return r == '$' || r >= utf8.RuneSelf && unicode.Is(unicode.Sc, r) }

// appendUngrouped appends the whole part of s without its thousands marks, and returns what follows it.
// Groups have three digits, or two before the last as in India.
func appendUngrouped(text []byte, s string, mark byte) (_ []byte, rest string, ok bool) {
	first := digits(s)
	text, rest = append(text, s[:first]...), s[first:]
	separator, size := utf8.DecodeRuneInString(rest)
	if separator == rune(mark) || !strings.ContainsRune(".,'’ \u00a0\u2009\u202f", separator) {
		return text, rest, true
	}
	if first == 0 || first > 3 || s[0] == '0' {
		return text, rest, false
	}
	for between := rest[:size]; strings.HasPrefix(rest, between); {
		n := digits(rest[size:])
		text, rest = append(text, rest[size:size+n]...), rest[size+n:]
		if n != 3 && (n != 2 || between != "," || !strings.HasPrefix(rest, between)) {
			return text, rest, false
		}
	}
	return text, rest, true
}
