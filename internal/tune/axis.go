package tune

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.com/nnctl/internal/numeric"
)

// An Axis is one setting to vary, and the values to try.
type Axis struct {
	// Name is the spec's path, or several with commas between, which all get the same value.
	Name string

	values []string // as Spec.Set takes them
	span   *span    // in place of values, for a range that can only be sampled
}

// A span is all the numbers between two.
type span struct {
	low, high  float64
	log, whole bool
}

var rangeSyntax = regexp.MustCompile(`^([-+.\deE]+?) *\.\. *([-+.\deE]+)(?::(log|x?[+.\d][-+.\deE]*))?$`)

const rangeForms = "2..8, 0..0.9:0.3 (a step), 16..256:x2 (a factor) or 0.001..1:log (to sample)"

// ParseAxis reads PATH=VALUES, where the values are a list of JSON values, words and ranges.
func ParseAxis(text string) (Axis, error) {
	name, list, _ := strings.Cut(text, "=")
	a := Axis{Name: strings.NewReplacer("[", ".", "]", "", " ,", ",", ", ", ",").Replace(strings.TrimSpace(name))}
	if slices.Contains(a.paths(), "") || strings.TrimSpace(list) == "" {
		return a, fmt.Errorf("%q must be PATH=VALUES, as in layers.0.units=2..8", text)
	}
	items, err := splitList(list)
	for i := 0; err == nil && i < len(items); i++ {
		err = a.add(items[i])
	}
	if err == nil && a.span != nil && len(items) > 1 {
		err = errors.New("a range to sample cannot be part of a list")
	}
	if err != nil {
		return a, fmt.Errorf("%s: %w", a.Name, err)
	}
	seen := map[string]bool{}
	a.values = slices.DeleteFunc(a.values, func(value string) (repeated bool) {
		repeated, seen[value] = seen[value], true
		return repeated
	})
	return a, nil
}

func (a *Axis) paths() []string { return strings.Split(a.Name, ",") }

// splitList cuts text at the commas that are not inside a JSON value.
func splitList(text string) (items []string, err error) {
	for more := true; more; {
		text = strings.TrimSpace(text)
		end := 0
		if strings.IndexAny(text, `{["`) == 0 {
			decoder := json.NewDecoder(strings.NewReader(text))
			if err := decoder.Decode(new(json.RawMessage)); err != nil {
				return nil, fmt.Errorf("%s is not valid JSON (%w); in a shell, put single quotes around it all", text, err)
			}
			end = int(decoder.InputOffset())
		}
		var word, rest string
		word, rest, more = strings.Cut(text[end:], ",")
		items, text = append(items, strings.TrimSpace(text[:end]+word)), rest
	}
	return items, nil
}

func (a *Axis) add(item string) error {
	switch {
	case item == "":
		return errors.New("the list has an empty value; remove a comma, or write null for an absent key")
	case strings.Contains(item, "..") && !json.Valid([]byte(item)):
		return a.addRange(item)
	}
	if x, err := strconv.ParseFloat(item, 64); err == nil && math.Abs(x) < 1e12 {
		item = spell(x, 15) // so that .5 is a number, and the same as 0.50
	}
	a.values = append(a.values, item)
	return nil
}

func (a *Axis) addRange(item string) error {
	notRange := fmt.Errorf("%q is no range; write one as %s", item, rangeForms)
	match := rangeSyntax.FindStringSubmatch(item)
	if match == nil || strings.Contains(item, "...") {
		return notRange
	}
	low, errLow := strconv.ParseFloat(match[1], 64)
	high, errHigh := strconv.ParseFloat(match[2], 64)
	stepText, multiply := strings.CutPrefix(match[3], "x")
	s := span{low: low, high: high, log: multiply || stepText == "log", whole: !strings.ContainsAny(match[1]+match[2], ".eE")}
	switch {
	case errLow != nil || errHigh != nil:
		return notRange
	case low > high:
		return fmt.Errorf("%s must go from the lower number to the higher", item)
	case s.log && low <= 0:
		return fmt.Errorf("%s must start above 0", item)
	case stepText == "log" || stepText == "" && !s.whole:
		a.span = &s
		return nil
	case stepText == "":
		stepText = "1"
	}
	step, err := strconv.ParseFloat(stepText, 64)
	if err != nil || step <= 0 || multiply && step <= 1 {
		return fmt.Errorf("%s needs a step above 0, or a factor above 1", item)
	}
	return a.addSteps(s, step)
}

// addSteps adds the numbers of a span that lie a step apart, or a factor if it is a log span.
func (a *Axis) addSteps(s span, step float64) error {
	const slack = 1e-9 // three steps of 0.1 are not quite 0.3
	steps := (s.high - s.low) / step
	if s.log {
		steps = math.Log(s.high/s.low) / math.Log(step)
	}
	if steps >= float64(maxCandidates-len(a.values)) {
		return fmt.Errorf("it has more than %d values, which is the limit; take larger steps", maxCandidates)
	}
	for i := range int(steps+slack) + 1 {
		x := s.low + float64(i)*step
		if s.log {
			x = s.low * math.Pow(step, float64(i))
		} else if math.Abs(x) < step*slack {
			x = 0
		}
		a.values = append(a.values, spell(x, 12))
	}
	return nil
}

// draw returns one of the axis's values at random.
func (a *Axis) draw(random *rand.Rand) string {
	s := a.span
	if s == nil {
		return a.values[random.IntN(len(a.values))]
	}
	low, high, u := s.low, s.high, random.Float64()
	if s.whole {
		high++ // the highest gets its share too
	}
	x := low + u*(high-low)
	if s.log {
		x = low * math.Pow(high/low, u)
	}
	if s.whole {
		return spell(min(math.Floor(x), s.high), 15)
	}
	// Three digits are enough to read and to type again, unless the span is as narrow as 0.99..0.999.
	digits := 3
	if high > low {
		digits += int(math.Log10(max(math.Abs(x)/(high-low), 1)))
	}
	return spell(min(max(numeric.Rounded(x, digits), low), high), 15)
}

// spell writes x in at most so many significant digits.
func spell(x float64, digits int) string { return strconv.FormatFloat(x, 'g', digits, 64) }
