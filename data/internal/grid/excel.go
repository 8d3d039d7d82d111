package grid

import (
	"math"
	"regexp"
	"strings"
)

// Uncalculated is the Text of an Error cell whose formula was saved without its result, as programs
// other than spreadsheets save them. Opening and saving the workbook in a spreadsheet mends it.
const Uncalculated = "#UNCALCULATED!"

// Styles tells a workbook's dates from its numbers, which differ only in how they are displayed.
type Styles struct {
	isDate   []bool
	from1904 bool
}

// NewStyles takes each style's number format, the codes of the formats that the workbook defines,
// and whether it counts days from 1904 rather than 1900.
func NewStyles(formats []int, codes map[int]string, from1904 bool) Styles {
	defined := make(map[int]bool, len(codes))
	for format, code := range codes {
		defined[format] = isDateCode(code)
	}
	s := Styles{isDate: make([]bool, len(formats)), from1904: from1904}
	for style, format := range formats {
		isDate, ok := defined[format]
		s.isDate[style] = isDate || !ok && isBuiltInDate(format)
	}
	return s
}

// Cell returns a stored number as a Date if its style shows a day, month or year. A time of day or
// a duration stays a Number, of days.
func (s Styles) Cell(style int, number float64) Cell {
	const (
		secondsPerDay = 24 * 60 * 60
		unixEpoch     = 25569   // 1970-01-01
		year10000     = 2958466 // where Excel's dates end
		march1900     = 61
		days1900To04  = 1462
	)
	if style < 0 || style >= len(s.isDate) || !s.isDate[style] || !(math.Abs(number) < year10000) {
		return Cell{Type: Number, Number: number}
	}
	switch {
	case s.from1904:
		number += days1900To04
	case number >= 0 && number < march1900-1:
		number++ // Excel counts a 29 February 1900, which never was.
	}
	milliseconds := math.Round((number - unixEpoch) * secondsPerDay * 1000)
	return Cell{Type: Date, Number: milliseconds / 1000}
}

// isBuiltInDate follows ECMA-376, part 1, 18.8.30, with its East Asian and Thai formats.
func isBuiltInDate(format int) bool {
	within := func(first, last int) bool { return first <= format && format <= last }
	return within(14, 17) || format == 22 || within(27, 31) || within(34, 36) || within(50, 58) ||
		within(71, 74) || format == 77 || format == 81
}

var (
	// Quoted and escaped text, padding, colours and locales, words, and fractions of a second.
	decoration = regexp.MustCompile(`"[^"]*"|[\\_*].|\[[^\]]*\]|general|standard|am/pm|\.0+`)
	elapsed    = regexp.MustCompile(`\[(h+|m+|s+)\]`)
)

func isDateCode(code string) bool {
	code = strings.ToLower(code)
	if elapsed.MatchString(code) {
		return false
	}
	code, _, _ = strings.Cut(decoration.ReplaceAllString(code, ""), ";")
	has := func(letters string) bool { return strings.ContainsAny(code, letters) }
	// Beside hours or seconds, m means minutes.
	return !has("0#?") && (has("yd") || has("m") && !has("hs"))
}
