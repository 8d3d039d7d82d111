package data

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/nnctl/data/internal/value"
	"example.com/nnctl/internal/numeric"
	"example.com/nnctl/internal/suggest"
)

// A matcher finds a name or a label among known ones, however it is spelt.
type matcher struct {
	exact   map[string]int
	folded  map[string]int
	numbers map[float64]int
	truths  map[bool]int
}

// notFound is the index of what is not known, or fits several known values equally.
const notFound = -1

func newMatcher(known []string) *matcher {
	m := &matcher{make(map[string]int, len(known)), make(map[string]int, len(known)), map[float64]int{}, map[bool]int{}}
	for i, text := range known {
		m.exact[value.Clean(text)] = i
		claim(m.folded, fold(text), i)
		if x, ok := labelNumber(text); ok {
			claim(m.numbers, x, i)
		}
		if truth, ok := value.Bool(text); ok {
			claim(m.truths, truth, i)
		}
	}
	return m
}

// claim gives a key to index i, or to nobody if it is claimed twice.
func claim[K comparable](owners map[K]int, key K, i int) {
	if _, taken := owners[key]; taken {
		i = notFound
	}
	owners[key] = i
}

func lookUp[K comparable](owners map[K]int, key K) int {
	if i, ok := owners[key]; ok {
		return i
	}
	return notFound
}

func fold(text string) string { return strings.ToLower(strings.ToUpper(value.Label(text))) }

// labelNumber reads a label as a number, unless it is a code with more digits than a float64 keeps.
func labelNumber(label string) (float64, bool) {
	x, ok := value.Number(label, "")
	return x, ok && -1<<53 < x && x < 1<<53
}

// findName returns the index of a name, and whether it is spelt just as the known one.
func (m *matcher) findName(name string) (i int, exact bool) {
	if i, exact = m.exact[name]; exact {
		return i, true
	}
	if i, exact = m.exact[value.Clean(name)]; exact {
		return i, true
	}
	return lookUp(m.folded, fold(name)), false
}

// find returns the index of a label. A spreadsheet may have turned "yes" into TRUE, or "1,5" into 1.5.
func (m *matcher) find(label string) int {
	i, _ := m.findName(label)
	if x, ok := labelNumber(label); i == notFound && ok {
		i = lookUp(m.numbers, x)
	}
	if i == notFound && m.twoWay() {
		if truth, ok := value.Bool(label); ok {
			i = lookUp(m.truths, truth)
		}
	}
	return i
}

// twoWay reports whether the known labels are truth values and nothing else: among grades, F is not false.
func (m *matcher) twoWay() bool { return len(m.truths) == len(m.exact) }

func (m *matcher) findAll(labels []string) []int {
	found := make([]int, len(labels))
	for i, label := range labels {
		found[i] = m.find(label)
	}
	return found
}

// labelOrder returns the indexes of the labels by value if all are numbers, and otherwise by text.
func labelOrder(labels []string, decimal string) []int {
	numbers := make([]float64, len(labels))
	for i, label := range labels {
		var ok bool
		if numbers[i], ok = value.Number(label, decimal); !ok {
			clear(numbers)
			break
		}
	}
	order := numeric.UpTo(len(labels))
	slices.SortFunc(order, func(a, b int) int {
		return cmp.Or(cmp.Compare(numbers[a], numbers[b]), cmp.Compare(labels[a], labels[b]))
	})
	return order
}

// columns returns, for each field with one of the given uses, the table's column of that name with the field's
// storage. The other fields get nil.
func (s Schema) columns(t *Table, uses ...Use) ([]*Column, error) {
	if t == nil {
		return nil, errors.New("there is no table")
	}
	positions, columns := s.positions(t.names()), make([]*Column, len(s))
	for i, field := range s {
		if !slices.Contains(uses, field.Use) {
			continue
		}
		if positions[i] == notFound {
			return nil, s.lacking(t.name(), field, t.names())
		}
		var err error
		if columns[i], err = t.as(field, t.Columns[positions[i]]); err != nil {
			return nil, err
		}
	}
	return columns, nil
}

// positions returns where each field stands among names. A name in another letter case counts if only it fits.
func (s Schema) positions(names []string) []int {
	if slices.EqualFunc(s, names, func(f Field, name string) bool { return f.Name == name }) {
		return numeric.UpTo(len(s))
	}
	fields := newMatcher(s.names())
	positions, loose := slices.Repeat([]int{notFound}, len(s)), map[int]int{}
	for position, name := range names {
		if i, exact := fields.findName(name); exact {
			positions[i] = position
		} else {
			claim(loose, i, position)
		}
	}
	for i := range positions {
		if positions[i] == notFound {
			positions[i] = lookUp(loose, i)
		}
	}
	return positions
}

// lacking words the error for a field that is not among names, and points to a name that may be a slip of it.
func (s Schema) lacking(source string, field Field, names []string) error {
	known := s.names()
	spare := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(known, name) })
	hint := suggest.Among(field.Name, spare)
	if !strings.HasSuffix(hint, "?") {
		hint = "add it"
	}
	return fmt.Errorf("%s lacks the model's %s column %q: %s", source, field.Use, field.Name, hint)
}

func (s Schema) names() []string {
	names := make([]string, len(s))
	for i, field := range s {
		names[i] = field.Name
	}
	return names
}

// With returns the fields that have the given use, in order.
func (s Schema) With(use Use) Schema {
	return slices.DeleteFunc(slices.Clone(s), func(f Field) bool { return f.Use != use })
}
