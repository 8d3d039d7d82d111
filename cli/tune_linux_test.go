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

func (b bench) tune(epochs, words string) *exec.Cmd {
	cmd := b.train("--grid training.max_epochs=" + epochs + " --grid layers.0.units=2..5 --repeats 10 " + words)
	cmd.Args[1] = "tune"
	return cmd
}

func TestTuneResumesAfterKillsAndCtrlC(t *testing.T) {
	b := newBench(t)
	stored := func() int {
		files, _ := filepath.Glob("study/trials/*.json")
		return len(files)
	}
	const short, endless = "100", "100,10000000" // so that no run can end before its signal
	for _, signal := range []os.Signal{os.Interrupt, os.Kill, os.Kill} {
		enough := min(stored()+3, 40)
		status := b.signal(b.tune(endless, "--dir study --out resumed"), func() bool { return stored() >= enough }, signal)
		if signal == os.Interrupt && status != 130 {
			t.Errorf("Ctrl-C gave the status %d", status)
		}
	}
	want := fmt.Sprintf("study holds %d of the 40 trials", stored())
	said, err := b.tune(short, "--dir study --out resumed --results resumed.csv").CombinedOutput()
	b.check(err)
	b.check(b.tune(short, "--out unbroken --results unbroken.csv").Run())
	if !strings.Contains(string(said), want) || !bytes.Equal(b.read("resumed"), b.read("unbroken")) || !bytes.Equal(b.read("resumed.csv"), b.read("unbroken.csv")) {
		t.Errorf("want %q and an unbroken run's files, after:\n%s", want, said)
	}
}
