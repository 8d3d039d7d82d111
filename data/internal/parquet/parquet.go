// Package parquet reads a Parquet file of flat columns as a book of one sheet, a page of each column at a time.
//
// Most writers store no checksums, so damage inside a page can go unseen.
package parquet

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go"

	"example.com/nnctl/data/internal/grid"
)

var errEncrypted = errors.New("the Parquet file is encrypted; save a copy without encryption")

// Open reads a file's schema. The book reads from r until it is closed.
func Open(r io.ReaderAt, size int64) (_ grid.Book, err error) {
	defer recoverDamage(&err)
	if err := checkFooter(r, size); err != nil {
		return nil, damaged(err)
	}
	file, err := parquet.OpenFile(r, size, parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		if strings.Contains(err.Error(), "DecryptionConfig") { // The library has no error value for this.
			return nil, errEncrypted
		}
		return nil, damaged(err)
	}
	columns, err := flatColumns(file)
	if err != nil {
		return nil, err
	}
	return &book{file: file, columns: placeIndex(file, columns)}, nil
}

func damaged(sign error) error { return grid.Damaged("Parquet file", sign) }

// recoverDamage turns into an error the panics with which the library meets some damaged files.
func recoverDamage(err *error) {
	if cause := recover(); cause != nil {
		*err = damaged(fmt.Errorf("%v", cause))
	}
}

type book struct {
	file    *parquet.File
	columns []column
	checked int // row groups
}

type column struct {
	name   string
	index  int // in the file
	decode decoder
}

func (b *book) Sheets() []grid.Sheet {
	header := make([]string, len(b.columns))
	for i, c := range b.columns {
		header[i] = c.name
	}
	return []grid.Sheet{{Header: header, Length: int(b.file.NumRows())}}
}

func (b *book) Close() error { return nil }

// check checks the pages of a row group, unless an earlier pass has.
func (b *book) check(group int) error {
	if group < b.checked {
		return nil
	}
	var pages checker
	for _, c := range b.columns {
		chunk := &b.file.Metadata().RowGroups[group].Columns[c.index].MetaData
		if err := pages.checkChunk(b.file, b.file.Root().Columns()[c.index], chunk); err != nil {
			return fmt.Errorf("column %q: %w", c.name, damaged(err))
		}
	}
	b.checked++
	return nil
}

func flatColumns(file *parquet.File) ([]column, error) {
	fields := file.Root().Columns()
	if len(fields) == 0 {
		return nil, errors.New("the Parquet file has no columns")
	}
	if len(fields) > grid.MaxColumns {
		return nil, fmt.Errorf("the Parquet file has %d columns, and the limit is %d; save it with fewer", len(fields), grid.MaxColumns)
	}
	columns := make([]column, len(fields))
	for i, field := range fields {
		if !field.Leaf() || field.Repeated() {
			return nil, fmt.Errorf("column %q is nested (a list, map or struct); flatten or drop it, and save the file again", field.Name())
		}
		// The schema lists its root, and then a flat table's columns.
		columns[i] = column{field.Name(), i, newDecoder(field.Type(), &file.Metadata().Schema[1+i])}
	}
	return columns, nil
}

// placeIndex deals with the row labels that pandas stores after a table's last column, where they would
// be taken for its target. Named ones go first, as in pandas' CSV files. Unnamed ones are left out.
func placeIndex(file *parquet.File, columns []column) []column {
	var pandas struct {
		Index []any `json:"index_columns"`
	}
	if text, ok := file.Lookup("pandas"); !ok || json.Unmarshal([]byte(text), &pandas) != nil {
		return columns
	}
	var index, rest []column
	for _, c := range columns {
		if !slices.Contains(pandas.Index, any(c.name)) {
			rest = append(rest, c)
		} else if !strings.HasPrefix(c.name, "__index_level_") {
			index = append(index, c)
		}
	}
	return append(index, rest...)
}
