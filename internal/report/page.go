package report

import (
	"fmt"
	"html/template"
	"math"
	"strings"

	"github.com/rivo/uniseg"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"example.com/nnctl/internal/plain"
)

// A page is what page.html lays out.
type page struct {
	Title, Lead, Name, Version string
	Tiles                      []tile
	Notes                      []string
	Sections                   []section
	Style                      template.CSS
}

// A tile is a headline number.
type tile struct{ Label, Value, Detail string }

type section struct {
	Title, Intro string
	Figures      []figure
}

// A figure is a card with any of a picture, a table and code.
type figure struct {
	Title, Caption string
	// Wide takes the page's whole width, and Folded shows only the title until it is clicked.
	Wide, Folded bool
	// Tall stands beside the next two figures.
	Tall     bool
	Picture  *picture
	Diagram  *diagram
	Table    *table
	Code     string
	Download *download
}

type download struct {
	Name string
	URL  template.URL
}

// A table's rows begin with their names.
type table struct {
	// Class is its style in page.css.
	Class  string
	Header []string
	Rows   [][]cell
}

type cell struct {
	Text, Class string
	// Bar is the length of a bar before the text, and Shade the darkness behind it, both in percent.
	Bar, Shade int
}

// add appends a row of cells, counts and texts.
func (t *table) add(values ...any) {
	row := make([]cell, len(values))
	for i, value := range values {
		switch value := value.(type) {
		case cell:
			row[i] = value
		case int:
			row[i].Text = grouped(value)
		default:
			row[i].Text = fmt.Sprint(value)
		}
	}
	t.Rows = append(t.Rows, row)
}

// percent returns x as a whole percentage of most, and 0 if either is not positive.
func percent(x, most float64) int {
	if x > 0 && most > 0 {
		return int(math.Round(100 * x / most))
	}
	return 0
}

const undefined = "-"

func score(metric string, x float64) string {
	if math.IsNaN(x) {
		return undefined
	}
	return plain.Score(metric, x)
}

func grouped(n int) string { return message.NewPrinter(language.English).Sprint(n) }

// count is [plain.Count] with commas between the thousands.
func count(n int, noun string) string {
	return strings.Replace(plain.Count(n, noun), fmt.Sprint(n), grouped(n), 1)
}

func capital(s string) string { return strings.ToUpper(s[:1]) + s[1:] }

// shorten cuts a name to a width, in which a Chinese character counts twice.
func shorten(name string, width int) string {
	name = plain.Safe(name)
	if uniseg.StringWidth(name) <= width {
		return name
	}
	end := 0
	for letters := uniseg.NewGraphemes(name); letters.Next(); {
		width -= letters.Width()
		if width < 1 {
			break
		}
		_, end = letters.Positions()
	}
	return name[:end] + "…"
}
