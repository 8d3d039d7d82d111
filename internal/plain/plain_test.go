package plain

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestSafeSpellsOutControls(t *testing.T) {
	if got, want := Safe("año\x1b[2J\n\u009b\u202e名\xff"), `año\x1b[2J\n\u009b\u202e名`+"\ufffd"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestNumber(t *testing.T) {
	for x, want := range map[float64]string{0: "0", 0.04: "0.04000", -3.14159: "-3.142", 4201.75: "4202", 1e9 + 2: "1000000002", 7.19e-7: "7.19e-07", 3e20: "3.00e+20"} {
		if got := Number(x); got != want {
			t.Errorf("%g is written %s, want %s", x, got, want)
		}
	}
}

func TestTableAlignsByWidthOnScreen(t *testing.T) {
	table, out := Table{Align: "l"}, &strings.Builder{}
	table.Add("名前", "n")
	table.Add("e\u0301", 1.5)
	table.Add("a\tb")
	table.Print(out)
	if diff := cmp.Diff("名前      n\ne\u0301     1.500\na\\tb\n", out.String()); diff != "" {
		t.Error(diff)
	}
}
