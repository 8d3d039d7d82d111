package tablefile

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"example.com/nnctl/data"
	"example.com/nnctl/data/internal/value"
)

// guessKind sets the kind of a column that is read, with a note if it may come as a surprise.
func (f *file) guessKind(c *column, read *data.Column) {
	switch c.holds {
	case dateOrders:
		read.Kind = data.Date
		return
	case decimals:
		read.Kind = numberKind(read, f.named && c.name == madeUpName(0))
		return
	}
	read.Kind = labelKind(read.Levels, c.tally.filled())
	for _, d := range []*dilemma{decimals, dateOrders} {
		if strays := c.tally.strays(d); c.tally.values(d) >= strays.count && strays.count > 0 {
			if len(read.Levels) > fewLevels {
				read.Kind = data.Text
			}
			read.Notes = append(read.Notes, c.note("read as text, since %d of its %d values are not %ss, such as %s",
				strays.count, c.tally.filled(), d.noun, strays))
			return
		}
	}
	if unit := commonUnit(read.Levels); unit != "" {
		read.Notes = append(read.Notes, c.note("read as text; to read it as numbers, remove the unit %s from its cells", quote(unit)))
	}
}

const (
	// fewLevels are categories, however seldom each comes.
	fewLevels = 20
	// fewRows are too few to tell that values never repeat.
	fewRows = 8
)

func labelKind(levels []string, filled int) data.Kind {
	if areTruths(levels) {
		return data.Boolean
	}
	spaces := 0
	for _, level := range levels {
		spaces += strings.Count(level, " ")
	}
	n := len(levels)
	unique := n >= filled && n >= fewRows
	sentences := spaces >= 4*n && 5*n > filled
	switch {
	case !unique && (n <= fewLevels || 2*n <= filled && !sentences):
		return data.Categorical
	case 2*spaces < n && 10*n >= 9*filled:
		return data.Identifier
	}
	return data.Text
}

// areTruths reports whether the levels are one word for true and one for false, in any letter case.
func areTruths(levels []string) bool {
	words := map[bool]string{}
	for _, level := range levels {
		truth, ok := value.Bool(level)
		if other, seen := words[truth]; !ok || seen && !strings.EqualFold(other, level) {
			return false
		}
		words[truth] = level
	}
	return len(words) == 2
}

// commonUnit returns the word that follows a number in every one of many levels, as in 12 kg.
func commonUnit(levels []string) (unit string) {
	for _, level := range levels {
		amount := strings.TrimRightFunc(level, func(r rune) bool { return !unicode.IsDigit(r) })
		if _, ok := value.Number(amount, ""); !ok || len(levels) < 4 || unit != "" && unit != value.Trim(level[len(amount):]) {
			return ""
		}
		unit = value.Trim(level[len(amount):])
	}
	return unit
}

var (
	// counterNames may also be those of a measurement, so their numbers must count the rows.
	counterNames = strings.Fields("# index idx no nr row rownames rownumber rownum serialno sno slno srno unnamed0 obs")
	// keyOwners are run together with id, where acid and paid are no identifiers.
	keyOwners = strings.Fields("row user customer client patient passenger student employee order item product record sample")
)

// numberKind calls whole numbers an identifier only where the column's name says so too, since a column that
// counts the rows may as well be the time.
func numberKind(c *data.Column, unnamed bool) data.Kind {
	words := nameWords(c.Name)
	joined := strings.Join(words, "")
	owner, endsInID := strings.CutSuffix(joined, "id")
	isKey := endsInID && slices.Contains(keyOwners, owner) || len(words) > 0 && (words[0] == "id" || words[len(words)-1] == "id")
	isCounter := unnamed || slices.Contains(counterNames, joined)
	if isKey && mostlyDistinct(c.Numbers) || isCounter && countsRows(c.Numbers) {
		return data.Identifier
	}
	return data.Numeric
}

// nameWords splits a name such as PassengerId or user_id into words in lower case.
func nameWords(name string) []string {
	var spaced strings.Builder
	for i, r := range name {
		if i > 0 && unicode.IsUpper(r) && unicode.IsLower(rune(name[i-1])) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '#' })
}

// mostlyDistinct reports whether the numbers are whole, and most rows have their own.
func mostlyDistinct(numbers []float64) bool {
	if slices.ContainsFunc(numbers, func(x float64) bool { return x > math.Floor(x) }) {
		return false
	}
	sorted := slices.DeleteFunc(slices.Clone(numbers), math.IsNaN)
	filled := len(sorted)
	slices.Sort(sorted)
	return filled > 1 && 2*len(slices.Compact(sorted)) > filled
}

// countsRows reports whether the numbers count from 0 or 1 in any order, perhaps with some left out.
func countsRows(numbers []float64) bool {
	seen := make([]bool, 2*len(numbers)+1)
	for _, x := range numbers {
		if !(x >= 0 && x < float64(len(seen))) || x != math.Floor(x) || seen[int(x)] {
			return false
		}
		seen[int(x)] = true
	}
	return len(numbers) > 2
}
