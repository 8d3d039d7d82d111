package cli

import (
	"io"
	"maps"
	"slices"
	"strings"

	"example.com/nnctl/internal/suggest"
)

// The scripts ask nnctl for its commands, or for flags after a dash. Elsewhere the shell offers files.
var completions = map[string]string{
	"bash": `_nnctl() {
  local word=${COMP_WORDS[COMP_CWORD]} words=
  if ((COMP_CWORD == 1)); then
    words=$("$1" --generate-bash-completion)
  elif [[ $word == -* ]]; then
    words=$("$1" "${COMP_WORDS[1]}" - --generate-bash-completion)
  fi
  COMPREPLY=($(compgen -W "$words" -- "$word"))
}
complete -o default -F _nnctl nnctl
`,
	"zsh": `_nnctl() {
  if ((CURRENT == 2)); then
    compadd -- ${${(f)"$($words[1] --generate-bash-completion)"}%%:*}
  elif [[ $words[CURRENT] == -* ]]; then
    compadd -- ${(f)"$($words[1] $words[2] - --generate-bash-completion)"}
  else
    _files
  fi
}
compdef _nnctl nnctl
`,
	"fish": "", // urfave writes it
}

func completionCommand() command {
	return command{
		name: "completion", summary: "print a script that has your shell complete commands and flags",
		examples: []string{`eval "$(nnctl completion --shell bash)"`, "nnctl completion --shell fish | source"},
		flags:    flags{text("shell", "the `SHELL`: bash, zsh or fish")},
		required: []string{"shell"},
		run:      completion,
	}
}

func completion(c call) (err error) {
	shell := c.String("shell")
	script, known := completions[shell]
	if !known {
		return usagef("--shell: there is no script for %q; %s", shell, suggest.Among(shell, slices.Sorted(maps.Keys(completions))))
	}
	if script == "" {
		if script, err = c.App.ToFishCompletion(); err != nil {
			return err
		}
	}
	_, err = io.WriteString(c.out, strings.ReplaceAll(script, "nnctl", program()))
	return err
}
