//go:build unix && external

package install_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
)

// completes presses Tab in real shells, which must find the installed scripts by themselves; zsh is told where by a
// line of its .zshrc.
func completes(t *testing.T, fpath string, env ...string) {
	write(t, ".bashrc", "PS1='ready> '\n. /usr/share/bash-completion/bash_completion\n")
	write(t, ".zshenv", "skip_global_compinit=1\n")
	write(t, ".zshrc", "PS1='ready> '\nbindkey -e\n"+fpath+"\nautoload -U compinit && compinit -u -D\n")
	write(t, ".config/fish/config.fish", "function fish_prompt; echo 'ready> '; end\nset fish_autosuggestion_enabled 0\n")
	write(t, ".local/share/fish/generated_completions/.keep", "") // or fish sets about reading every man page

	repo := project(t)
	repo.Git("branch", "topic/one")
	repo.Write("change.patch", "")
	repo.Write("notes.txt", "one\nBUG two\n")
	repo.Git("add", "notes.txt")
	found := run(t, []string{"git", "-C", repo.Dir, "review", "--staged", "--json"}, false, `"findings":[{"id":"`)
	run(t, []string{"git", "-C", repo.Dir, "review", "--staged", "--task", "T-$(id)"}, false)
	id := regexp.MustCompile(`"findings":\[\{"id":"(\w+)"`).FindStringSubmatch(found)[1]

	for _, shell := range []string{"bash", "zsh", "fish"} {
		t.Run(shell, func(t *testing.T) {
			term := openTerminal(t, repo.Dir, shell, env...)
			for _, program := range []string{"git review", "git-review"} { // through git first, before anything has loaded our script
				for _, c := range []struct{ typed, want string }{
					{"brai", "brainstorm"},
					{"checkpoint sq", "checkpoint squash"},
					{"check --min-ro", "check --min-roles"},
					{"--preset hea", "--preset heavy"},
					{"--format=sar", "--format=sarif"},
					{"diff --role tests,secu", "diff --role tests,security"},
					{"-m mine:", "-m mine:m1"},
					{"--base top", "--base topic/one"},
					{"--rev main..top", "--rev main..topic/one"},
					{"dismiss ", "dismiss " + id},
					{"check T-", "check T-$(id)"},
					{"--patch chan", "--patch change.patch"},
					{"--patch=chan", "--patch=change.patch"},
					{"--staged -- not", "--staged -- notes.txt"},
				} {
					if got := term.complete(program + " " + c.typed); got != program+" "+c.want {
						t.Errorf("%s %s<Tab> gave %q, want %q", program, c.typed, got, c.want)
					}
				}
			}
		})
	}
}

// printedScriptsWork loads what git review completion prints, as the docs say to.
func printedScriptsWork(t *testing.T) {
	dir := project(t).Dir
	for shell, load := range map[string]string{
		"bash": `eval "$(git review completion bash)"`,
		"zsh":  `eval "$(git review completion zsh)"`,
		"fish": "git review completion fish | source",
	} {
		term := openTerminal(t, dir, shell)
		term.tmux("send-keys", "-l", load+"\r")
		term.complete("true")
		for _, program := range []string{"git review", "git-review"} {
			if got := term.complete(program + " --base ma"); got != program+" --base main" {
				t.Errorf("in %s, %s --base ma<Tab> gave %q", shell, program, got)
			}
		}
	}
}

// terminal is a shell in tmux.
type terminal struct {
	t      *testing.T
	socket string
	lines  int
}

func openTerminal(t *testing.T, dir, shell string, env ...string) *terminal {
	sockets, err := os.MkdirTemp("", "tmux") // a socket's path must be short
	must(t, err)
	term := &terminal{t: t, socket: filepath.Join(sockets, "socket")}
	term.tmux(slices.Concat([]string{"new-session", "-d", "-x", "200", "-y", "50", "-c", dir, "env", "HISTFILE=", "fish_private_mode=1"}, env, []string{shell, "-i"})...)
	t.Cleanup(func() {
		term.tmux("kill-server")
		must(t, os.RemoveAll(sockets))
	})
	term.await(`ready>\s*\z`)
	return term
}

func (term *terminal) tmux(args ...string) string {
	return run(term.t, append([]string{"tmux", "-u", "-S", term.socket}, args...), true)
}

// await returns the submatches of a pattern, once the screen has it.
func (term *terminal) await(pattern string) []string {
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(10 * time.Millisecond) {
		screen := term.tmux("capture-pane", "-p")
		if match := regexp.MustCompile(pattern).FindStringSubmatch(screen); match != nil {
			return match
		}
		if time.Now().After(deadline) {
			term.t.Fatalf("the screen never matched %s:\n%s", pattern, screen)
		}
	}
}

// complete types a line and Tab, and has the shell echo the words that it then holds, not run them.
func (term *terminal) complete(line string) string {
	term.lines++
	term.tmux("send-keys", "-l", fmt.Sprintf("%s\t\x01echo line%d \r", line, term.lines))
	return strings.TrimSpace(term.await(fmt.Sprintf(`(?m)^line%d (.*)\n\s*ready>\s*\z`, term.lines))[1])
}
