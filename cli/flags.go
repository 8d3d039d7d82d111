package cli

import (
	"cmp"
	"slices"
	"strings"

	urfave "github.com/urfave/cli/v2"

	"example.com/nnctl/data"
	"example.com/nnctl/internal/part"
)

// Flags that several commands take are made here, so that they mean the same in all. A word in
// backquotes names a flag's value in the help.

type flags = []urfave.Flag

func text(name, usage string) urfave.Flag { return &urfave.StringFlag{Name: name, Usage: usage} }

func file(name, usage string) urfave.Flag {
	return &urfave.StringFlag{Name: name, Usage: usage, TakesFile: true}
}

func list(name, usage string) urfave.Flag {
	return &urfave.StringSliceFlag{Name: name, Usage: usage, KeepSpace: true}
}

func number(name, usage, absent string) urfave.Flag {
	return &urfave.IntFlag{Name: name, Usage: usage, DefaultText: absent, Base: 10}
}

func toggle(name, usage string) urfave.Flag {
	return &urfave.BoolFlag{Name: name, Usage: usage, DisableDefaultText: true}
}

func modelFlag() urfave.Flag   { return file("model", "the saved `MODEL`") }
func jsonFlag() urfave.Flag    { return toggle("json", "print one JSON object") }
func threadsFlag() urfave.Flag { return number("threads", "use at most `N` cores", "all") }

// dataFlags name a table, and override the guesses made in reading it.
func dataFlags() flags {
	const category = "Reading the table (guessed if absent):"
	guess := func(name, usage string) urfave.Flag {
		return &urfave.StringFlag{Name: name, Usage: usage, Category: category}
	}
	return flags{
		file("data", "the table `FILE`: CSV or other text, xlsx, xls or Parquet; - is standard input"),
		guess("sheet", "the workbook's sheet, by `NAME`"),
		guess("encoding", "the text encoding's `NAME`, such as windows-1252, if it is not UTF-8"),
		guess("separator", "the `MARK` between cells: comma, semicolon, tab, bar or space"),
		guess("decimal", "the decimal `MARK`: point or comma"),
		guess("date-order", "the `ORDER` of day, month and year: dmy, mdy or ymd"),
		&urfave.IntFlag{Name: "header", Usage: "the `LINE` that names the columns, or 0 for none", DefaultText: "guessed", Base: 10, Category: category},
	}
}

func kindFlag() urfave.Flag {
	return list("kind", "read a column as a kind, by `COL=KIND`: numeric, categorical, boolean, date, identifier or text")
}

// marks are the signs that people type in place of their names.
var marks = map[string]string{",": "comma", ";": "semicolon", "\t": "tab", `\t`: "tab", "|": "bar", " ": "space", ".": "point"}

// format returns f, overridden by the flags for reading a table.
func (c call) format(f data.Format) (data.Format, error) {
	choice := func(flag string) string { return cmp.Or(marks[c.String(flag)], strings.ToLower(c.String(flag))) }
	f.Sheet, f.Encoding = cmp.Or(c.String("sheet"), f.Sheet), cmp.Or(c.String("encoding"), f.Encoding)
	f.Separator = cmp.Or(choice("separator"), f.Separator)
	f.Decimal, f.DateOrder = cmp.Or(choice("decimal"), f.Decimal), cmp.Or(choice("date-order"), f.DateOrder)
	if c.IsSet("header") {
		f.Header = new(c.Int("header"))
	}
	for _, assignment := range c.StringSlice("kind") {
		at := strings.LastIndex(assignment, "=")
		if at < 1 {
			return f, usagef("--kind takes COL=KIND, such as zip=categorical, not %q", assignment)
		}
		if f.Kinds == nil {
			f.Kinds = map[string]data.Kind{}
		}
		f.Kinds[assignment[:at]] = data.Kind(strings.ToLower(assignment[at+1:]))
	}
	f, err := part.Clone("", f)
	if err != nil {
		return f, usagef("--%s", strings.NewReplacer("date_order", "date-order", "kinds.", "kind ").Replace(err.Error()))
	}
	return f, nil
}

// readData reads --data, for a model's schema or, if that is nil, as the file is.
func (c call) readData(schema data.Schema) (*data.Table, error) {
	format, err := c.format(data.Format{})
	if err != nil {
		return nil, err
	}
	return readLean(c.ctx, c.String("data"), format, schema)
}

// oneOf returns which of two flags is given, if exactly one is.
func (c call) oneOf(first, second string) (string, error) {
	given := slices.DeleteFunc([]string{first, second}, func(name string) bool { return !c.IsSet(name) })
	if len(given) != 1 {
		return "", usagef("%s needs either --%s or --%s", c.Command.Name, first, second)
	}
	return given[0], nil
}
