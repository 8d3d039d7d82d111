package value

import (
	"math"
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
// a currency sign, a percent sign (45% is 0.45) and an accountant's brackets. A time such as 06:00 is a number of days.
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
	s = unsigned(Trim(s))
	v, _ := bare(s, '.')
	return math.IsInf(v, 0) || s == "∞" || strings.EqualFold(s, "inf") || strings.EqualFold(s, "infinity")
}

func marked(s string, mark byte) (float64, bool) {
	s = narrow(Trim(s))
	if v, ok := Bare(s, mark); ok {
		return v, true
	}
	if strings.Contains(s, ":") {
		return days(s)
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
	} else if rest != "" { // no number with an exponent has thousands marks
		return 0, false
	}
	text = append(text, rest...)
	if percent {
		text = append(text, "e-2"...)
	}
	v, ok := Bare(string(text), '.')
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
