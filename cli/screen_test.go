package cli

import (
	"bufio"
	"strings"
	"testing"

	"example.com/nnctl/data/tablefile"
)

func TestTableOnAScreenHasNoControls(t *testing.T) {
	var shown strings.Builder
	s := screen{bufio.NewWriter(&shown)}
	if err := tablefile.Write(tablefile.Destination{Writer: s}, []string{"a\x1b[2J"}, [][]any{{"\x1b]0;é\a"}}); err != nil {
		t.Fatal(err)
	}
	if err, want := s.Flush(), `"a\x1b[2J"`+"\n"+`"\x1b]0;é\a"`+"\n"; err != nil || shown.String() != want {
		t.Errorf("got %q, %v; want %q", shown.String(), err, want)
	}
}
