package auth

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/term"

	"gitreview/backends"
	"gitreview/internal/fault"
	"gitreview/internal/proc"
)

// Streams are the user's own, since a login is a dialogue.
type Streams struct {
	In       io.Reader
	Out, Err io.Writer
}

// ReadKey reads a key for Set: unseen on a terminal, and else the first line of the input.
func ReadKey(provider string, s Streams) (string, error) {
	if f, ok := s.In.(*os.File); ok && term.IsTerminal(int(f.Fd())) {
		fmt.Fprintf(s.Err, "Key for %s: ", provider)
		defer fmt.Fprintln(s.Err)
		key, err := term.ReadPassword(int(f.Fd()))
		return string(key), err
	}
	lines := bufio.NewScanner(s.In)
	lines.Scan()
	if err := lines.Err(); err != nil {
		return "", fault.Usage.Errorf("read the key: %w; give the key alone", err)
	}
	return lines.Text(), nil
}

// Login runs an agent CLI's own login. Where there is no command to run, a usage error says what to do.
func Login(ctx context.Context, p backends.Provider, s Streams) error {
	if takesKey(p) {
		return fault.Usage.Errorf("%s takes a key, not a login; run: git review auth set-key %[1]s", p.Name)
	}
	return delegate(ctx, p, "login", s)
}

// Logout runs an agent CLI's own logout, or deletes an API provider's stored key and says what is left.
func Logout(ctx context.Context, p backends.Provider, s Streams) error {
	if !takesKey(p) {
		return delegate(ctx, p, "logout", s)
	}
	found, err := Delete(p.Name)
	if err != nil {
		return err
	}
	said := "No key was stored for " + p.Name + "."
	if found {
		said = "Removed the stored key for " + p.Name + "."
	}
	_, source, err := Variable(p.KeyEnv...)
	if source != "" {
		said += " It still has one from " + source + "."
	}
	fmt.Fprintln(s.Out, said)
	return err
}

func takesKey(p backends.Provider) bool {
	return slices.Contains([]string{"openai", "anthropic", "gemini"}, p.Kind)
}

// delegate acts on the account that the CLI's own variables select.
func delegate(ctx context.Context, p backends.Provider, verb string, s Streams) error {
	argv := slices.Clone(p.Command)
	if len(argv) == 0 {
		argv = []string{p.Kind}
	}
	switch p.Kind {
	case "claude", "opencode":
		argv = append(argv, "auth", verb)
	case "codex":
		argv = append(argv, verb)
	case "omp", "pi":
		return fault.Usage.Errorf("%s does that in its own window; run %s, then type /%s", p.Name, p.Kind, verb)
	case "gemini-cli":
		return fault.Usage.Errorf("%s does that in its own window; run gemini, then type /auth %s", p.Name, verb)
	default:
		return fault.Usage.Errorf("%s has no login that git review knows of; use its program's own", p.Name)
	}
	path, err := proc.LookPath(argv[0])
	if err != nil {
		return fault.Usage.Errorf("%s is not installed; git review doctor says how to install it", argv[0])
	}
	// An agent CLI obeys the configuration of the directory that it starts in.
	empty, err := os.MkdirTemp("", "git-review-login-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(empty)
	if argv[0], err = filepath.Abs(path); err == nil {
		err = proc.Run(ctx, proc.Command{Argv: argv, Dir: empty, Env: proc.SeatEnv(empty), Stdin: s.In, Stdout: s.Out, Stderr: s.Err})
	}
	if err != nil {
		return fmt.Errorf("%s %s: %w; see what it printed", p.Name, verb, err)
	}
	return nil
}
