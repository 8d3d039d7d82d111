// Package parttest helps the tests of layers, losses and optimizers. It runs them against the
// numbers that record_pytorch.py, in this folder, has written to their testdata.
package parttest

import (
	"encoding/json"
	"math"
	"os"
	"reflect"
	"slices"
	"testing"

	"example.com/nnctl/internal/part"
)

// Recorded runs check on each case under key in testdata/pytorch.json. Every registered P must
// have a case, unless PyTorch has no counterpart and others gives it a test of its own, which is run too.
func Recorded[P, Case any](t *testing.T, key string, check func(*testing.T, P, Case), others map[string]func(*testing.T)) {
	t.Helper()
	text, err := os.ReadFile("testdata/pytorch.json")
	if err != nil {
		t.Fatal(err)
	}
	var recorded []string
	for _, line := range unmarshal[[]json.RawMessage](t, unmarshal[map[string]json.RawMessage](t, text)[key]) {
		p := Decode[P](t, string(unmarshal[struct{ Part json.RawMessage }](t, line).Part))
		recorded = append(recorded, part.Name(p))
		t.Run(part.Name(p), func(t *testing.T) { check(t, p, unmarshal[Case](t, line)) })
	}
	for _, name := range part.FamilyOf(reflect.TypeFor[P]()).Names() {
		if test, ok := others[name]; ok {
			t.Run(name, test)
		} else if !slices.Contains(recorded, name) {
			t.Errorf("%s has neither a case in record_pytorch.py nor a test of its own", name)
		}
	}
}

// Each runs test on the example of every registered P.
func Each[P any](t *testing.T, test func(*testing.T, P)) {
	t.Helper()
	for _, d := range part.FamilyOf(reflect.TypeFor[P]()).Describe() {
		t.Run(d.Name, func(t *testing.T) { test(t, Decode[P](t, string(d.Example))) })
	}
}

// Decode reads a piece of a spec.
func Decode[T any](t testing.TB, text string) (value T) {
	t.Helper()
	if err := part.Decode([]byte(text), &value); err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return value
}

// Close fails the test unless each number is within tolerance · (1 + |want|) of the one wanted.
func Close[F float32 | float64](t testing.TB, name string, got []F, want []float64, tolerance float64) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("%s has %d numbers, want %d", name, len(got), len(want))
	}
	for i, w := range want {
		if !(math.Abs(float64(got[i])-w) <= tolerance*(1+math.Abs(w))) {
			t.Errorf("%s[%d] = %v, want %v", name, i, got[i], w)
			return
		}
	}
}

func unmarshal[T any](t *testing.T, text []byte) (value T) {
	t.Helper()
	if err := json.Unmarshal(text, &value); err != nil {
		t.Fatal(err)
	}
	return value
}
