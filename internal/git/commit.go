package git

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"gitreview/internal/proc"
)

// Hook is one run of one of the repository's hooks.
type Hook struct {
	Name   string
	Args   []string
	Index  *Scratch // nil for the user's own
	Env    []string
	Output io.Writer
}

// RunHook runs a hook as git commit would. A repository that has none succeeds.
func (r *Repo) RunHook(ctx context.Context, h Hook) error {
	l, err := r.WorkTree()
	if err != nil {
		return err
	}
	if h.Index != nil {
		l.Index = h.Index.file()
	}
	err = proc.Supervise(ctx, proc.Command{
		Argv: append([]string{"git", "hook", "run", "--ignore-missing", h.Name, "--"}, h.Args...),
		Dir:  r.dir, Env: append(append(os.Environ(), "GIT_INDEX_FILE="+l.Index, "GIT_EDITOR=:"), h.Env...),
		Stdout: h.Output, Stderr: h.Output,
	})
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

// MessageFile is where hooks expect the message of a commit.
func (r *Repo) MessageFile() (string, error) {
	l, err := r.WorkTree()
	return filepath.Join(l.GitDir, "COMMIT_EDITMSG"), err
}

// UserCommit stores a commit as the user: with their identity, and signed if they sign commits. It moves no ref.
func (r *Repo) UserCommit(tree, parent, message string) (string, error) {
	clean, err := r.run(call{stdin: strings.NewReader(message)}, "stripspace")
	if err != nil {
		return "", err
	}
	sign, err := r.optional("config", "--type=bool", "--get", "commit.gpgSign")
	if err != nil {
		return "", err
	}
	args := []string{"commit-tree", tree}
	if parent != "" {
		args = append(args, "-p", parent)
	}
	if sign == "true" {
		args = append(args, "--gpg-sign")
	}
	return r.line(call{stdin: strings.NewReader(string(clean))}, args...)
}

// Stage gives paths new entries in the user's index.
func (r *Repo) Stage(changes []Change) error {
	_, err := r.run(call{stdin: indexInfo(changes), dir: r.top()}, "update-index", "-z", "--index-info")
	return err
}

// Restore puts paths, in the index and the working tree, back as a commit has them.
func (r *Repo) Restore(commit string, paths []string) error {
	list := strings.NewReader(strings.Join(paths, "\x00"))
	_, err := r.run(call{stdin: list, dir: r.top(), env: []string{"GIT_LITERAL_PATHSPECS=1"}},
		"restore", "--source="+commit, "--staged", "--worktree", "--no-recurse-submodules", "--pathspec-from-file=-", "--pathspec-file-nul")
	return err
}

// Keep stores a file of the working tree byte for byte, past any filter. A path with no file gives the zero entry.
func (r *Repo) Keep(path string) (Entry, error) {
	file := filepath.Join(r.top(), filepath.FromSlash(path))
	info, err := os.Lstat(file)
	if err != nil || info.IsDir() {
		if os.IsPermission(err) {
			return Entry{}, err
		}
		return Entry{}, nil
	}
	entry := Entry{Mode: ModeFile}
	var content io.Reader
	switch {
	case info.Mode()&os.ModeSymlink != 0:
		target, err := os.Readlink(file)
		if err != nil {
			return Entry{}, err
		}
		entry.Mode, content = ModeSymlink, strings.NewReader(target)
	case !info.Mode().IsRegular():
		return Entry{}, fmt.Errorf("%s is not a regular file; move it away", path)
	default:
		f, err := os.Open(file)
		if err != nil {
			return Entry{}, err
		}
		defer f.Close()
		if content = f; info.Mode()&0o100 != 0 {
			entry.Mode = ModeExec
		}
	}
	entry.ID, err = r.line(call{stdin: content}, "hash-object", "-w", "--no-filters", "--stdin")
	return entry, err
}

// Contains says whether any text file of a tree holds a string.
func (r *Repo) Contains(tree, text string) (bool, error) {
	_, err := r.run(call{stdin: strings.NewReader(text), dir: r.top()}, "grep", "-q", "-I", "-F", "--no-textconv", "--no-recurse-submodules", "-f", "-", tree, "--")
	if proc.ExitCode(err) == 1 {
		return false, nil
	}
	return err == nil, err
}
