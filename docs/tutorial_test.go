package docs_test

import (
	"math"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/nnctl/cli"
)

var consoleBlock = regexp.MustCompile("(?s)```console\n\\$ (.*?)\n```")

// transcripts returns a page's console blocks, each a command and then the lines that it prints.
func transcripts(t *testing.T, page string) (blocks [][]string) {
	text, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	for _, match := range consoleBlock.FindAllStringSubmatch(strings.ReplaceAll(string(text), "\r", ""), -1) {
		blocks = append(blocks, strings.Split(match[1], "\n"))
	}
	if blocks == nil {
		t.Fatalf("%s has no command", page)
	}
	return blocks
}

func TestBothTutorialsRunTheSameCommands(t *testing.T) {
	if diff := cmp.Diff(transcripts(t, "tutorial.md"), transcripts(t, "tutorial.es.md")); diff != "" {
		t.Errorf("-English +Spanish:\n%s", diff)
	}
}

func TestCommandsPrintWhatIsQuoted(t *testing.T) {
	blocks, folder := slices.Concat(transcripts(t, "tutorial.md"), transcripts(t, "trace.md")), t.TempDir()
	if err := os.CopyFS(folder+"/examples", os.DirFS("../examples")); err != nil {
		t.Fatal(err)
	}
	t.Chdir(folder)
	for _, block := range blocks {
		printed := execute(t, strings.Fields(block[0]))
		if !quotes(block[1:], strings.Split(strings.TrimRight(printed, "\r\n"), "\n")) {
			t.Errorf("$ %s\nbut it prints\n%.4000s", strings.Join(block, "\n"), printed)
		}
	}
}

func execute(t *testing.T, words []string) string {
	if words[0] == "cat" {
		text, err := os.ReadFile(words[1])
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	var stdout, stderr strings.Builder
	if status := cli.Run(t.Context(), words[1:], &stdout, &stderr); status != 0 {
		t.Fatalf("%v ends with status %d: %s", words, status, &stderr)
	}
	return stdout.String()
}

// quotes reports whether the quoted lines are the printed ones, where "..." stands for any number of them.
func quotes(quoted, printed []string) bool {
	switch {
	case len(quoted) == 0:
		return len(printed) == 0
	case quoted[0] == "...":
		return quotes(quoted[1:], printed) || len(printed) > 0 && quotes(quoted, printed[1:])
	}
	return len(printed) > 0 && sameLine(quoted[0], printed[0]) && quotes(quoted[1:], printed[1:])
}

var piece = regexp.MustCompile(`\d+\.\d+|\S`)

// sameLine forgives the last digit of a decimal, since processors round differently.
func sameLine(a, b string) bool {
	return slices.EqualFunc(piece.FindAllString(a, -1), piece.FindAllString(b, -1), func(a, b string) bool {
		x, errX := strconv.ParseFloat(a, 64)
		y, errY := strconv.ParseFloat(b, 64)
		places := max(len(a)-strings.Index(a, "."), len(b)-strings.Index(b, ".")) - 1
		return a == b || errX == nil && errY == nil && places >= 4 && math.Abs(x-y) < 1.5*math.Pow10(-min(places, 5))
	})
}
