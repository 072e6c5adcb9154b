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

// SetKey reads a key and stores it. Like Login and Logout, it says what it did.
func SetKey(ctx context.Context, p backends.Provider, storage Storage, s Streams) (string, error) {
	switch {
	case p.Kind == "exec" && !TakesKey(p):
		return "", fault.Usage.Errorf("%s takes no key; name the variable that its command reads with api_key_env under [providers.%[1]s]", p.Name)
	case !TakesKey(p):
		return "", fault.Usage.Errorf("%s keeps its own login; run: git review auth login %[1]s", p.Name)
	}
	key, err := readKey(ctx, p.Name, s)
	if err != nil {
		return "", err
	}
	where, err := Set(p, key, storage)
	said := fmt.Sprintf("Stored the key for %s in %s. It goes only to %s.", p.Name, where, address(p))
	if _, source, _ := Variable(p.KeyEnv...); source != "" {
		said += " The one from " + source + " comes first while it is there."
	}
	return said, err
}

// readKey reads unseen on a terminal, and else the first line of the input.
func readKey(ctx context.Context, provider string, s Streams) (string, error) {
	read := func() ([]byte, error) {
		lines := bufio.NewScanner(s.In)
		lines.Scan()
		return lines.Bytes(), lines.Err()
	}
	if f, ok := s.In.(*os.File); ok {
		if state, noTerminal := term.GetState(int(f.Fd())); noTerminal == nil {
			fmt.Fprintf(s.Err, "Key for %s: ", provider)
			defer fmt.Fprintln(s.Err)
			defer term.Restore(int(f.Fd()), state) //nolint:errcheck // for Ctrl-C; it fails only if the terminal has gone
			read = func() ([]byte, error) { return term.ReadPassword(int(f.Fd())) }
		}
	}
	var key []byte
	done := make(chan error, 1)
	go func() {
		var err error
		key, err = read()
		done <- err
	}()
	select {
	case <-ctx.Done():
		return "", context.Cause(ctx)
	case err := <-done:
		if err != nil {
			return "", fault.Usage.Errorf("read the key: %w; give the key alone", err)
		}
		return string(key), nil
	}
}

// Login runs an agent CLI's own login. Where there is no command to run, a usage error says what to do.
func Login(ctx context.Context, p backends.Provider, s Streams) (string, error) {
	if TakesKey(p) {
		return "", fault.Usage.Errorf("%s takes a key, not a login; run: git review auth set-key %[1]s", p.Name)
	}
	return "Ran " + p.Name + "'s own login.", delegate(ctx, p, "login", s)
}

// Logout runs an agent CLI's own logout, or deletes a stored key and says what is left.
func Logout(ctx context.Context, p backends.Provider, s Streams) (string, error) {
	found, err := Delete(p.Name) // even if the provider has since been given a kind that takes none
	if err != nil {
		return "", err
	}
	said := "No key was stored for " + p.Name + "."
	if found {
		said = "Removed the stored key for " + p.Name + "."
	} else if !TakesKey(p) {
		return "Ran " + p.Name + "'s own logout.", delegate(ctx, p, "logout", s)
	}
	_, source, err := Variable(p.KeyEnv...)
	if source != "" {
		said += " It still has one from " + source + "."
	}
	return said, err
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
