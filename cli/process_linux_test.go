package cli_test

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"example.com/nnctl/model"
)

// These tests end a real process in the ways that life does.

// A bench is a folder in which the course example trains.
type bench struct {
	*testing.T
	examples string
}

func newBench(t *testing.T) bench {
	b := bench{T: t}
	var err error
	b.examples, err = filepath.Abs("../examples/course")
	b.check(err)
	t.Chdir(t.TempDir())
	return b
}

func (b bench) check(err error) {
	if b.Helper(); err != nil {
		b.Fatal(err)
	}
}

func (b bench) train(words string) *exec.Cmd {
	args := []string{"train", "--spec", b.examples + "/spec.json", "--data", b.examples + "/datos.xls", "--set", "training.early_stopping=null"}
	return exec.CommandContext(b.Context(), "nnctl", append(args, strings.Fields(words)...)...)
}

func (b bench) read(path string) []byte {
	content, err := os.ReadFile(path)
	b.check(err)
	return content
}

// signal starts a command, and sends it a signal as soon as ready says so.
func (b bench) signal(cmd *exec.Cmd, ready func() bool, signal os.Signal) (status int) {
	b.check(cmd.Start())
	ended := make(chan string)
	go func() { ended <- fmt.Sprint(cmd.Wait()) }()
	for !ready() {
		select {
		case err := <-ended:
			b.Skipf("the command ended before the signal could be sent: %v", err)
		case <-time.After(100 * time.Microsecond):
		}
	}
	_ = cmd.Process.Signal(signal) // it may have just ended
	<-ended
	return cmd.ProcessState.ExitCode()
}

func matches(pattern string) func() bool {
	return func() bool {
		found, _ := filepath.Glob(pattern)
		return len(found) > 0
	}
}

func TestCtrlCSavesBesideAnExistingModel(t *testing.T) {
	b := newBench(t)
	b.check(os.WriteFile("m.safetensors", []byte("old"), 0o600))
	cmd, said := b.train("--out m.safetensors --checkpoint state --set training.max_epochs=10000000"), &bytes.Buffer{}
	cmd.Stderr = said
	if status := b.signal(cmd, matches("state"), os.Interrupt); status != 130 || !strings.Contains(said.String(), "saved as m-unfinished.safetensors") {
		t.Errorf("status %d after:\n%s", status, said)
	}
	m, err := model.Load("m-unfinished.safetensors")
	if b.check(err); m.Summary.StopReason != model.Interrupted || m.Summary.Final[model.TestPart]["accuracy"] < 0.9 || string(b.read("m.safetensors")) != "old" {
		t.Errorf("the old file has changed, or the new one holds %+v", m.Summary)
	}
}

func TestResumeAfterKill(t *testing.T) {
	b := newBench(t)
	const long = "--set training.max_epochs=40000"
	b.signal(b.train(long+" --out resumed --checkpoint state"), matches("state"), os.Kill)
	said, err := b.train(long + " --out resumed --checkpoint state --resume").CombinedOutput()
	b.check(err)
	b.check(b.train(long + " --out unbroken").Run())
	if !bytes.Equal(b.read("resumed"), b.read("unbroken")) || matches("state")() {
		t.Errorf("the models differ, or the checkpoint is left, after:\n%s", said)
	}
}

func TestKillDuringASaveLeavesAWholeModel(t *testing.T) {
	b := newBench(t)
	b.check(b.train("--out m").Run())
	old := b.read("m")
	saving := func() bool { // the check before training leaves no bytes
		entries, _ := os.ReadDir(".")
		for _, entry := range entries {
			if info, err := entry.Info(); err == nil && info.Size() > 0 && info.Size() != int64(len(old)) {
				return true
			}
		}
		return false
	}
	b.signal(b.train("--out m --set layers.0.units=100000 --set training.max_epochs=1"), saving, os.Kill)
	_, err := model.Load("m")
	b.check(err)
}

func TestFullDiskLeavesTheOldModel(t *testing.T) {
	b := newBench(t)
	b.check(os.WriteFile("m", []byte("old"), 0o600))
	cmd := exec.Command("sh", append([]string{"-c", `trap "" XFSZ; ulimit -f 2; exec "$@"`, "sh"}, b.train("--out m").Args...)...)
	said, _ := cmd.CombinedOutput()
	if left, _ := os.ReadDir("."); cmd.ProcessState.ExitCode() != 1 || string(b.read("m")) != "old" || len(left) != 1 {
		t.Errorf("%v, with %v left, after:\n%s", cmd.ProcessState, left, said)
	}
}

func TestReadOnlyFolderFailsBeforeTraining(t *testing.T) {
	b := newBench(t)
	b.check(os.Mkdir("locked", 0o500))
	cmd := b.train("--out locked/m --set training.max_epochs=10000000")
	if os.Geteuid() == 0 { // root may write anywhere, but not as a stranger in a user namespace
		cmd.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWUSER}
	}
	said, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil {
		t.Skip("root cannot give up its rights here:", err)
	}
	if cmd.ProcessState.ExitCode() != 1 || !strings.Contains(string(said), "permission denied") {
		t.Errorf("%v after:\n%s", err, said)
	}
}

func TestLostOutputFailsButKeepsTheModel(t *testing.T) {
	b := newBench(t)
	reader, closedPipe, err := os.Pipe()
	b.check(err)
	b.check(reader.Close())
	full, err := os.OpenFile("/dev/full", os.O_WRONLY, 0)
	b.check(err)
	for name, output := range map[string]*os.File{"pipe": closedPipe, "full": full} {
		for _, cmd := range []*exec.Cmd{b.train("--out " + name), exec.Command("nnctl", "predict", "--model", name, "--data", b.examples+"/datos.xls")} {
			cmd.Stdout, cmd.Stderr = output, output
			if err := cmd.Run(); cmd.ProcessState.ExitCode() != 1 {
				t.Errorf("%s into %s: %v, want the status 1", cmd.Args[1], name, err)
			}
		}
		_, err := model.Load(name)
		b.check(err)
		b.check(output.Close())
	}
}
