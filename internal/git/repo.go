// Package git is the only caller of the git binary. It uses plumbing, so that no user setting changes an answer.
package git

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"sync/atomic"

	"gitreview/internal/fault"
	"gitreview/internal/fspath"
	"gitreview/internal/proc"
)

// Repo is a repository, seen from one directory. It is safe for concurrent use.
type Repo struct {
	dir     string
	environ func() []string
	layout  func() (Layout, error)
	ident   func() string
	user    func() (map[string]string, error)
	objects atomic.Pointer[string] // their directory, once the layout is known
	reader  reader                 // may fetch from a partial clone's remote
	local   reader                 // never fetches

	trees    sync.Map // listings, by id
	expected sync.Map // objects that were read ahead, by id
}

// Layout says where a repository's parts are. All paths are absolute.
type Layout struct {
	Top       string // the working tree; empty in a bare repository
	GitDir    string // this worktree's
	CommonDir string // shared by all worktrees
	Index     string // honours GIT_INDEX_FILE
	Hooks     string // honours core.hooksPath
	SHA256    bool
}

// At returns the repository around dir without starting a process, for callers that git itself started.
func At(dir string) *Repo {
	r := &Repo{dir: dir, environ: os.Environ}
	r.layout, r.ident = sync.OnceValues(r.readLayout), sync.OnceValue(r.readIdent)
	r.user = sync.OnceValues(func() (map[string]string, error) { return r.Settings(`^(user|committer|gpg)\.`) })
	r.reader.repo, r.local.repo = r, r
	r.local.env = []string{"GIT_NO_LAZY_FETCH=1"}
	return r
}

// Open returns the repository around dir, or a usage error if there is none.
func Open(dir string) (*Repo, error) {
	r := At(dir)
	_, err := r.layout()
	return r, err
}

// Close ends the processes that the repository keeps for reading. It stays usable.
func (r *Repo) Close() {
	r.reader.close()
	r.local.close()
}

// Layout returns where the repository's parts are.
func (r *Repo) Layout() (Layout, error) { return r.layout() }

// WorkTree is Layout for commands that need files and an index.
func (r *Repo) WorkTree() (Layout, error) {
	l, err := r.layout()
	if err == nil && l.Top == "" {
		err = fault.Usage.Errorf("this needs a working tree; run it in a checkout, or name commits with --rev")
	}
	return l, err
}

func (r *Repo) readLayout() (Layout, error) {
	// --show-toplevel comes last, because it fails where there is no working tree.
	// The hooks come first, because git dies making their path absolute if it leads through a file.
	const absolute = "--path-format=absolute "
	f, err := r.revParse("--git-path hooks", absolute+"--show-object-format", absolute+"--git-dir", absolute+"--git-common-dir",
		absolute+"--git-path index", absolute+"--git-path objects", absolute+"--show-toplevel")
	f = append(f, "")
	switch {
	case len(f) >= 7:
		r.objects.Store(&f[5])
		return Layout{Hooks: fspath.Resolve(r.dir, f[0]), SHA256: f[1] == "sha256", GitDir: f[2], CommonDir: f[3], Index: f[4], Top: f[6]}, nil
	case proc.ExitCode(err) < 0:
		return Layout{}, fault.Usage.Errorf("%w; install git 2.38 or newer", err)
	default:
		return Layout{}, fault.Usage.Errorf("%w; run this inside a repository, or name one with -C DIR", err)
	}
}

// revParse returns the answers to some questions, up to the first that fails. They come a line each, so if a path holds a
// newline they are asked again one by one.
func (r *Repo) revParse(questions ...string) (answers []string, err error) {
	out, err := r.run(call{}, strings.Fields("rev-parse "+strings.Join(questions, " "))...)
	answers = strings.Split(strings.TrimSuffix(string(out), "\n"), "\n")
	if len(answers) < len(questions) || len(answers) == len(questions) && err == nil {
		return answers, err
	}
	answers = nil
	for _, question := range questions {
		if out, err = r.run(call{}, strings.Fields("rev-parse "+question)...); err != nil {
			break
		}
		answers = append(answers, strings.TrimSuffix(string(out), "\n"))
	}
	return answers, err
}

// Error is a git call that failed.
type Error struct {
	Command string
	Stderr  string
	cause   error
}

