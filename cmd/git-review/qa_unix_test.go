//go:build unix

package main

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/creack/pty"

	"gitreview/internal/gittest"
	"gitreview/internal/proc"
	"gitreview/internal/qa/suite"
)

func TestATesterStartsOnlyAfterAYes(t *testing.T) {
	repo, bin := gittest.New(t), t.TempDir()
	repo.Write(suite.SuitesDir+"/a.md", suite.Example(suite.Backend))
	repo.Commit("a suite")
	const claude = "#!/bin/sh\ncase \"$*\" in *--version*|auth*) exit ;; esac\n: >\"$0.started\"\nexit 1\n"
	if err := os.WriteFile(filepath.Join(bin, "claude"), []byte(claude), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", bin+":"+os.Getenv("PATH"))
	for _, c := range []struct {
		typed   string
		code    int
		started bool
	}{{"n\n", 2, false}, {"\n", 2, false}, {"\x04", 2, false}, {"Yes\n", 3, true}} {
		screen, code := onTerminal(t, repo.Dir, "[y/N]", c.typed, "git-review", "qa", "-m", "claude")
		_, err := os.Stat(filepath.Join(bin, "claude.started"))
		if code != c.code || (err == nil) != c.started || !strings.Contains(screen, "claude will run commands of its own choosing in a copy") {
			t.Errorf("after %q: exit %d, started: %v\n%s", c.typed, code, err == nil, screen)
		}
	}
}

// onTerminal runs a command, types once it has shown the prompt, and returns all that it showed.
func onTerminal(t *testing.T, dir, prompt, typed string, argv ...string) (screen string, code int) {
	user, terminal, err := pty.Open()
	if err != nil {
		t.Fatal(err)
	}
	defer user.Close()
	ended := make(chan error, 1)
	go func() {
		defer terminal.Close()
		ended <- proc.Run(t.Context(), proc.Command{Argv: argv, Dir: dir, Env: os.Environ(), Stdin: terminal, Stdout: terminal, Stderr: terminal})
	}()
	var shown strings.Builder
	for err == nil && !strings.Contains(shown.String(), prompt) {
		_, err = io.CopyN(&shown, user, 1)
	}
	_, _ = io.WriteString(user, typed)
	_, _ = io.Copy(&shown, user) // Linux reports a terminal's end as an error
	return shown.String(), proc.ExitCode(<-ended)
}
