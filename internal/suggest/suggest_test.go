package suggest_test

import (
	"fmt"
	"strings"
	"testing"

	"example.com/nnctl/internal/suggest"
)

func TestAmong(t *testing.T) {
	valid := []string{"relu", "selu", "learning_rate", "año"}
	const list = `choose from "relu", "selu", "learning_rate", "año"`
	for name, want := range map[string]string{
		"ReLU":         `did you mean "relu"?`,
		"sellu":        `did you mean "selu"?`,
		"learningRate": `did you mean "learning_rate"?`,
		"rate":         `did you mean "learning_rate"?`,
		"ano":          `did you mean "año"?`,
		"dropout":      list,
		"x":            list,
		"":             list,
		"日本語":          list,

		strings.Repeat("relu", 1<<18): list,
	} {
		if got := suggest.Among(name, valid); got != want {
			t.Errorf("%.20q: got %s, want %s", name, got, want)
		}
	}
}

func TestAmongKeepsAListShortAndPlain(t *testing.T) {
	var many []string
	for i := range 30 {
		many = append(many, fmt.Sprint("c", i))
	}
	for _, c := range []struct {
		valid []string
		end   string
	}{
		{nil, "there are none to choose from"},
		{many, `"c23", and 6 more`},
		{many[:24], `"c22", "c23"`},
		{[]string{"\x1b[2J"}, `choose from "\x1b[2J"`},
	} {
		if got := suggest.Among("price", c.valid); !strings.HasSuffix(got, c.end) {
			t.Errorf("got %s, want it to end in %s", got, c.end)
		}
	}
}
