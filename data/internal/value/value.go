// Package value reads one cell's text as a number, a date, a truth value or a label.
package value

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"
)

// Trim removes surrounding spaces, including those that cannot be seen.
func Trim(s string) string {
	if s == "" || isGraphicASCII(s[0]) && isGraphicASCII(s[len(s)-1]) {
		return s
	}
	return strings.TrimFunc(s, func(r rune) bool {
		return unicode.IsSpace(r) || r == 0 || r == '\ufeff' || r == '\u200b' || r == '\u200e' || r == '\u200f'
	})
}

func isGraphicASCII(c byte) bool { return ' ' < c && c < utf8.RuneSelf }

func isDigit(c byte) bool { return c-'0' <= 9 }

// digits counts the digits that s starts with.
func digits(s string) int {
	n := 0
	for n < len(s) && isDigit(s[n]) {
		n++
	}
	return n
}

// Clean returns s trimmed and in composed Unicode form.
func Clean(s string) string { return norm.NFC.String(Trim(s)) }

// narrow turns the full-width digits, signs and letters of East Asian keyboards into the usual ones.
func narrow(s string) string {
	if !strings.Contains(s, "\xef") { // They all start with this byte.
		return s
	}
	return width.Fold.String(s)
}

// MissingWords stand for no value. "None" and "Na" do not: they are a real category and sodium.
var MissingWords = []string{
	"", "?", "NA", "na", "N/A", "n/a", "N/a", "N.A.", "n.a.", "<NA>", "#N/A", "#NA", "#N/D", "#NV",
	"NaN", "nan", "NAN", "-nan", "NaT", "NULL", "null", `\N`,
}

// IsMissing reports whether s is one of MissingWords.
func IsMissing(s string) bool {
	s = Trim(s)
	return len(s) <= len("NULL") && slices.Contains(MissingWords, s) // none is longer
}

// TruthWords are pairs of false and true.
var TruthWords = [][2]string{
	{"false", "true"}, {"no", "yes"}, {"f", "t"}, {"n", "y"}, {"0", "1"},
	{"falso", "verdadero"}, {"falso", "verdadeiro"}, {"falsch", "wahr"}, {"faux", "vrai"},
}

// Bool reads true and false, yes and no, their initials, and 1 and 0, in any letter case.
func Bool(s string) (v, ok bool) {
	s = Label(s)
	for _, pair := range TruthWords {
		for i, word := range pair {
			if strings.EqualFold(s, word) {
				return i == 1, true
			}
		}
	}
	return false, false
}

// Label returns the key under which the spellings of one label meet, such as 1, 01 and 1.0,
// or words with any space between them. It keeps letter case.
func Label(s string) string {
	s = Clean(s)
	if strings.ContainsFunc(s, func(r rune) bool { return r != ' ' && unicode.IsSpace(r) }) || strings.Contains(s, "  ") {
		s = strings.Join(strings.Fields(s), " ")
	}
	s = narrow(s)
	n := digits(s)
	if n == len(s) { // by text, since long codes outrun a float64
		for len(s) > 1 && s[0] == '0' {
			s = s[1:]
		}
		return s
	}
	if !strings.ContainsAny(s, ".+-") { // 2E3 is a code
		return s
	}
	v, ok := Bare(s, '.')
	if !ok || math.Abs(v) >= 1<<53 {
		return s
	}
	var buffer [32]byte
	if key := AppendNumber(buffer[:0], v); string(key) != s {
		return string(key)
	}
	return s
}

// AppendNumber appends the shortest text that reads back as v, with an exponent only at extreme sizes.
func AppendNumber(text []byte, v float64) []byte {
	size := math.Abs(v)
	switch {
	case size == 0:
		return append(text, '0')
	case size < 1e-6 || size >= 1e21:
		return strconv.AppendFloat(text, v, 'e', -1, 64)
	}
	return strconv.AppendFloat(text, v, 'f', -1, 64)
}
