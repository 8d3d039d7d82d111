package tablefile

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/nnctl/data"
)

var model = data.Schema{
	{Name: "id", Kind: data.Identifier, Use: data.Unused},
	{Name: "Größe", Kind: data.Numeric, Use: data.Input, Notation: data.Notation{Decimal: "comma"}},
	{Name: "zip", Kind: data.Categorical, Use: data.Input},
	{Name: "y", Kind: data.Numeric, Use: data.Target},
}

func TestReadAs(t *testing.T) {
	for text, want := range map[string]string{
		"y,extra, ZIP ,Gro\u0308ße\n1,x,007,2.5\n": "Größe: 2.5 | zip: 007 | y: 1",
		"Title\nGröße;zip\n1.234;a\n":              "Größe: 1234 | zip: a",
		"Größe;zip;other\n1.234;a;0.5\n":           "Größe: 1.234 | zip: a",
		"Größe,zip\n1.234,a\n":                     "give --decimal point or --decimal comma",
		"Größe,zip\n\"1,234\",a\n":                 "Größe: 1.234 | zip: a",
		"k,2.5,a,1\n":                              "Größe: 2.5 | zip: a | y: 1",
		"k,2.5,a\n":                                "Größe: 2.5 | zip: a",
		"k,2.5,\n":                                 "Größe: 2.5 | zip: _",
		"k,,a\n":                                   "Größe: _ | zip: a",
		"2.5,a\n":                                  "Größe: 2.5 | zip: a",
		"Größe,zip\n,a\n":                          "Größe: _ | zip: a",
		"zip,y\na,1\n":                             `lacks the model's input column "Größe"`,
		"p,q,r\n1,2,3\n":                           `lacks the model's input column "Größe"`,
		"Größe,zip\nbig,a\n":                       `row 2, column "Größe": "big" is not a number`,
		"Größe,zip,zip\n1,a,b\n":                   `several columns named "zip"`,
		"1,2,3,4,5\n":                              "has 5 columns and no header",
	} {
		if table, err := readText(t, text, data.Format{}, model); err != nil {
			wantIn(t, err, want)
		} else if got := show(table); got != want {
			t.Errorf("%q\n got %q\nwant %q", text, got, want)
		}
	}
	late := "Größe;zip;other\n" + lines(manyRows, "1.234;a;%d") + "1;a;0.5\n"
	if table, err := readText(t, late, data.Format{}, model); err != nil || table.Columns[0].Numbers[0] != 1.234 {
		t.Errorf("another column's last cell did not decide: %v", err)
	}
}

// echo writes each row's number and label.
func echo(batch *data.Table, out *Rows) error {
	for row, x := range batch.Columns[0].Numbers {
		out.Number(x)
		out.Label(cellText(batch.Columns[1], row))
		out.EndRow()
	}
	return nil
}

func transformText(t *testing.T, text string, keep ...string) (string, error) {
	var out strings.Builder
	from := Source{Path: tempFile(t, text), Schema: model, Keep: keep}
	_, err := Transform(t.Context(), from, Destination{Writer: &out}, []string{"x", "label"}, echo)
	return out.String(), err
}

func TestTransform(t *testing.T) {
	const many = 3 * manyRows
	for name, c := range map[string]struct{ text, want string }{
		"order":          {"zip;Größe\n" + lines(many, "z%d;%d,5"), lines(many, "%d.5,z%d")},
		"model decides":  {"zip;Größe\n" + lines(many, "a;1.234"), lines(many, "1234,a")},
		"last decides":   {"zip;Größe\n" + lines(many, "a;1.234") + "a;0.5\n", lines(many, "1.234,a") + "0.5,a\n"},
		"doubt is late":  {"zip;Größe\n" + lines(many, "a;1") + lines(many, "a;1.234") + "a;0.5\n", lines(many, "1,a") + lines(many, "1.234,a") + "0.5,a\n"},
		"footer":         {"zip;Größe\n" + lines(many, "a;1") + "Total;9\n", lines(many, "1,a")},
		"only a header":  {"zip;Größe\n", ""},
		"missing number": {"zip;Größe\na;\n", ",a\n"},
	} {
		if got, err := transformText(t, c.text); err != nil || got != "x,label\n"+c.want {
			t.Errorf("%s: %v, %.60q", name, err, got)
		}
	}
}

func TestKeptCellsComeThrough(t *testing.T) {
	got, err := transformText(t, "id;zip;Größe\n007;a;1,50\n\" b\"\"\";a;2\n=1+1;-;-3\n", "id", "3")
	const want = "id,Größe,x,label\n007,\"1,50\",1.5,a\n\" b\"\"\",2,2,a\n'=1+1,-3,-3,-\n"
	if err != nil || got != want {
		t.Errorf("%v\n got %q\nwant %q", err, got, want)
	}
	got, err = transformText(t, "x;kept_x;zip;Größe\n1;2;a;3\n", "x", "kept_x", "1")
	if want := "kept_kept_x,kept_x,x,label\n1,2,3,a\n"; err != nil || got != want {
		t.Errorf("%v\n got %q\nwant %q", err, got, want)
	}
	_, err = transformText(t, "zip;Größe\na;1\n", "zap")
	wantIn(t, err, "--keep", `did you mean "zip"`)
}

func TestTransformReportsTheFirstFaultAndLeavesNoFile(t *testing.T) {
	body := lines(manyRows, "abcdef;%d,5")
	for cell, want := range map[string]string{"oops": `"oops" is not a number`, "1.5": "needs --decimal point"} {
		from := Source{Path: tempFile(t, "zip;Größe\n"+body+"a;"+cell+"\n"+body+"a;later\n"), Schema: model}
		to := Destination{Path: filepath.Join(t.TempDir(), "out.csv")}
		_, err := Transform(t.Context(), from, to, []string{"x", "label"}, echo)
		wantIn(t, err, "row 40002", want)
		if _, err := os.Stat(to.Path); !errors.Is(err, os.ErrNotExist) {
			t.Errorf("a partial file is left: %v", err)
		}
	}
}
