// Package completion owns the shells' completion scripts. They know no command: each asks the program, as
// "git-review __complete WORD... CURRENT", and completes file names if it prints nothing.
package completion

import (
	"embed"

	"gitreview/internal/fault"
)

// Request is the first argument of a script's question. The answer is one line for each candidate: the whole word,
// and after a tab what it means.
const Request = "__complete"

//go:embed git-review.*
var scripts embed.FS

// Shells lists those that have a script.
func Shells() []string { return []string{"bash", "zsh", "fish"} }

// Script returns a shell's script.
func Script(shell string) (string, error) {
	text, err := scripts.ReadFile("git-review." + shell)
	if err != nil {
		return "", fault.Unknown("shell", shell, Shells())
	}
	return string(text), nil
}
