package cli_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"example.com/nnctl/cli"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"nnctl": cli.Main}) }

// TestScripts runs testdata/*.txtar. In them, $EXAMPLES is the project's examples folder, and
// "status N nnctl ..." runs a command that must exit with N.
func TestScripts(t *testing.T) {
	examples, err := filepath.Abs("../examples")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:           "testdata",
		UpdateScripts: os.Getenv("NNCTL_UPDATE") != "",
		Setup:         func(env *testscript.Env) error { env.Setenv("EXAMPLES", examples); return nil },
		Cmds:          map[string]func(*testscript.TestScript, bool, []string){"status": status},
	})
}

func status(ts *testscript.TestScript, _ bool, args []string) {
	got := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		got, err = exit.ExitCode(), nil
	}
	if ts.Check(err); strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
}
