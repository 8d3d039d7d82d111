package tablefile

import (
	"strings"
	"testing"

	"example.com/nnctl/data"
)

func TestTwoDigitYears(t *testing.T) {
	const open = "may start or end with its year"
	for _, c := range []struct{ text, remembered, want string }{
		{"d,x\n20-01-13,1\n", "", open},
		{"d,x\n20-01-01 09:30,1\n", "", open},
		{"d,x\n20-01-13,1\n", "mdy", open},
		{"d,x\n21/03/01,1\n21/03/02,1\n", "", open},
		{"d,x\n20-01-13,1\n", "dmy", "2013-01-20"},
		{"d,x\n20-01-13,1\n", "ymd", "2020-01-13"},
		{"d,x\n20/1/25,1\n", "ymd", "2020-01-25"},
		{"d,x\n20/01/2013,1\n", "ymd", "2013-01-20"},
		{"d,x\n20-01-13,25/12/2020\n", "", "2013-01-20"},
		{"d,x\n" + lines(manyRows, "20-01-13,1") + "20-01-98,1\n", "", "2013-01-20"},
		{"d,x\n20.01.13,1\n21.01.13,1\n", "", "2013-01-20"},
		{"d,x\n12/25/20,1\n", "", "2020-12-25"},
		{"d,x\n20-Jan-13,1\n", "", "2013-01-20"},
	} {
		schema := data.Schema{{Name: "d", Kind: data.Date, Use: data.Input, Notation: data.Notation{DateOrder: c.remembered}}}
		if table, err := readText(t, c.text, data.Format{}, schema); err != nil {
			wantIn(t, err, c.want)
		} else {
			wantIn(t, cellText(table.Columns[0], 0), c.want)
		}
		var out strings.Builder
		_, err := Transform(t.Context(), Source{Path: tempFile(t, c.text), Schema: schema}, Destination{Writer: &out}, []string{"d"},
			func(batch *data.Table, out *Rows) error {
				for row := range batch.Len() {
					out.Text(cellText(batch.Columns[0], row))
					out.EndRow()
				}
				return nil
			})
		if err != nil {
			wantIn(t, err, c.want)
		} else if !strings.HasPrefix(out.String(), "d\n"+c.want) {
			t.Errorf("%.40q streams as %.40q, want %s", c.text, out.String(), c.want)
		}
	}
}

func TestTimesAreDaysAsInAWorkbook(t *testing.T) {
	table := mustRead(t, "at,took\n06:00,36:00:00\n6:00 PM,0:45:00\n", data.Format{})
	if got, want := show(table), "at: 0.25 0.75 | took: 1.5 0.03125"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
