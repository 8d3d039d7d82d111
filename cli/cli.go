// Package cli is the nnctl command line: flags in, text out, and a file for each command.
//
// It is public so that a program which registers layers, losses or optimizers of its own gets every
// command by calling [Main].
package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"

	urfave "github.com/urfave/cli/v2"

	"example.com/nnctl/internal/plain"
	"example.com/nnctl/internal/suggest"
)

// The exit statuses.
const (
	done        = 0
	failed      = 1
	wrongUsage  = 2
	interrupted = 130
)

// version is set by the linker in a release.
var version string

func commands() []command {
	return []command{
		trainCommand(),
		tuneCommand(),
		evalCommand(),
		predictCommand(),
		inspectCommand(),
		reportCommand(),
		traceCommand(),
		exportCommand(),
		initCommand(),
		partsCommand(),
		completionCommand(),
	}
}

// Main runs the command in the program's arguments, and exits.
func Main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)   // a second Ctrl-C ends the process at once
	signal.Ignore(syscall.SIGPIPE) // a reader that goes away must not cost a model
	os.Exit(Run(ctx, os.Args[1:], os.Stdout, os.Stderr))
}

// Run runs one command, such as {"eval", "--model", "m", "--data", "d.csv"}, and returns its exit
// status: 0 done, 1 failed, 2 wrong usage, 130 interrupted by the end of ctx.
func Run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	defer debug.SetGCPercent(gcPercent())
	out := bufio.NewWriter(stdout) // it keeps the first error, so printing need not check
	var results io.Writer = out
	if isTerminal(stdout) {
		results = screen{out}
	}
	err := newApp(results, stderr, args).RunContext(ctx, append([]string{"nnctl"}, args...))
	switch err = cmp.Or(err, out.Flush()); {
	case err == nil:
		return done
	case errors.Is(err, syscall.EPIPE):
		return failed
	case ctx.Err() != nil && errors.Is(err, ctx.Err()):
		fmt.Fprintln(stderr, "nnctl: interrupted")
		return interrupted
	}
	fmt.Fprintln(stderr, "nnctl:", plain.Safe(err.Error()))
	if errors.As(err, new(usageError)) {
		return wrongUsage
	}
	return failed
}

func newApp(stdout, stderr io.Writer, args []string) *urfave.App {
	app := &urfave.App{
		Name: "nnctl", HelpName: "nnctl", Usage: "train a neural network on a table, and predict with it",
		UsageText:   "nnctl COMMAND --flag VALUE ...",
		Description: "Example: nnctl train --data churn.xlsx --target left\nEach command has --help.",
		Version:     buildVersion(), Writer: stdout, ErrWriter: stderr,
		HideHelpCommand:           true, // the action below does it
		EnableBashCompletion:      true,
		DisableSliceFlagSeparator: true, // column names hold commas
		ExitErrHandler:            func(*urfave.Context, error) {},
		OnUsageError: func(_ *urfave.Context, err error, _ bool) error {
			return usagef("%v; a command comes first, as in nnctl train --data FILE", err)
		},
	}
	var names []string
	for _, c := range commands() {
		app.Commands, names = append(app.Commands, c.build(args)), append(names, c.name)
	}
	app.Action = func(c *urfave.Context) error {
		words := slices.DeleteFunc(c.Args().Slice(), func(word string) bool { return word == "help" })
		switch {
		case len(words) == 0:
			return urfave.ShowAppHelp(c)
		case slices.Contains(names, words[0]):
			return urfave.ShowCommandHelp(c, words[0])
		}
		return usagef("there is no command %q; %s", words[0], suggest.Among(words[0], names))
	}
	return app
}

// program is the name to type, which is not nnctl in a program with parts of its own.
func program() string { return strings.TrimSuffix(filepath.Base(os.Args[0]), ".exe") }

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		return cmp.Or(version, info.Main.Version)
	}
	return version
}

// A usageError is a mistake in the command line itself.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }
