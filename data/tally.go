package data

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/nnctl/internal/plain"
)

// A Tally counts the cells that a model was not trained for. The tallies of a file's blocks add up.
type Tally []Surprise

// A Surprise counts the rows of one column that hold one sort of unexpected value.
type Surprise struct {
	Column string `json:"column"`
	Cause  Cause  `json:"cause"`
	Rows   int    `json:"rows"`
	// Examples are the first few labels.
	Examples []string `json:"examples,omitempty"`
}

// Cause is a sort of unexpected value.
type Cause string

// The causes of a surprise.
const (
	MissingInput   Cause = "missing_input"
	UnseenCategory Cause = "unseen_category"
	MissingTarget  Cause = "missing_target"
	UnseenClass    Cause = "unseen_class"
)

var causeWords = map[Cause]string{
	MissingInput:   "no value; a typical value of the training rows stands in",
	UnseenCategory: "a category that the model does not know%s; the other columns decide",
	MissingTarget:  "no target; left out",
	UnseenClass:    "a class that the model does not know%s; counted as wrong",
}

const mostExamples = 3

// Add adds other counts to the tally.
func (t *Tally) Add(more ...Surprise) {
	for _, s := range more {
		if s.Rows == 0 {
			continue
		}
		i := slices.IndexFunc(*t, func(old Surprise) bool { return old.Column == s.Column && old.Cause == s.Cause })
		if i < 0 {
			i, *t = len(*t), append(*t, Surprise{Column: s.Column, Cause: s.Cause})
		}
		(*t)[i].add(s.Rows, s.Examples...)
	}
}

func (s *Surprise) add(rows int, examples ...string) {
	s.Rows += rows
	for _, example := range examples {
		if len(s.Examples) < mostExamples && !slices.Contains(s.Examples, example) {
			s.Examples = append(s.Examples, example)
		}
	}
}

func (t Tally) rows() (n int) {
	for _, s := range t {
		n += s.Rows
	}
	return n
}

// Notes words the tally for a user.
func (t Tally) Notes() []string {
	var notes []string
	for _, s := range t {
		words := strings.Replace(causeWords[s.Cause], "%s", " ("+quoted(s.Examples)+")", 1)
		notes = append(notes, fmt.Sprintf("column %q: %s with %s", s.Column, plain.Count(s.Rows, "row"), words))
	}
	return notes
}

// quoted lists the first few names.
func quoted(names []string) string {
	const most = 8
	var words []string
	for _, name := range names[:min(len(names), most)] {
		words = append(words, strconv.Quote(name))
	}
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(words, ", "), len(names)-most)
	}
	return strings.Join(words, ", ")
}
