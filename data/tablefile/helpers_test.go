package tablefile

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/nnctl/data"
	"example.com/nnctl/data/internal/value"
)

func readText(t testing.TB, text string, format data.Format, schema data.Schema) (*data.Table, error) {
	return ReadFrom(t.Context(), "t.csv", strings.NewReader(text), format, schema)
}

func mustRead(t testing.TB, text string, format data.Format) *data.Table {
	t.Helper()
	table, err := readText(t, text, format, nil)
	if err != nil {
		t.Fatal(err)
	}
	return table
}

func tempFile(t testing.TB, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "t.csv")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func cellText(c *data.Column, row int) string {
	switch {
	case c.Numbers == nil && c.Codes[row] >= 0:
		return c.Levels[c.Codes[row]]
	case c.Numbers == nil || math.IsNaN(c.Numbers[row]):
		return "_"
	case c.Kind == data.Date:
		return string(value.AppendDate(nil, c.Numbers[row]))
	}
	return fmt.Sprint(c.Numbers[row])
}

// show gives a table as "name: cell cell | name: cell cell", with _ for a missing cell and ! after a faulty column.
func show(table *data.Table) string {
	var columns []string
	for _, c := range table.Columns {
		words := []string{c.Name + ":"}
		for row := range c.Len() {
			words = append(words, cellText(c, row))
		}
		if c.Fault != nil {
			words = append(words, "!")
		}
		columns = append(columns, strings.Join(words, " "))
	}
	return strings.Join(columns, " | ")
}

// remarks gives all that a user is told of a table.
func remarks(table *data.Table) string {
	text := fmt.Sprint(table.Notes)
	for _, c := range table.Columns {
		text += fmt.Sprint(c.Notes, c.Fault)
	}
	return text
}

func wantIn(t testing.TB, got any, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(fmt.Sprint(got), part) {
			t.Errorf("%q is not in: %v", part, got)
		}
	}
}

// lines returns n lines, each formatted with its number from 1.
func lines(n int, format string) string {
	var text strings.Builder
	for i := range n {
		text.WriteString(strings.ReplaceAll(format, "%d", fmt.Sprint(i+1)) + "\n")
	}
	return text.String()
}
