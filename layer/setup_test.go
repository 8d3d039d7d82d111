package layer

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func newSetup(t *testing.T) *Setup {
	t.Helper()
	net, err := NewNetwork([]Layer{ReLU{}}, Config{Inputs: 1, MaxRows: 1})
	if err != nil {
		t.Fatal(err)
	}
	return &Setup{net: net, path: "layers.0"}
}

// asking is a layer whose Setup is a given function.
type asking struct {
	ReLU
	ask func(*Setup) (outputs int)
}

func (l asking) Setup(s *Setup, _ int) (int, error) { return l.ask(s), nil }

func TestALayersMistakesInSetupAreErrors(t *testing.T) {
	for want, ask := range map[string]func(*Setup) int{
		"from 1 to 1048576 outputs, not 0": func(*Setup) int { return 0 },
		"positive sizes, not [2 -1]":       func(s *Setup) int { s.Param("a", Fill(0), 2, -1); return 1 },
		"layers.0.a needs start values":    func(s *Setup) int { s.State("a", nil, 2); return 1 },
		"two parameters are called":        func(s *Setup) int { s.Param("a", Fill(0), 1); s.State("a", Fill(0), 1); return 1 },
		"more than 100000000 parameters":   func(s *Setup) int { s.Param("a", Fill(0), 1<<30, 1<<30, 1<<30); return 1 },
		"more than the limit of 4 GB":      func(s *Setup) int { s.Scratch(MaxScratch); return 1 },
	} {
		if _, err := newSetup(t).run(asking{ask: ask}, 1); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAFailedSetupTakesNoMoreMemory(t *testing.T) {
	s := newSetup(t)
	if s.Scratch(MaxScratch) != nil || s.Scratch(1) != nil {
		t.Error("scratch space was given past the limit")
	}
}

func TestMatMulTakesAnyTranspose(t *testing.T) {
	s := newSetup(t)
	twice := func(rows, columns int, byRows, byColumns []float32) []Matrix {
		return []Matrix{NewMatrix(byRows, rows, columns), NewMatrix(byColumns, columns, rows).T()}
	}
	for _, a := range twice(2, 3, []float32{1, 2, 3, 4, 5, 6}, []float32{1, 4, 2, 5, 3, 6}) {
		for _, b := range twice(3, 2, []float32{1, 0, 10, 1, 100, 0}, []float32{1, 10, 100, 0, 1, 0}) {
			got := slices.Repeat([]float32{7}, 8)
			for _, c := range twice(2, 2, got[:4], got[4:]) {
				s.MatMul(c, a, b)
			}
			if want := []float32{321, 2, 654, 5, 321, 654, 2, 5}; !slices.Equal(got, want) {
				t.Errorf("%v · %v = %v, want %v", a, b, got, want)
			}
		}
	}
}

func TestMatMulNamesShapesThatDoNotFit(t *testing.T) {
	defer func() {
		if got, want := fmt.Sprint(recover()), "layers.0: MatMul of 2×3 and 2×3 cannot give 2×3"; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}()
	m := NewMatrix(make([]float32, 6), 2, 3)
	newSetup(t).MatMul(m, m, m)
}
