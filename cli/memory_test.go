package cli

import (
	"io"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"testing"
)

func TestRunLeavesTheCollectorAsItWas(t *testing.T) {
	const percent = 5000 // more than a table of this size is read with
	defer debug.SetGCPercent(debug.SetGCPercent(percent))
	path := filepath.Join(t.TempDir(), "t.csv")
	if err := os.WriteFile(path, []byte("a,b\n"+strings.Repeat("1,2\n", 20000)), 0o600); err != nil {
		t.Fatal(err)
	}
	if status := Run(t.Context(), []string{"inspect", "--data", path}, io.Discard, io.Discard); status != done || gcPercent() != percent {
		t.Errorf("status %d, and the collector is left at %d%%", status, gcPercent())
	}
}
