package tune

import (
	"math"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
)

func axes(t rapid.TB, texts ...string) (all []Axis) {
	t.Helper()
	for _, text := range texts {
		a, err := ParseAxis(text)
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, a)
	}
	return all
}

func wantError(t *testing.T, err error, text string) {
	if t.Helper(); err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got the error %v, want one with %q", err, text)
	}
}

func TestValues(t *testing.T) {
	for text, want := range map[string][]string{
		"2..5":                        {"2", "3", "4", "5"},
		" 1, 4 .. 6,16 ":              {"1", "4", "5", "6", "16"},
		"2..9:3":                      {"2", "5", "8"},
		"-0.3..0.3:0.1":               {"-0.3", "-0.2", "-0.1", "0", "0.1", "0.2", "0.3"},
		"16..100:x2":                  {"16", "32", "64"},
		"1e-5..1e-2:x10":              {"1e-05", "0.0001", "0.001", "0.01"},
		"1000000..2000000:1000000":    {"1000000", "2000000"},
		".5,0.50,1e3":                 {"0.5", "1000"},
		"18446744073709551615":        {"18446744073709551615"},
		"tanh,relu,tanh,null":         {"tanh", "relu", "null"},
		`{"a":1,"b":"},"},[1,2],adam`: {`{"a":1,"b":"},"}`, "[1,2]", "adam"},
		`"price, net","1..2",it's`:    {`"price, net"`, `"1..2"`, "it's"},
	} {
		if diff := cmp.Diff(want, axes(t, "p="+text)[0].values); diff != "" {
			t.Errorf("%s: %s", text, diff)
		}
	}
}

func TestBadAxes(t *testing.T) {
	for text, want := range map[string]string{
		"p": "PATH=VALUES", "=1": "PATH=VALUES", "p=": "PATH=VALUES", "p=1,,2": "empty value", "p=1,": "empty value",
		"p=8..2": "lower number", "p=2...8": "no range", "p=a..b": "no range", "p=1..1e999": "no range", "p=2..8:lag": "no range",
		"p=0..1:log": "above 0", "p=1..2:0": "step above 0", "p=1..2:x1": "factor above 1", "p=1..1000000000": "limit",
		"p=1,0.1..0.2": "part of a list", "p={a:1}": "not valid JSON", "p=[1,2": "not valid JSON",
	} {
		_, err := ParseAxis(text)
		wantError(t, err, want)
	}
}

func TestBadPlans(t *testing.T) {
	for want, plan := range map[string]Plan{
		"given twice":       {Repeats: 1, Axes: axes(t, "a.0=1", "b,a[0]=2")},
		"give it first":     {Repeats: 1, Axes: axes(t, "a.b=1", "a=2")},
		"only be sampled":   {Repeats: 1, Axes: axes(t, "a=0.1..1:log")},
		"100000 candidates": {Repeats: 1, Axes: axes(t, "a=1..999", "b=1..999", "c=1..999", "d=1..999", "e=1..999", "f=1..999", "g=1..999")},
		"× repeats":         {Repeats: math.MaxInt, Folds: 2},
		"--repeats":         {},
		"--folds":           {Repeats: 1, Folds: 1},
	} {
		wantError(t, plan.Check(), want)
	}
}

func TestGridHasEveryCombination(t *testing.T) {
	want := [][]string{{"1", "x"}, {"1", "y"}, {"2", "x"}, {"2", "y"}}
	for _, samples := range []int{0, 4, 9} {
		if diff := cmp.Diff(want, Plan{Axes: axes(t, "a=1..2", "b=x,y"), Samples: samples}.combinations(0)); diff != "" {
			t.Error(diff)
		}
	}
}

func TestSamplesDifferStayInRangeAndExtend(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		seed, n := rapid.Uint64().Draw(t, "seed"), rapid.IntRange(1, 50).Draw(t, "n")
		plan := Plan{Axes: axes(t, "a=0.99..0.999", "b=2..9:log"), Samples: n}
		drawn, seen := plan.combinations(seed), map[[2]string]bool{}
		for _, values := range drawn {
			a, _ := strconv.ParseFloat(values[0], 64)
			b, _ := strconv.Atoi(values[1])
			if seen[[2]string(values)] = true; a < 0.99 || a > 0.999 || b < 2 || b > 9 {
				t.Fatalf("%v is out of range", values)
			}
		}
		if plan.Samples += 5; len(seen) != n || !cmp.Equal(drawn, plan.combinations(seed)[:n]) {
			t.Fatalf("%v are not %d different candidates that start a larger sample", drawn, n)
		}
	})
}

func TestLogRangeGivesEachDecadeItsShare(t *testing.T) {
	decades := map[float64]int{}
	for _, values := range (Plan{Axes: axes(t, "a=1e-4..1:log", "b=1..99999"), Samples: 4000}).combinations(1) {
		x, _ := strconv.ParseFloat(values[0], 64)
		decades[math.Floor(math.Log10(x))]++
	}
	for decade := -4.0; decade < 0; decade++ {
		if n := decades[decade]; n < 900 || n > 1100 {
			t.Errorf("%d of 4000 fall in decade %g", n, decade)
		}
	}
}
