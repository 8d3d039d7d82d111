package cli

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"example.com/nnctl/data"
	"example.com/nnctl/internal/plain"
)

// A columnView is what inspect tells about a column.
type columnView struct {
	Name    string    `json:"name"`
	Kind    data.Kind `json:"kind"`
	Missing int       `json:"missing"`
	*numbersView
	Distinct int `json:"distinct,omitempty"`
	data.Notation
	Fault string   `json:"fault,omitempty"`
	Notes []string `json:"notes,omitempty"`
}

type numbersView struct {
	Mean      float64 `json:"mean"`
	Deviation float64 `json:"deviation"`
	Min       float64 `json:"min"`
	Max       float64 `json:"max"`
}

func inspectData(c call) error {
	table, err := c.readData(nil)
	if err != nil {
		return err
	}
	var columns []columnView
	for _, column := range table.Columns {
		columns = append(columns, viewColumn(column))
	}
	if c.Bool("json") {
		return c.printJSON(map[string]any{"rows": table.Len(), "columns": columns, "format": table.Format, "notes": append([]string{}, table.Notes...)})
	}
	c.printf("%s: %s, %s", table.Source, plain.Count(table.Len(), "row"), plain.Count(len(columns), "column"))
	c.printf("Read as with: %s", formatAsFlags(table.Format))
	t := &plain.Table{Align: "rllrl"}
	t.Add("", "column", "kind", "missing", "values")
	for i, v := range columns {
		t.Add(i+1, v.Name, v.Kind, v.Missing, v.values(table.Columns[i]))
	}
	c.print(t)
	c.flush() // so that the notes come last, where a long table cannot hide them
	c.note(table.Notes...)
	for _, v := range columns {
		if c.note(v.Notes...); v.Fault != "" {
			c.note(v.Fault)
		}
	}
	return nil
}

func viewColumn(c *data.Column) columnView {
	v := columnView{Name: c.Name, Kind: c.Kind, Missing: c.Missing(), Distinct: len(c.Levels), Notation: c.Notation, Notes: c.Notes}
	if s := c.Summary(); s.Count > 0 {
		v.numbersView = &numbersView{s.Mean, s.Deviation, s.Min, s.Max}
	}
	if c.Fault != nil {
		v.Fault = c.Fault.Error()
	}
	return v
}

// values sums up what a column holds.
func (v columnView) values(c *data.Column) string {
	switch {
	case v.Missing == c.Len():
		return "none"
	case v.numbersView == nil:
		return fmt.Sprintf("%d distinct: %s", v.Distinct, firstLabels(c.Levels))
	case v.Kind == data.Date:
		ends := data.Column{Kind: data.Date, Numbers: []float64{v.Min, v.Max}}
		return ends.Text(0) + " to " + ends.Text(1)
	case v.Kind == data.Identifier:
		return fmt.Sprintf("%.15g to %.15g", v.Min, v.Max)
	}
	return fmt.Sprintf("%.7g to %.7g, mean %s", v.Min, v.Max, plain.Number(v.Mean))
}

// firstLabels lists as many labels as fit on part of a line.
func firstLabels(labels []string) string {
	const room = 40
	var shown []string
	for used := 0; len(shown) < len(labels); {
		label := labels[len(shown)]
		if used += utf8.RuneCountInString(label) + len(", "); used > room && shown != nil {
			return strings.Join(shown, ", ") + ", …"
		}
		if short := fmt.Sprintf("%.*s", room, label); short != label {
			label = short + "…"
		}
		if strings.Contains(label, ",") {
			label = `"` + label + `"`
		}
		shown = append(shown, label)
	}
	return strings.Join(shown, ", ")
}

// formatAsFlags shows each guess as the flag that would override it.
func formatAsFlags(f data.Format) string {
	var words []string
	add := func(flag, value string) {
		if value != "" {
			words = append(words, "--"+flag, shellWord(value))
		}
	}
	add("sheet", f.Sheet)
	add("encoding", f.Encoding)
	add("separator", f.Separator)
	if f.Header != nil {
		add("header", fmt.Sprint(*f.Header))
	}
	add("decimal", f.Decimal)
	add("date-order", f.DateOrder)
	return strings.Join(words, " ")
}
