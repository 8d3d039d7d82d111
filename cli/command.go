package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	urfave "github.com/urfave/cli/v2"

	"example.com/nnctl/internal/plain"
	"example.com/nnctl/internal/suggest"
)

// A command is one of nnctl's verbs.
type command struct {
	name, summary string
	examples      []string
	flags         []urfave.Flag
	// required names the flags that must be given.
	required []string
	run      func(call) error
}

// A call is a command being run: its flags, and where it prints.
type call struct {
	*urfave.Context
	ctx      context.Context
	out, log io.Writer
	// args are the words after "nnctl".
	args []string
}

func (cmd command) build(args []string) *urfave.Command {
	usage := "nnctl " + cmd.name
	for _, name := range cmd.required {
		usage += " --" + name + " " + strings.ToUpper(name)
	}
	return &urfave.Command{
		Name: cmd.name, Usage: cmd.summary, UsageText: usage + " [options]", Flags: cmd.flags, HideHelpCommand: true,
		Description:  "For example:\n  " + strings.Join(cmd.examples, "\n  "),
		OnUsageError: func(_ *urfave.Context, err error, _ bool) error { return cmd.flagError(err) },
		Action: func(ctx *urfave.Context) error {
			c := call{Context: ctx, ctx: ctx.Context, out: ctx.App.Writer, log: ctx.App.ErrWriter, args: args}
			if err := cmd.check(c); err != nil {
				return err
			}
			return cmd.run(c)
		},
	}
}

func (cmd command) flagNames() (names []string) {
	for _, flag := range cmd.flags {
		names = append(names, "--"+flag.Names()[0])
	}
	return names
}

func (cmd command) flagError(err error) error {
	if name, unknown := strings.CutPrefix(err.Error(), "flag provided but not defined: "); unknown {
		if key := specKey(name[1:]); key != "" && slices.Contains(cmd.flagNames(), "--set") {
			return usagef("%s has no flag -%s; that is in the spec, so use --set %s=VALUE", cmd.name, name, key)
		}
		return usagef("%s has no flag -%s; %s", cmd.name, name, suggest.Among("-"+name, cmd.flagNames()))
	}
	reword := strings.NewReplacer("flag -", "--", ": -", ": --", "parse error", "it takes a whole number, 0 or more")
	return usagef("%s; see nnctl %s --help", reword.Replace(err.Error()), cmd.name)
}

// specKey returns the key of the spec that a flag of other programs stands for, or "".
func specKey(flag string) string {
	return map[string]string{
		"epochs": "training.max_epochs", "max-epochs": "training.max_epochs", "batch-size": "training.batch_size",
		"lr": "optimizer.learning_rate", "learning-rate": "optimizer.learning_rate", "hidden": "layers.0.units",
		"patience": "training.early_stopping.patience",
	}[flag]
}

func (cmd command) check(c call) error {
	for _, name := range cmd.flagNames() {
		if value := c.String(name[2:]); slices.Contains(cmd.flagNames(), value) {
			return usagef("%s needs a value before %s", name, value)
		}
	}
	if c.Args().Present() {
		word := c.Args().First()
		return usagef("%q needs a flag before it, as in %s %s; a value with spaces needs quotes", word, cmd.flagFor(word), word)
	}
	for _, name := range cmd.required {
		if c.String(name) == "" {
			return usagef("%s needs --%s, as in: %s", cmd.name, name, cmd.examples[0])
		}
	}
	if c.Int("threads") < 0 {
		return usagef("--threads must be 1 or more, or 0 for all cores")
	}
	return nil
}

// flagFor guesses which flag a bare argument was meant for.
func (cmd command) flagFor(word string) string {
	names := cmd.flagNames()
	for _, guess := range [][2]string{{".json", "--spec"}, {".safetensors", "--model"}, {".safetensors", "--out"}, {"", "--data"}} {
		if strings.HasSuffix(word, guess[0]) && slices.Contains(names, guess[1]) {
			return guess[1]
		}
	}
	return names[0]
}

// printf writes a line of results. Its text may come from a user's file.
func (c call) printf(format string, args ...any) {
	fmt.Fprintln(c.out, plain.Safe(fmt.Sprintf(format, args...)))
}

// print writes a table of results, after an empty line.
func (c call) print(t *plain.Table) {
	fmt.Fprintln(c.out)
	t.Print(c.out)
}

func (c call) printJSON(result any) error {
	encoder := json.NewEncoder(c.out)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(result)
}

// flush writes the results so far. Run reports a failure.
func (c call) flush() {
	if out, ok := c.out.(interface{ Flush() error }); ok {
		_ = out.Flush()
	}
}

// note tells the user something on standard error.
func (c call) note(notes ...string) {
	for _, note := range notes {
		fmt.Fprintln(c.log, "note:", plain.Safe(note))
	}
}

var plainWord = regexp.MustCompile(`^[\pL\pN_./=:,+-]+$`)

// shellWord quotes a word, if a POSIX shell needs that.
func shellWord(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
