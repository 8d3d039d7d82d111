package tablefile

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"example.com/nnctl/data"
	"example.com/nnctl/data/internal/grid"
	"example.com/nnctl/data/internal/grid/gridtest"
	"example.com/nnctl/data/internal/value"
)

func zipped(text string) string {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	_, _ = io.WriteString(w, text)
	_ = w.Close()
	return b.String()
}

func TestOneTableSavedManyWays(t *testing.T) {
	const clean = "x,kind,y\n1.5,a,10\n-2,b,20\n3,a,3000\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for name, text := range map[string]string{
		"clean":              clean,
		"no last line end":   strings.TrimSpace(clean),
		"CRLF":               strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":                 strings.ReplaceAll(clean, "\n", "\r"),
		"byte-order mark":    "\ufeff" + clean,
		"UTF-16":             utf16,
		"gzip":               zipped(clean),
		"tabs":               strings.ReplaceAll(clean, ",", "\t"),
		"bars":               strings.ReplaceAll(clean, ",", "|"),
		"padded":             strings.ReplaceAll(clean, ",", " , "),
		"aligned":            "   x kind     y\n 1.5    a    10\n  -2\tb    20 \n   3  \"a\"  3000\n",
		"title over aligned": "What we measured in May\n" + strings.ReplaceAll(clean, ",", "  "),
		"title with commas":  "May, June, July, August\n" + clean,
		"heading repeated":   "in,in,out\n" + clean,
		"joined files":       strings.Replace(clean, "-2,", "x,kind,y\n-2,", 1),
		"full-width digits":  strings.Replace(clean, "1.5", "１．５", 1),
		"mean below numbers": clean + "Mean,,1010\nStd. dev.,,1723\n",
		"decimal commas":     "x;kind;y\n1,5;a;10\n-2;b;20\n3;a;3.000\n",
		"quoted":             "\"x\",\"kind\",\"y\"\n\"1.5\", \"a\" ,\"10\"\n-2,b,20\n3,a,\"3,000\"\n",
		"sep line":           "sep=;\n" + strings.ReplaceAll(clean, ",", ";"),
		"comments":           "# made up, by hand, today\n#\nx,kind,y\n1.5,a,10\n# checked\n-2,b,20\n3,a,3000\n",
		"header in comment":  "# " + clean,
		"title":              "Results, first run\n\n" + clean,
		"padded title":       "Results,,\n,,\n" + clean,
		"details":            "Exported:,2020-01-01,\nRows:,3,\n" + clean,
		"two-row header":     "Inputs,,Output\n" + clean,
		"units":              strings.Replace(clean, "y\n", "y\nkg,-,km/h\n", 1),
		"empty rows":         "\n" + strings.ReplaceAll(clean, "\n", "\n  \n,,\n"),
		"empty columns":      ",x,,kind,y,\n,1.5,,a,10,\n,-2,,b,20,\n,3,,a,3000,\n",
		"ending separator":   "x,kind,y\n1.5,a,10,\n-2,b,20,\n3,a,3000,\n",
		"note beside":        "x,kind,y,,Notes\n1.5,a,10,,\n-2,b,20,,odd\n3,a,3000,,\n",
		"total":              clean + "Total,,3030\n",
		"summary":            clean + ",,\nMean,,1010\nSource: made up,,\n",
		"footnote":           clean + "Source: made up\n",
		"Markdown":           "```\n| x | kind | y |\n|---|:--|--:|\n| 1.5 | a | 10 |\n| -2 | b | 20 |\n| 3 | a | 3000 |\n```\n",
	} {
		t.Run(name, func(t *testing.T) {
			if got := show(mustRead(t, text, data.Format{})); got != "x: 1.5 -2 3 | kind: a b a | y: 10 20 3000" {
				t.Error(got)
			}
		})
	}
}

func TestGuesses(t *testing.T) {
	for text, want := range map[string]string{
		"1,2\n3,4\n":                              "column1: 1 3 | column2: 2 4",
		"1,2,3\n5,3,8\n":                          "column1: 1 5 | column2: 2 3 | column3: 3 8",
		"M,,,1\nF,2,3,4\nM,5,6,7\n":               "column1: M F M | column2: _ 2 5 | column3: _ 3 6 | column4: 1 4 7",
		"?,1\n2,3\n":                              "column1: _ 2 | column2: 1 3",
		"1,5;2\n3,5;4\n":                          "column1: 1.5 3.5 | column2: 2 4",
		"1,5 2,5\n3,5 4,5\n":                      "column1: 1.5 3.5 | column2: 2.5 4.5",
		"price\n1,5\n2,5\n":                       "price: 1.5 2.5",
		"full name\nAnn Lee\nBo\n":                "full name: Ann Lee Bo",
		"a,x\nb,x\na,y\n":                         "column1: a b a | column2: x x y",
		"p,q\na,x\nb,x\n":                         "p: a b | q: x x",
		",v\n0,1.5\n1,2.5\n":                      "column1: 0 1 | v: 1.5 2.5",
		"\"a\" \"b\"\n\"r\" 1 2\n\"s\" 3 4\n":     "column1: r s | a: 1 3 | b: 2 4",
		"0,1,2\n0.5,7,1\n":                        "0: 0.5 | 1: 7 | 2: 1",
		"land,2019,2020\na,5,7\nb,6,9\n":          "land: a b | 2019: 5 6 | 2020: 7 9",
		"k,2020-01-31,2020-02-29\na,5,7\nb,6,9\n": "k: a b | 2020-01-31: 5 6 | 2020-02-29: 7 9",
		"Made,2020-01-31\nNo,7\n\nx,y\n1,2\n3,5\n4,1\n9,9\n8,8\n": "x: 1 3 4 9 8 | y: 2 5 1 9 8",
		"#,colour\n1,#f00\n2,#0f0\n":                              "#: 1 2 | colour: #f00 #0f0",
		"colour,y\n#f00,1\n#N/A,2\n":                              "colour: #f00 _ | y: 1 2",
		"# x y\n1 2\n3 4\n":                                       "x: 1 3 | y: 2 4",
		"a,a,a_2\n1,2,3\n":                                        "a: 1 | a_2_: 2 | a_2: 3",
		"a,b\n\"x\n\"\"y\"\"\",1\n\"B\" Jo,2\n":                   "a: x\n\"y\" \"B\" Jo | b: 1 2",
		"a,b\n5\" pipe,1\n6\" pipe,2\n":                           "a: 5\" pipe 6\" pipe | b: 1 2",
		"a,b\nTotal,1\nx,2\nTotal,3\n":                            "a: Total x Total | b: 1 2 3",
		"a,b\ngood,1\nAverage,2\n":                                "a: good Average | b: 1 2",
		"a,b\nx,1\ny,\n":                                          "a: x y | b: 1 _",
		"a,b\n 1,é\n1.0,e\u0301 \nx,é\ny,é\n":                     "a: 1 1 x y | b: é é é é",
		"a,b\n1.234,1\n":                                          "a: 1.234 | b: 1",
		"a;b\n1.234;1\n":                                          "a: 1.234 ! | b: 1",
		"a,b\n\"1,234\",1\n":                                      "a: 1234 ! | b: 1",
		"a;b\n1,234;0.5\n":                                        "a: 1234 | b: 0.5",
		"a;b;c\n1,234;0.5;0,5\n":                                  "a: 1234 ! | b: 0.5 | c: 0.5",
		"a;b\n1.5;1\n2,5;1\n":                                     "a: 1.5 2.5 ! | b: 1 1",
		"a,b\n03/04/2020,1\n":                                     "a: 2020-04-03 ! | b: 1",
		"a,b\n03/04/2020,12/25/2020\n":                            "a: 2020-03-04 | b: 2020-12-25",
		"a,b\n1,1\n-,#DIV/0!\n3,3\n":                              "a: 1 _ 3 | b: 1 _ 3",
		"\"a\" \"b\"\n\"1\" 5 \"x\"\n\"2\" 6 \"y\"\n":             "column1: 1 2 | a: 5 6 | b: x y",
		"home town  kg\nNew York    1\nRome       22\n":           "home town: New York Rome | kg: 1 22",
		"a\tb\nx\t\t1\nlonger\t2\n":                               "a: x longer | b: 1 2",
		"a,b\nNew York,1\nNew\u00a0York,2\nNew  York,3\n":         "a: New York New York New York | b: 1 2 3",
		"a,b,c\nx,1,.1\ny,2,.2\nz,2,.1\n,5,.4\n":                  "a: x y z | b: 1 2 2 | c: 0.1 0.2 0.1",
		"a,b,c\nx,1,.1\ny,2,.2\nz,2,.1\n,5,.5\n":                  "a: x y z _ | b: 1 2 2 5 | c: 0.1 0.2 0.1 0.5",
		"a,b\n0,1\n1,0\n1,1\n":                                    "a: 0 1 1 | b: 1 0 1",
		"a,b\n\nAnn,1\n\nBo,2\n\nMax,3\n":                         "a: Ann Bo Max | b: 1 2 3",
		"#x,y\n1,2\n3,4\n":                                        "#x: 1 3 | y: 2 4",
		"#made by\n#units kg\nx y\n1 2\n3 4\n":                    "x: 1 3 | y: 2 4",
		"id,1,2,3\n7,5,2,1\n8,3,1,2\n":                            "id: 7 8 | 1: 5 3 | 2: 2 1 | 3: 1 2",
		"PARENT,b\n1,2\n":                                         "PARENT: 1 | b: 2",
	} {
		if table, err := readText(t, text, data.Format{}, nil); err != nil {
			t.Errorf("%q: %v", text, err)
		} else if got := show(table); got != want {
			t.Errorf("%q\n got %q\nwant %q", text, got, want)
		}
	}
}

func TestFormatOverridesGuesses(t *testing.T) {
	for _, c := range []struct {
		text   string
		format data.Format
		want   string
	}{
		{"a,b\nc,d\n", data.Format{Header: new(0)}, "column1: a c | column2: b d"},
		{"x;y;z\n7,9\n1,2\n", data.Format{Header: new(2)}, "7: 1 | 9: 2"},
		{"1,5\n2,5\n", data.Format{Separator: "semicolon"}, "column1: 1.5 2.5"},
		{"a;b\n1,234;1.5\n", data.Format{Notation: data.Notation{Decimal: "comma"}}, "a: 1.234 | b: 1.5 !"},
		{"a,b\n03/04/05,1\n", data.Format{Notation: data.Notation{DateOrder: "ymd"}}, "a: 2003-04-05 | b: 1"},
		{"a,b\n20200304,01\n", data.Format{Kinds: map[string]data.Kind{"A": data.Date, "2": data.Categorical}}, "a: 2020-03-04 | b: 01"},
		{"a\xf1o,b\n1,2\n", data.Format{Encoding: "windows-1252"}, "año: 1 | b: 2"},
	} {
		if got := show(mustRead(t, c.text, c.format)); got != c.want {
			t.Errorf("%q\n got %q\nwant %q", c.text, got, c.want)
		}
	}
	got := mustRead(t, "title\na;b\n1,5;25/12/2020\n", data.Format{}).Format
	if got.Separator != "semicolon" || *got.Header != 2 || got.Notation != (data.Notation{Decimal: "comma", DateOrder: "dmy"}) {
		t.Errorf("the guesses are %+v", got)
	}
}

func TestKinds(t *testing.T) {
	const text = "PassengerId,day,acid,store_id,key,remark,ok,size,when,ticket,mass\n"
	table := mustRead(t, text+lines(30, "%d,%d,%d,7,k%d,it was day %d,yes,S,2020-01-01,%d,%d kg")+
		lines(3, "3%d,3%d,3%d,8,j%d,no more %d,No,L,2020-01-02,A/%d,%d kg"), data.Format{})
	want := []data.Kind{data.Identifier, data.Numeric, data.Numeric, data.Numeric, data.Identifier, data.Text,
		data.Boolean, data.Categorical, data.Date, data.Text, data.Text}
	for i, c := range table.Columns {
		if c.Kind != want[i] {
			t.Errorf("%s is %s, want %s", c.Name, c.Kind, want[i])
		}
	}
	wantIn(t, remarks(table), `3 of its 33 values are not numbers, such as "A/1" in row 32`, `remove the unit "kg"`)
	if id := table.Columns[0]; id.Numbers[32] != 33 {
		t.Errorf("an identifier in digits lost its numbers: %v", id.Numbers)
	}
}

func TestSpellings(t *testing.T) {
	table := mustRead(t, "a,b\n01,0\n2.50,0\n"+lines(100, "1.0,0.%d1"), data.Format{})
	if got := table.Columns[0].Spellings; len(got) != 2 || got[1] != "01" || got[2.5] != "2.50" || table.Columns[1].Spellings != nil {
		t.Errorf("the spellings are %v and %v", got, table.Columns[1].Spellings)
	}
}

func TestFaultsNameTheCell(t *testing.T) {
	for cell, want := range map[string]string{"oops": `"oops" is not a number`, "-inf": "is infinite", "2020-01-01": "not a number"} {
		table := mustRead(t, "a,b\n1,1\n2,"+cell+"\n3,3\n", data.Format{})
		wantIn(t, table.Columns[1].Fault, `t.csv, row 3, column "b"`, want)
	}
	wantIn(t, mustRead(t, "a,b\n"+lines(95, "%d,1")+lines(5, "x,1"), data.Format{}).Columns[0].Fault, "row 97", "first of 5")
	wantIn(t, mustRead(t, "a;b\n1,234;1\n", data.Format{}).Columns[0].Fault, "--decimal point or --decimal comma")
	wantIn(t, mustRead(t, "a;b\n3/4/2020;1\n", data.Format{}).Columns[0].Fault, "--date-order dmy or --date-order mdy")
}

// manyRows fill several blocks.
const manyRows = 40_000

func TestLateRowsDecide(t *testing.T) {
	table := mustRead(t, "mark;other;order;words;numbers\n"+lines(200, "1.234;2.500;03/04/2020;%d;x")+
		lines(manyRows, "1.234;2.500;03/04/2020;w;1.000")+"0,5;1;12/25/2020;w;7\n", data.Format{})
	var first []string
	for _, c := range table.Columns {
		first = append(first, cellText(c, 0), cellText(c, 200))
	}
	if want := []string{"1234", "1234", "2500", "2500", "2020-03-04", "2020-03-04", "1", "w", "_", "1000"}; !slices.Equal(first, want) {
		t.Errorf("got %q, want %q", first, want)
	}
	if last := table.Lines[table.Len()-1]; last != manyRows+202 {
		t.Errorf("the last row is in line %d", last)
	}
}

func TestRefusals(t *testing.T) {
	whole := zipped("a,b\n" + lines(manyRows, "%d,1"))
	for _, c := range []struct {
		text   string
		format data.Format
		want   string
	}{
		{"", data.Format{}, "holds no table"},
		{"# nothing\n", data.Format{}, "holds no table"},
		{"a,b\n", data.Format{}, "no rows"},
		{"a,b,c\n1,2,3\n4,5\n6,7,8\n", data.Format{}, "row 3: the row has 2 cells where the table has 3"},
		{"a,b\n1,2\n3,4,5\n6,7\n", data.Format{}, "row 3: the row has 3 cells"},
		{"a,b\n1,5,2\n3,5,4\n", data.Format{}, "row 2: the row has 3 cells"},
		{"a,b,c\n1,2,3\n4,5,6\n7,8", data.Format{}, "row 4: the row has 2 cells"},
		{"a,b\n1,2\n3,\"4\n", data.Format{}, "row 3: a quote"},
		{"a,b\n" + lines(manyRows, "%d,abc") + "1,\xe9\n", data.Format{}, "row 40002: the text is not UTF-8; name its encoding, such as --encoding windows-1252"},
		{"a\x00,\x00b\x00\n\x00", data.Format{}, "--encoding utf-16"},
		{whole[:len(whole)-20], data.Format{}, "truncated"},
		{"<!DOCTYPE html>\n<html>", data.Format{}, "web page"},
		{"PK\x03\x04 cut", data.Format{}, "truncated"},
		{strings.Repeat("1,", grid.MaxColumns) + "1\n", data.Format{}, "more columns than the limit"},
		{"a,b\n1," + strings.Repeat("x", grid.MaxCellBytes+1), data.Format{}, "row 2: a cell holds more"},
		{strings.Repeat("x", 2*maxRowBytes+1), data.Format{}, "a row passes the limit"},
		{"a,b\n1,2\n", data.Format{Header: new(9)}, "nothing in row 9"},
		{"a,b\n1,2\n", data.Format{Separator: "coma"}, `did you mean "comma"`},
		{"a,b\n1,2\n", data.Format{Encoding: "runes"}, "no known encoding"},
		{"a,b\n1,2\n", data.Format{Kinds: map[string]data.Kind{"c": data.Text}}, `no column "c"`},
	} {
		_, err := readText(t, c.text, c.format, nil)
		wantIn(t, err, c.want)
	}
}

func TestCancelEndsAWaitForInput(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	r, w := io.Pipe()
	defer func() { _ = w.Close() }()
	cancel()
	if _, err := ReadFrom(ctx, "pipe", r, data.Format{}, nil); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}

func TestLongStreamIsKeptOnDisk(t *testing.T) {
	text := "a,b\n" + lines(9000, "%d,"+strings.Repeat("x", 1000))
	if table := mustRead(t, text, data.Format{}); table.Len() != 9000 || table.Columns[0].Numbers[8999] != 9000 {
		t.Errorf("read %d rows", table.Len())
	}
}

func TestReadsWhatEncodingCSVWrites(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		cell := rapid.StringOfN(rapid.RuneFrom([]rune("ab é,;|\t\"\n")), 0, 12, -1)
		cells := rapid.SliceOfN(rapid.SliceOfN(cell, 2, 2), 1, 20).Draw(r, "cells")
		d := rapid.SampledFrom(dialects[:4]).Draw(r, "dialect")
		copies := rapid.SampledFrom([]int{1, 1, 1, 1, 1, 1, 1, 2000}).Draw(r, "copies")
		var text strings.Builder
		w := csv.NewWriter(&text)
		w.Comma, w.UseCRLF = rune(d), rapid.Bool().Draw(r, "crlf")
		_ = w.Write([]string{"p", "n", "q"})
		rows := slices.Repeat(cells, copies)
		for _, row := range rows {
			_ = w.Write([]string{row[0], "1", row[1]})
		}
		w.Flush()
		table, err := readText(t, text.String(), data.Format{Separator: d.name(), Header: new(1)}, nil)
		if err != nil || table.Len() != len(rows) {
			r.Fatalf("%v for %d rows", err, len(rows))
		}
		for i, row := range rows {
			for j, cell := range row {
				got := value.Label(cellText(table.Columns[2*j], i)) // labels that differ only in their spaces are one
				if want := value.Label(cell); got != want && (want != "" || got != "_") {
					r.Fatalf("row %d is %q, want %q", i, got, want)
				}
			}
		}
	})
}

func TestQuickShapeAgreesWithBothReadings(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringMatching(`[-+]?[012]{1,4}(\.[01]{0,4})?(e-?1)?`).Draw(t, "text")
		if want, _ := readBoth(text, value.Number, decimals, ""); bareShape(text) != want {
			t.Fatalf("%q has shape %d, want %d", text, bareShape(text), want)
		}
	})
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{"a,b\n1,2\n", "sep=;\n# c\nT\n\nx;y\n1,5;\"a\"\"\"\nTotal;1\r", " x  y\n\"r\" 1.234 3/4/20\n", "# a|b\n|-|\n0|1|2"} {
		f.Add(seed, uint8(0))
	}
	schema := data.Schema{{Name: "a", Kind: data.Numeric, Use: data.Input}, {Name: "b", Kind: data.Categorical, Use: data.Target}}
	f.Fuzz(func(t *testing.T, text string, options uint8) {
		var format data.Format
		if n := int(options % 4); n > 0 {
			format.Header = new(n - 1)
		}
		if n := int(options / 4 % 8); n > 0 && n <= len(separatorNames) {
			format.Separator = separatorNames[n-1]
		}
		for _, schema := range []data.Schema{nil, schema} {
			var table *data.Table
			var err error
			gridtest.Frugally(t, func() { table, err = readText(t, text, format, schema) })
			if err != nil {
				continue
			}
			for _, c := range table.Columns {
				if c.Len() != len(table.Lines) || c.Len() == 0 || c.Name == "" {
					t.Fatalf("column %q has %d of %d rows", c.Name, c.Len(), len(table.Lines))
				}
			}
		}
	})
}
