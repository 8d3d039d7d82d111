package formula_test

import (
	"fmt"
	"strings"
	"testing"

	"example.com/nnctl/layer/formula"
)

func Example() {
	x := formula.Input(2)
	y := x.Linear(formula.Const(1, 2, -3, 1)).Add(formula.Const(0.5)).Max(formula.Const(0))
	fmt.Println(formula.Values{x: {3, 4}}.Of(y))
	// Output: [11.5 0]
}

func TestAMistakeReachesTheResult(t *testing.T) {
	x, three := formula.Input(2), formula.Const(1, 2, 3)
	for want, mistake := range map[string]*formula.Array{
		"Add cannot pair 2 numbers with 3": x.Add(three),
		"a weight from each number":        x.Linear(three),
		"Const weights":                    x.Linear(x),
		"places inside the row":            x.Pick(0, 2),
		"not empty":                        x.Pick(),
		"one place":                        x.Lookup(three),
		"depend on the input":              formula.Join(x, three),
		"a label for each":                 x.Named("x", "only one"),
		"whole rows":                       three.Transposed(2),
	} {
		if err := mistake.Exp().Sum().Named("y").Err; err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
