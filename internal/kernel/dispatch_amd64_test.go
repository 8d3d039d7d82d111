//go:build !purego

package kernel

import "testing"

func init() {
	if hasAVX2 && hasAVX512 {
		otherPaths["AVX2"] = func(t testing.TB) {
			useAVX2()
			t.Cleanup(useAVX512)
		}
	}
}

func TestBothWidthsMultiplyToTheSameBits(t *testing.T) {
	if !hasAVX2 || !hasAVX512 {
		t.Skip("this CPU has one width")
	}
	defer useAVX512()
	for _, s := range shapes() {
		var results [2][]float32
		for i, use := range []func(){useAVX2, useAVX512} {
			use()
			l := newLayer(t, s, NewWorkspace(nil))
			l.run()
			results[i] = l.results()
		}
		if !sameBits(results[0], results[1]) {
			t.Fatalf("%v differs", s)
		}
	}
}
