package data

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"example.com/nnctl/internal/plain"
)

// noteSlips points out labels that differ only as a slip of the hand would make them.
func (p *Problem) noteSlips() {
	const mostNotes = 5 // for a column
	for i, c := range p.Table.Columns {
		if p.Schema[i].Use == Unused || c.Numbers != nil {
			continue
		}
		fate := "are kept apart; if they are the same, correct the file"
		if c.Kind == Boolean && p.Schema[i].Use == Input {
			fate = "are read as one"
		}
		sets := lookAlikes(c.Levels)
		for _, set := range sets[:min(len(sets), mostNotes)] {
			p.note("column %q: %s look alike and %s", c.Name, p.Table.locate(c, set), fate)
		}
		if more := len(sets) - mostNotes; more > 0 {
			p.note("column %q has %s of labels that look alike", c.Name, plain.Count(more, "more set"))
		}
	}
}

// lookAlikes returns the sets of labels that have the same skeleton.
func lookAlikes(labels []string) (sets [][]int) {
	setOf := map[string]int{}
	for i, label := range labels {
		key := skeleton(label)
		if _, known := setOf[key]; !known {
			setOf[key], sets = len(sets), append(sets, nil)
		}
		sets[setOf[key]] = append(sets[setOf[key]], i)
	}
	return slices.DeleteFunc(sets, func(set []int) bool { return len(set) < 2 })
}

// skeleton drops letter case, accents, spacing and a final stop. It keeps the signs of "A-" and "<=50K".
func skeleton(label string) string {
	letters := []rune(norm.NFD.String(fold(strings.TrimRight(label, ".,;:!"))))
	var kept []rune
	for i, r := range letters {
		joins := r == '-' && i > 0 && i+1 < len(letters) && unicode.IsLetter(letters[i+1])
		if !joins && !unicode.IsSpace(r) && !strings.ContainsRune(`_'"`, r) && (r < '\u0300' || r > '\u036f') {
			kept = append(kept, r)
		}
	}
	return string(kept)
}

// locate lists some levels of a column, each with the first rows that hold it.
func (t *Table) locate(c *Column, levels []int) string {
	counts := c.Counts()
	var places []string
	for _, level := range levels {
		var lines []string
		for row := 0; len(lines) < min(counts[level], mostExamples); row++ {
			if int(c.Codes[row]) == level {
				lines = append(lines, fmt.Sprint(t.line(row)))
			}
		}
		where := strings.Join(lines, ", ")
		switch more := counts[level] - len(lines); {
		case more > 0:
			where = fmt.Sprintf("rows %s and %d more", where, more)
		case len(lines) > 1:
			where = "rows " + where
		default:
			where = "row " + where
		}
		places = append(places, fmt.Sprintf("%q (%s)", c.Levels[level], where))
	}
	return strings.Join(places, " and ")
}
