package value

import (
	"math"
	"strings"
	"time"
	"unicode"
)

// The orders of day, month and year.
const (
	DMY = "dmy"
	MDY = "mdy"
	YMD = "ymd"
)

// Date reads a date with or without a time, in Unix seconds. A time with no zone is in UTC.
// The order settles only dates such as 03/04/2020; with none, those are refused.
func Date(s, order string) (unixSeconds float64, ok bool) {
	s = narrow(Trim(s))
	if len(s) < 4 || len(s) > 64 {
		return 0, false
	}
	day, clock := cutClock(s)
	if clock != "" {
		if unixSeconds, ok = readClock(clock, 24); !ok {
			return 0, false
		}
	}
	parts, ok := splitDay(day)
	if !ok {
		return 0, false
	}
	midnight, ok := parts.midnight(order)
	return midnight + unixSeconds, ok
}

// YearFirst reports whether s reads as a date with a two-digit year at its start, as 20-01-13 does,
// and returns the numbers at its two ends.
func YearFirst(s string) (year, day int, ok bool) {
	if s = Trim(s); digits(s) != 2 {
		return 0, 0, false
	}
	s, _ = cutClock(s)
	d, _ := splitDay(s)
	_, ok = calendar(d.numbers[0], d.numbers[1], d.numbers[2])
	return d.numbers[0].value, d.numbers[2].value, ok
}

// AppendDate appends Unix seconds as an ISO date, with the time if it is not midnight.
func AppendDate(text []byte, unixSeconds float64) []byte {
	layout := "2006-01-02 15:04:05.999"
	if math.Mod(unixSeconds, secondsPerDay) == 0 {
		layout = time.DateOnly
	}
	return time.UnixMilli(int64(math.Round(unixSeconds*1000))).UTC().AppendFormat(text, layout)
}

// A part is a number in a date.
type part struct{ value, digits int }

// dayParts are the numbers of a date in their written order, and its month if that is a word.
type dayParts struct {
	numbers [3]part
	count   int
	month   int
}

func splitDay(s string) (d dayParts, ok bool) {
	if len(s) == 8 && digits(s) == 8 {
		return dayParts{numbers: [3]part{number(s[:4]), number(s[4:6]), number(s[6:])}, count: 3}, true
	}
	if n := digits(s); n == 4 && len(s) < 8 && (len(s) != 7 || s[4] == '.') { // 2020.05 and 2020-1 are no months
		return d, false
	}
	for s != "" {
		n := digits(s)
		switch {
		case n > 4 || n == 3 || n > 0 && d.count == len(d.numbers):
			return d, false
		case n > 0:
			d.numbers[d.count] = number(s[:n])
			d.count++
		default:
			if n = strings.IndexFunc(s, func(r rune) bool { return !unicode.IsLetter(r) }); n < 0 {
				n = len(s)
			}
			if n == 0 || !d.addWord(s[:n]) {
				return d, false
			}
		}
		s = strings.TrimLeft(s[n:], "-/., ")
	}
	return d, true
}

func number(s string) part {
	p := part{digits: len(s)}
	for i := range len(s) {
		p.value = p.value*10 + int(s[i]-'0')
	}
	return p
}

// words gives each month's number in English, Spanish, Portuguese, French and German, whole or cut short,
// and 0 for the words that add nothing to a date.
var words = func() map[string]int {
	words := map[string]int{}
	for month, names := range []string{
		"monday tuesday wednesday thursday friday saturday sunday st nd rd th of de 年 月 日",
		"january enero janeiro janvier januar", "february febrero fevereiro février februar",
		"march marzo março mars märz", "april abril avril", "may mayo maio mai", "june junio junho juin juni",
		"july julio julho juillet juli", "august agosto août", "september septiembre setembro septembre",
		"october octubre outubro octobre oktober", "november noviembre novembro novembre",
		"december diciembre dezembro décembre dezember",
	} {
		for name := range strings.FieldsSeq(names) {
			letters := []rune(name)
			for _, n := range []int{3, 4, len(letters)} {
				words[string(letters[:min(n, len(letters))])] = month
			}
		}
	}
	delete(words, "jui") // juin or juillet
	return words
}()

func (d *dayParts) addWord(word string) bool {
	month, known := words[strings.ToLower(word)]
	if !known || month > 0 && d.month > 0 {
		return false
	}
	d.month += month
	return true
}

func (d dayParts) midnight(order string) (float64, bool) {
	a, b, c := d.numbers[0], d.numbers[1], d.numbers[2]
	named, first := part{d.month, 2}, part{1, 1}
	switch {
	case d.month > 0 && d.count == 1 && a.digits == 4:
		return calendar(a, named, first)
	case d.month > 0 && d.count == 2 && a.digits == 4:
		return calendar(a, named, b)
	case d.month > 0 && d.count == 2:
		return calendar(b, named, a)
	case d.month == 0 && d.count == 2 && a.digits == 4:
		return calendar(a, b, first)
	case d.month == 0 && d.count == 2 && a.digits == 2 && b.digits == 4:
		return calendar(b, a, first)
	case d.month > 0 || d.count < 3:
		return 0, false
	case a.digits == 4 || order == YMD:
		return calendar(a, b, c)
	case order == DMY:
		return calendar(c, b, a)
	case order == MDY:
		return calendar(c, a, b)
	}
	dayFirst, dayFits := calendar(c, b, a)
	monthFirst, monthFits := calendar(c, a, b)
	if dayFits {
		return dayFirst, !monthFits || dayFirst == monthFirst
	}
	return monthFirst, monthFits
}

func calendar(year, month, day part) (float64, bool) {
	if year.digits == 1 || month.digits > 2 || day.digits > 2 {
		return 0, false
	}
	if year.digits == 2 { // as Go's time package and POSIX have it
		year.value = 1969 + (year.value+31)%100
	}
	t := time.Date(year.value, time.Month(month.value), day.value, 0, 0, 0, 0, time.UTC)
	_, m, d := t.Date()
	return float64(t.Unix()), int(m) == month.value && d == day.value
}
