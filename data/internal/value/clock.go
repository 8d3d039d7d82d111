package value

import "strings"

const secondsPerDay = 24 * 60 * 60

// cutClock splits s before its time of day, if it has one.
func cutClock(s string) (day, clock string) {
	start := strings.IndexByte(s, ':')
	if start < 0 {
		return s, ""
	}
	for start > 0 && isDigit(s[start-1]) {
		start--
	}
	return strings.TrimRight(s[:start], "T ,"), s[start:]
}

// days reads a time of day or a duration as a spreadsheet stores it, so 06:00 is 0.25.
func days(s string) (float64, bool) {
	mostHours := 24
	if strings.Count(s, ":") == 2 { // 36:15 could be minutes and seconds
		mostHours = 9999
	}
	seconds, ok := readClock(s, mostHours)
	return seconds / secondsPerDay, ok
}

// readClock reads a time such as 9:05 PM or 21:05:00.25+01:00, in seconds from midnight UTC.
func readClock(s string, mostHours int) (float64, bool) {
	n := digits(s)
	minutes, rest, ok := cutSixtieths(s[n:])
	if n == 0 || n > 4 || !ok {
		return 0, false
	}
	hours := number(s[:n]).value
	seconds, rest, _ := cutSixtieths(rest)
	var fraction float64
	if rest != "" && (rest[0] == '.' || rest[0] == ',') {
		end := 1 + digits(rest[1:])
		if fraction, ok = Bare(rest[:end], rest[0]); !ok {
			return 0, false
		}
		rest = rest[end:]
	}
	rest = Trim(rest)
	for half, word := range [...]string{"am", "pm"} {
		if len(rest) >= 2 && strings.EqualFold(rest[:2], word) && hours <= 12 {
			hours, rest = hours%12+12*half, Trim(rest[2:])
		}
	}
	offset, ok := readZone(rest)
	return float64((hours*60+minutes-offset)*60+seconds) + fraction, ok && hours <= mostHours
}

// cutSixtieths reads a colon and two digits.
func cutSixtieths(s string) (n int, rest string, ok bool) {
	if s == "" || s[0] != ':' || digits(s[1:]) != 2 || s[1] > '5' {
		return 0, s, false
	}
	return number(s[1:3]).value, s[3:], true
}

// readZone reads an offset from UTC, in minutes.
func readZone(s string) (int, bool) {
	s = strings.TrimPrefix(strings.TrimPrefix(s, "UTC"), "GMT")
	if s == "" || s == "Z" {
		return 0, true
	}
	body := unsigned(s)
	if body == s || digits(body) < 2 {
		return 0, false
	}
	minutes := strings.TrimPrefix(body[2:], ":")
	if minutes != "" && (len(minutes) != 2 || digits(minutes) != 2) {
		return 0, false
	}
	offset := number(body[:2]).value*60 + number(minutes).value
	if s[0] == '-' {
		offset = -offset
	}
	return offset, true
}
