// Package plain lays out text for a terminal.
package plain

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"
)

// Safe spells out the characters that a terminal would obey, so that a user's text stays text.
func Safe(s string) string {
	var b strings.Builder
	for _, r := range s {
		if unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// Number writes x with about four significant digits, and with an exponent only at the extremes.
func Number(x float64) string {
	size := math.Abs(x)
	switch {
	case x == 0:
		return "0"
	case size >= 1e-3 && size < 1e12:
		return strconv.FormatFloat(x, 'f', min(max(3-int(math.Floor(math.Log10(size))), 0), 5), 64)
	}
	return strconv.FormatFloat(x, 'e', 2, 64)
}

// Percent writes a share from 0 to 1.
func Percent(share float64) string { return fmt.Sprintf("%.1f%%", 100*share) }

// Share is Percent for a share of some rows, and a dash if there are none.
func Share(share float64, rows int) string {
	if rows == 0 {
		return "-"
	}
	return Percent(share)
}

// Score writes the score of the named metric: an accuracy in percent, and others as numbers.
func Score(metric string, score float64) string {
	if strings.HasSuffix(metric, "accuracy") {
		return Percent(score)
	}
	return Number(score)
}

// Count writes n with a noun whose plural ends in s.
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