func (e *Error) Error() string {
	for line := range strings.Lines(e.Stderr) {
		if text, ok := strings.CutPrefix(line, "fatal: "); ok {
			return fmt.Sprintf("git %s: %s", e.Command, strings.TrimSpace(text))
		}
	}
	if text := strings.Join(strings.Fields(e.Stderr), " "); text != "" {
		return fmt.Sprintf("git %s: %s", e.Command, text)
	}
	return fmt.Sprintf("git %s: %v", e.Command, e.cause)
}

func (e *Error) Unwrap() error { return e.cause }

// call holds the less usual parts of a git call.
type call struct {
	stdin  io.Reader
	stdout io.Writer // instead of returning it
	env    []string
	dir    string // instead of the repository's
}

func (r *Repo) command(c call, args ...string) proc.Command {
	env := append(r.environ(), "GIT_NO_REPLACE_OBJECTS=1", "GIT_OPTIONAL_LOCKS=0", "GIT_FLUSH=1")
	if c.dir == "" {
		c.dir = r.dir
	}
	return proc.Command{Argv: append([]string{"git"}, args...), Dir: c.dir, Env: append(env, c.env...), Stdin: c.stdin}
}

// run returns what git printed, even if it failed. No context ends it: a write that has begun should finish.
func (r *Repo) run(c call, args ...string) ([]byte, error) {
	var stdout, stderr bytes.Buffer
	cmd := r.command(c, args...)
	if cmd.Stdout, cmd.Stderr = c.stdout, &stderr; c.stdout == nil {
		cmd.Stdout = &stdout
	}
	for args[0] == "-c" {
		args = args[2:]
	}
	var err error
	if takesLock(args[0]) {
		err = runToEnd(args[0], cmd)
	} else {
		err = proc.Run(context.Background(), cmd)
	}
	if err != nil {
		return stdout.Bytes(), &Error{Command: args[0], Stderr: stderr.String(), cause: err}
	}
	return stdout.Bytes(), nil
}

// line runs git for one line of output.
func (r *Repo) line(c call, args ...string) (string, error) {
	out, err := r.run(c, args...)
	return strings.TrimRight(string(out), "\n"), err
}

// optional runs a git command whose exit status 1 means "there is none".
func (r *Repo) optional(args ...string) (string, error) {
	out, err := r.line(call{}, args...)
	if proc.ExitCode(err) == 1 {
		return "", nil
	}
	return out, err
}

// records splits output that ends each field with a NUL.
func records(out []byte) []string {
	fields := strings.Split(string(out), "\x00")
	return fields[:len(fields)-1]
}

// Config returns a setting's value, or "" if it is not set.
func (r *Repo) Config(key string) (string, error) { return r.optional("config", "--get", key) }

// Settings returns those whose names, in lower case, match a pattern. The last value of each wins, as in git.
func (r *Repo) Settings(pattern string) (map[string]string, error) {
	out, err := r.optional("config", "-z", "--get-regexp", pattern)
	settings := map[string]string{}
	for _, entry := range records([]byte(out)) {
		name, value, _ := strings.Cut(entry, "\n")
		settings[name] = value
	}
	return settings, err
}

// Version returns the version of git, such as "2.39.5".
func (r *Repo) Version() (string, error) {
	out, err := r.line(call{}, "version")
	return strings.TrimPrefix(out, "git version "), err
}

// Ident returns the user as "Name <address>", or a placeholder where git has no identity, as in CI.
func (r *Repo) Ident() string { return r.ident() }

// User returns the settings that say who the user is and how they sign.
func (r *Repo) User() (map[string]string, error) { return r.user() }

func (r *Repo) readIdent() string {
	user, _ := r.user()
	name := cmp.Or(os.Getenv("GIT_COMMITTER_NAME"), user["committer.name"], user["user.name"])
	address := cmp.Or(os.Getenv("GIT_COMMITTER_EMAIL"), user["committer.email"], user["user.email"])
	if name != "" && address != "" && !strings.ContainsAny(name+address, "<>\n") {
		return strings.TrimSpace(name) + " <" + strings.TrimSpace(address) + ">"
	}
	out, err := r.line(call{}, "var", "GIT_COMMITTER_IDENT")
	if err != nil {
		return "git-review <git-review@localhost>"
	}
	return out[:strings.LastIndexByte(out, '>')+1]
}
