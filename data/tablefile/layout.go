package tablefile

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"example.com/nnctl/data"
	"example.com/nnctl/data/internal/value"
	"example.com/nnctl/internal/numeric"
)

var (
	errEmpty  = errors.New("it holds no table")
	errNoRows = errors.New("it has no rows below its header (--header 0 says that there is no header)")
)

// enoughRows reports whether a file's head will do to guess from. Fewer rows must do if they pass a size.
func enoughRows(rows, size, large int) bool { return rows >= 128 || rows >= 8 && size >= large }

// A layout says where a table stands among a file's cells.
type layout struct {
	headerLine int // 0 if there is none
	dataLine   int
	// named is false if the columns' names are all made up.
	named bool
	names []string
	// header holds the columns' cells in the header, as they are written.
	header []string
	// places holds each column's position in a row, in rising order.
	places []int
	// width is how many cells a row of text has, with the empty ones at its end.
	width int
	// exact says that every row is data, as the format stores its header apart.
	exact     bool
	hasValues bool
	// repeated holds the names that the header has more than once.
	repeated []string
	remarks  []string
}

// adopt finds the file's layout in its first rows, unless the format stores a header.
func (f *file) adopt(head *block, stored []string, schema data.Schema) (err error) {
	f.head = head
	if stored != nil {
		f.layout = layout{named: true, exact: true, places: numeric.UpTo(len(stored))}
		f.setNames(stored)
		f.format.Header = nil
		return nil
	}
	if f.layout, err = findLayout(head, f.format.Header, schema); err != nil {
		return err
	}
	f.format.Header = new(f.headerLine)
	return nil
}

// findLayout finds the header and the columns, and leaves only the rows below the header in head.
func findLayout(head *block, headerLine *int, schema data.Schema) (layout, error) {
	if !slices.ContainsFunc(head.rows, func(r row) bool { n, _ := head.fill(r); return n > 0 }) {
		if headerLine != nil && *headerLine > 1 {
			return layout{}, fmt.Errorf("it has nothing in row %d, which --header names", *headerLine)
		}
		return layout{}, errEmpty
	}
	t := newTop(head)
	header, err := t.findHeader(headerLine, schema)
	if err != nil {
		return layout{}, err
	}
	l := layout{width: t.width, hasValues: slices.Contains(t.valued, true)}
	var names []string
	if header != nil {
		l.headerLine, l.named, names = header.line, true, t.namesIn(*header)
	}
	if head.rows, l.dataLine = t.rows, math.MaxInt; len(t.rows) > 0 {
		l.dataLine = t.rows[0].line
	} else if !head.last {
		l.dataLine = l.headerLine + 1
	}
	l.findColumns(head, names)
	if len(l.places) == 0 {
		return layout{}, errEmpty
	}
	l.remarks = append(t.remarks, l.remarks...)
	if len(l.names) == 1 && strings.ContainsAny(l.names[0], ",;\t|") {
		l.remarks = append(l.remarks, "each row is a single cell with separators inside it; "+
			"split it with a spreadsheet's Text to Columns, or use the text file that it came from")
	}
	return l, nil
}

// findColumns leaves out empty columns and notes beside the table. Without names, the columns between the first
// and the last all stay, as only their positions tell them apart.
func (l *layout) findColumns(head *block, names []string) {
	width := len(names)
	if !head.isText() {
		for _, r := range head.rows {
			width = max(width, r.count)
		}
	} else if names == nil {
		width = l.width
	}
	l.width, names = width, append(names, make([]string, width-len(names))...)
	l.places = tablePlaces(names, head.columnFills(width), head.isText() && !l.named)
	if !l.named && len(l.places) > 0 {
		l.places = numeric.UpTo(l.places[len(l.places)-1] + 1)[l.places[0]:]
	}
	kept := make([]string, len(l.places))
	for i, at := range l.places {
		kept[i] = strings.Clone(names[at])
	}
	l.header = kept
	l.setNames(kept)
}

// columnFills counts the filled cells of each column. A word alone in its row is taken for a note,
// unless no row has more.
func (b *block) columnFills(width int) []int {
	fills, alone := make([]int, width), make([]int, width)
	for _, r := range b.rows {
		if n, at := b.fill(r); n == 1 && at < width && b.shape(r, at) == word {
			alone[at]++
			continue
		}
		for at := range min(r.count, width) {
			if b.filled(r, at) {
				fills[at]++
			}
		}
	}
	if slices.Max(append(fills, 0)) == 0 {
		return alone
	}
	return fills
}

// tablePlaces looks at each run of columns between empty ones. It is part of the table if one of its columns is
// mostly filled, and then up to its last such or named column.
func tablePlaces(names []string, fills []int, keepSparse bool) (places []int) {
	fullest, start := slices.Max(append(fills, 0)), 0
	dense := func(at int) bool { return keepSparse || 2*fills[at] >= fullest }
	for end := range len(names) + 1 {
		if end < len(names) && (names[end] != "" || fills[end] > 0) {
			continue
		}
		run := make([]int, 0, end-start)
		for ; start < end; start++ {
			run = append(run, start)
		}
		if start++; !slices.ContainsFunc(run, dense) {
			continue
		}
		for last := len(run) - 1; names[run[last]] == "" && !dense(run[last]); last-- {
			run = run[:last]
		}
		places = append(places, run...)
	}
	return places
}

// setNames makes up the missing names, and numbers the repeated ones.
func (l *layout) setNames(given []string) {
	l.names = make([]string, len(given))
	taken, copies := make(map[string]bool, len(given)), make(map[string]int, len(given))
	for i, name := range given {
		l.names[i] = strings.Clone(value.Clean(name))
		taken[l.names[i]] = true
	}
	for i, name := range l.names {
		if copies[name]++; name != "" && copies[name] == 1 {
			continue
		}
		fresh := madeUpName(i)
		if name != "" {
			fresh = fmt.Sprintf("%s_%d", name, copies[name])
		}
		for taken[fresh] {
			fresh += "_"
		}
		l.names[i], taken[fresh] = fresh, true
		if name != "" && copies[name] == 2 {
			l.repeated = append(l.repeated, name)
			l.remarks = append(l.remarks, fmt.Sprintf("several columns are named %s; the second is read as %s", quote(name), quote(fresh)))
		}
	}
}

func madeUpName(position int) string { return fmt.Sprintf("column%d", position+1) }

// find returns the index of a name, or of a position from 1, as a table finds its columns.
func find(source string, names []string, name string) (int, error) {
	t, columns := data.Table{Source: source}, make([]data.Column, len(names))
	for i := range columns {
		columns[i].Name = names[i]
		t.Columns = append(t.Columns, &columns[i])
	}
	c, err := t.Find(name)
	return slices.Index(t.Columns, c), err
}
