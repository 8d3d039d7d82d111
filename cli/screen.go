package cli

import (
	"bufio"
	"io"
	"os"
	"regexp"

	"golang.org/x/term"

	"example.com/nnctl/internal/plain"
)

func isTerminal(w io.Writer) bool {
	f, ok := w.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}

// A screen is standard output on a terminal. It spells out the controls in a table's text, which a pipe gets as
// they are.
type screen struct{ *bufio.Writer }

var betweenBreaks = regexp.MustCompile(`[^\t\n]+`)

func (s screen) Write(p []byte) (int, error) { return s.WriteString(string(p)) }

func (s screen) WriteString(text string) (int, error) {
	if _, err := s.Writer.WriteString(betweenBreaks.ReplaceAllStringFunc(text, plain.Safe)); err != nil {
		return 0, err
	}
	return len(text), nil
}
