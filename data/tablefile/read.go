package tablefile

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"slices"

	"example.com/nnctl/data"
)

// Read reads the table in a file, or on standard input if the path is "-". It guesses whatever the format leaves
// open. A fault that concerns one column is left in that column's Fault, as the column may never be used.
func Read(ctx context.Context, path string, format data.Format) (*data.Table, error) {
	return ReadAs(ctx, path, format, nil)
}

// ReadAs reads a file for a model, or as Read does if the schema is nil. The table has the schema's inputs, and its
// targets and weight if the file has them, with the schema's names and kinds. A fault in any of them is an error,
// and their notes are also the table's.
func ReadAs(ctx context.Context, path string, format data.Format, schema data.Schema) (*data.Table, error) {
	in, err := openInput(ctx, path)
	if err != nil {
		return nil, err
	}
	return readInput(ctx, in, format, schema)
}

// ReadFrom is ReadAs for the rest of r, which messages call by the given name.
func ReadFrom(ctx context.Context, name string, r io.Reader, format data.Format, schema data.Schema) (*data.Table, error) {
	in, err := newInput(ctx, name, r)
	if err != nil {
		return nil, err
	}
	return readInput(ctx, in, format, schema)
}

func readInput(ctx context.Context, in *input, format data.Format, schema data.Schema) (*data.Table, error) {
	defer in.close()
	f, err := openFile(in, format, schema)
	if err != nil {
		return nil, err
	}
	defer f.close()
	all, wanted, err := f.columns(schema, data.Input, data.Target, data.Weight)
	if err != nil {
		return nil, err
	}
	t, err := f.read(ctx, all, wanted)
	if err != nil || schema == nil {
		return t, err
	}
	for _, c := range t.Columns {
		if c.Fault != nil {
			return nil, c.Fault
		}
		t.Notes = append(t.Notes, c.Notes...)
	}
	return t, nil
}

// read loads the wanted columns, and again those on which the first rows misled.
func (f *file) read(ctx context.Context, all, wanted []*column) (*data.Table, error) {
	t := &data.Table{Source: f.name}
	stores := make(map[*column]*store, len(wanted))
	// A column that was read as labels shows its true notation only in a second pass, and may need a third.
	for pending, pass := wanted, 0; len(pending) > 0 && pass < 3; pass++ {
		l, left, err := f.load(ctx, pending, make([]store, len(pending)))
		if err != nil {
			return nil, err
		}
		if len(l.lines) == 0 {
			return nil, f.failure(errNoRows)
		}
		if pass == 0 {
			t.Lines = l.lines
			f.noteLeftovers(left)
			if err := f.hearOthers(ctx, all, wanted); err != nil {
				return nil, err
			}
		} else if len(l.lines) != len(t.Lines) {
			return nil, fmt.Errorf("%s changed while it was read", f.name)
		}
		for i, c := range pending {
			stores[c] = &l.stores[i]
		}
		pending = f.resettle(all, wanted)
	}
	for _, c := range wanted {
		s := stores[c]
		t.Columns = append(t.Columns, &data.Column{
			Name: c.name, Kind: c.given, Numbers: s.numbers, Codes: s.codes, Levels: s.levels, Spellings: s.first,
			Notation: c.usedNotation(), Fault: f.fault(c, &c.tally), Notes: c.notes(),
		})
	}
	if !f.exact && len(wanted) > 1 {
		f.dropSums(t)
	}
	for i, c := range wanted {
		if c.given == "" {
			f.guessKind(c, t.Columns[i])
		}
	}
	t.Format, t.Notes = f.guessedFormat(wanted), f.notes
	return t, nil
}

// hearOthers tallies the columns that are not wanted, if a wanted one needs them to decide its notation.
func (f *file) hearOthers(ctx context.Context, all, wanted []*column) error {
	if len(all) == len(wanted) || !slices.ContainsFunc(wanted, func(c *column) bool { return f.open(c, &c.tally) }) {
		return nil
	}
	_, _, err := f.load(ctx, slices.DeleteFunc(slices.Clone(all), func(c *column) bool { return c.given != "" }), nil)
	return err
}

// guessedFormat returns the format with its notation filled in, where the columns agree on one.
func (f *file) guessedFormat(columns []*column) data.Format {
	format := f.format
	for _, d := range []*dilemma{decimals, dateOrders} {
		ways := map[string]bool{}
		for _, c := range columns {
			if way := *d.setting(&c.notation); c.holds == d && way != "" {
				ways[way] = true
			}
		}
		if len(ways) == 1 {
			*d.setting(&format.Notation) = slices.Collect(maps.Keys(ways))[0]
		}
	}
	if format.Separator != "" {
		format.Encoding = cmp.Or(format.Encoding, "utf-8")
	}
	return format
}
