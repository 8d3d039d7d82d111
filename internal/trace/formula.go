package trace

import (
	"math"
	"regexp"
	"strconv"
	"strings"
)

// token matches what a formula is made of, besides signs: a derivative, a number or a name.
var token = regexp.MustCompile(`∂[\pL\d]+/∂[\pL\d]+|[\d.]+(?:e[-+]\d+)?|\pL+\d*`)

// substitute writes a formula with numbers in place of the names that have one.
func substitute(formula string, values map[string]float32) string {
	var b strings.Builder
	formula, done := strings.ReplaceAll(strings.ReplaceAll(formula, " · ", "·"), "·", " · "), 0
	for _, at := range token.FindAllStringIndex(formula, -1) {
		value, known := values[formula[at[0]:at[1]]]
		if !known {
			continue
		}
		text, before, after := short(value), formula[:at[0]], formula[at[1]:]
		leads := before == "" || strings.HasSuffix(before, "(") || strings.HasSuffix(before, "if ")
		if value < 0 && !leads || strings.HasPrefix(after, "²") && strings.ContainsAny(text, "-e") {
			text = "(" + text + ")"
		}
		if strings.HasPrefix(after, "(") {
			text += " · "
		}
		b.WriteString(before[done:] + text)
		done = at[1]
	}
	return b.String() + formula[done:]
}

// factor puts a formula in brackets, if it needs them to be multiplied.
func factor(formula string) string {
	depth := 0
	for i, r := range formula {
		switch {
		case r == '(':
			depth++
		case r == ')':
			depth--
		case depth == 0 && (strings.ContainsRune("+−>", r) || r == '-' && i == 0):
			return "(" + formula + ")"
		}
	}
	return formula
}

// fixed writes x with six decimals, fewer where float32 has no more, or an exponent at the extremes.
func fixed(x float32) string {
	size := math.Abs(float64(x))
	switch {
	case x == 0:
		return "0.000000"
	case size < 1e-4:
		return strconv.FormatFloat(float64(x), 'e', 2, 32)
	case size >= 1e7:
		return strconv.FormatFloat(float64(x), 'e', 6, 32)
	}
	return strconv.FormatFloat(float64(x), 'f', min(6-int(math.Log10(size)), 6), 32)
}

// short is fixed without zeros at the end.
func short(x float32) string {
	text := fixed(x)
	if !strings.Contains(text, ".") || strings.Contains(text, "e") {
		return text
	}
	return strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
}

// estimate keeps to six decimals, as further ones would be noise.
func (c Check) estimate() string {
	if math.Abs(float64(c.Estimate)) >= 1e-4 {
		return fixed(c.Estimate)
	}
	return strings.Replace(strconv.FormatFloat(float64(c.Estimate), 'f', 6, 32), "-0.000000", "0.000000", 1)
}
