package tablefile

import (
	"math"
	"slices"
	"strings"

	"example.com/nnctl/data"
)

// footerRows is the most rows of notes and totals that are looked for below a table.
const footerRows = 16

var (
	totals    = strings.Fields("total totals totales totale totaal sum suma soma somme summe gesamt gesamtergebnis 合计 合計")
	summaries = strings.Fields(`mean average avg median min minimum max maximum count sd std stdev stddev standard variance
		media promedio moyenne mittelwert`)
)

// footer counts the rows at the end of the last block that are notes, totals or summaries. As the last two could be
// data, a note or a summary must stand apart: by an empty row, by lacking separators, or by a word below numbers.
func (f *file) footer(b *block) (n int) {
	last := len(b.rows) - 1
	for i := last; i > max(last-footerRows, 0); i-- {
		r := b.rows[i]
		filled, at := b.fill(r)
		label := b.word(r, at)
		isLabelAbove := filled > 1 && slices.ContainsFunc(b.rows[:i], func(other row) bool { return b.word(other, at) == label })
		if b.shape(r, at) != word || isLabelAbove {
			break
		}
		label = strings.ToLower(strings.TrimRight(label, ":"))
		firstWord, _, _ := strings.Cut(strings.ReplaceAll(label, ".", " "), " ")
		apart := r.line-b.rows[i-1].line > b.rowSpacing()
		switch {
		case slices.Contains(totals, strings.TrimSuffix(strings.TrimPrefix(label, "grand "), " general")):
			apart = true
		case slices.Contains(summaries, firstWord):
			apart = apart || b.shape(b.rows[0], at).isValue()
		case len(f.places) > 1 && (filled == 1 || b.dialect.aligned() && r.count != f.width && b.mostlyWords(r)):
			apart = apart || b.isText() && r.count != f.width
		default:
			return n
		}
		if apart {
			n = last - i + 1
		}
	}
	return n
}

// rowSpacing returns 2 if the first rows each have an empty line after them, as some programs write, and otherwise 1.
func (b *block) rowSpacing() int {
	if len(b.rows) > 2 && b.rows[1].line-b.rows[0].line == 2 && b.rows[2].line-b.rows[1].line == 2 {
		return 2
	}
	return 1
}

func (b *block) mostlyWords(r row) bool {
	words := 0
	for at := range r.count {
		if b.shape(r, at) == word {
			words++
		}
	}
	return 2*words > r.count
}

// dropSums drops a table's last row if it has no label but every cell in it is the sum of its column.
func (f *file) dropSums(t *data.Table) {
	last, telling := t.Len()-1, false
	for _, c := range t.Columns {
		if c.Text(last) == "" {
			continue
		}
		var sum, largest float64
		for _, x := range c.Numbers[:max(len(c.Numbers)-1, 0)] {
			if !math.IsNaN(x) {
				sum, largest = sum+x, max(largest, math.Abs(x))
			}
		}
		if c.Numbers == nil || math.Abs(c.Numbers[last]-sum) > 1e-9*math.Abs(sum) {
			return
		}
		telling = telling || math.Abs(sum) > 2*largest // where chance is no likely cause
	}
	if !telling {
		return
	}
	f.note("skipped row %d, which holds the sums of the rows above", t.Lines[last])
	t.Lines = t.Lines[:last]
	for _, c := range t.Columns {
		c.Numbers, c.Codes = c.Numbers[:min(len(c.Numbers), last)], c.Codes[:min(len(c.Codes), last)]
	}
}
