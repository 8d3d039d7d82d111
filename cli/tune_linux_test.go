package cli_test

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func (b bench) tune(words string) *exec.Cmd {
	cmd := b.train("--set training.max_epochs=200 --grid layers.0.units=2..5 --repeats 10 " + words)
	cmd.Args[1] = "tune"
	return cmd
}

func TestTuneResumesAfterKillsAndCtrlC(t *testing.T) {
	b := newBench(t)
	stored := func() int {
		files, _ := filepath.Glob("study/trials/*.json")
		return len(files)
	}
	for _, signal := range []os.Signal{os.Kill, os.Kill, os.Interrupt} {
		before := stored()
		status := b.signal(b.tune("--dir study --out resumed"), func() bool { return stored() >= before+3 }, signal)
		if signal == os.Interrupt && status != 130 {
			t.Errorf("Ctrl-C gave the status %d", status)
		}
	}
	want := fmt.Sprintf("study holds %d of the 40 trials", stored())
	said, err := b.tune("--dir study --out resumed --results resumed.csv").CombinedOutput()
	b.check(err)
	b.check(b.tune("--out unbroken --results unbroken.csv").Run())
	if !strings.Contains(string(said), want) || !bytes.Equal(b.read("resumed"), b.read("unbroken")) || !bytes.Equal(b.read("resumed.csv"), b.read("unbroken.csv")) {
		t.Errorf("want %q and an unbroken run's files, after:\n%s", want, said)
	}
}
