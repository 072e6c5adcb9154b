// Package gittest makes throwaway repositories for tests, cut off from the user's home and git settings.
package gittest

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gitreview/internal/proc"
)

// Repo is a repository in a temporary directory.
type Repo struct {
	t   testing.TB
	Dir string
}

// Isolate points the test's environment at an empty home, with a fixed identity for git.
func Isolate(t testing.TB) {
	t.Helper()
	for _, pair := range os.Environ() {
		name, _, _ := strings.Cut(pair, "=")
		if strings.HasPrefix(name, "GIT_") || strings.HasPrefix(name, "XDG_") || strings.HasPrefix(name, "REVIEW_") || strings.HasSuffix(name, "_API_KEY") {
			t.Setenv(name, "") // restores it afterwards
			_ = os.Unsetenv(name)
		}
	}
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	settings := "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n[maintenance]\nauto = false\n"
	if err := os.WriteFile(filepath.Join(home, ".gitconfig"), []byte(settings), 0o600); err != nil {
		t.Fatal(err)
	}
}

// New isolates the test and returns an empty repository on main. The arguments go to git init.
func New(t testing.TB, args ...string) *Repo {
	t.Helper()
	Isolate(t)
	r := &Repo{t, t.TempDir()}
	r.Git(append([]string{"init", "-q"}, args...)...)
	return r
}

// Try runs git and returns its trimmed output, with its error text if it failed.
func (r *Repo) Try(args ...string) (string, error) {
	var stdout, stderr bytes.Buffer
	err := proc.Run(r.t.Context(), proc.Command{Argv: append([]string{"git"}, args...), Dir: r.Dir, Stdout: &stdout, Stderr: &stderr})
	if err != nil {
		stdout.Write(stderr.Bytes())
	}
	return strings.TrimSpace(stdout.String()), err
}

// Git is Try for a command that must succeed.
func (r *Repo) Git(args ...string) string {
	r.t.Helper()
	out, err := r.Try(args...)
	if err != nil {
		r.t.Fatalf("git %s: %v\n%s", strings.Join(args, " "), err, out)
	}
	return out
}

// Write puts a file in the working tree.
func (r *Repo) Write(path, content string) {
	r.t.Helper()
	path = filepath.Join(r.Dir, path)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		r.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		r.t.Fatal(err)
	}
}

// Commit commits everything, past any hook, and returns the commit's id.
func (r *Repo) Commit(message string) string {
	r.t.Helper()
	r.Git("add", "--all")
	r.Git("commit", "-q", "--no-verify", "--allow-empty", "-m", message)
	return r.Git("rev-parse", "HEAD")
}
