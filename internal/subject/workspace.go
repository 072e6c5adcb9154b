// Package subject owns what is judged: a change, the branch that it is part of, and the policy and lenses of its base.
// It is where the repository, the notes and the gate meet, for every command.
package subject

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"gitreview/internal/config"
	"gitreview/internal/fault"
	"gitreview/internal/git"
	"gitreview/internal/render"
	"gitreview/notes"
)

// Workspace is a repository, its notes and the user's settings, for the length of one command.
type Workspace struct {
	Dir   string
	Repo  *git.Repo
	Notes *notes.Store
	User  *config.User

	Private bool // its notes decide no gate and are never shared, so they count unsigned

	task    string // as the user named it
	flagged bool   // on the command line, where the next command needs it too
	branch  string // in place of the one that is checked out
	refs    func() ([]git.Ref, error)
}

// Open returns the workspace around dir. An empty task leaves it to the environment or the branch.
func Open(dir, task string) (*Workspace, error) {
	repo, err := git.Open(dir)
	if err != nil {
		return nil, err
	}
	return open(repo, dir, task)
}

// OpenInHook is Open without the check for a repository, which git has just made. Even with an error, about the
// settings, the workspace can reach the repository.
func OpenInHook(dir string) (*Workspace, error) { return open(git.At(dir), dir, "") }

// OpenRepo is Open for a repository that is already at hand.
func OpenRepo(repo *git.Repo, task string) (*Workspace, error) {
	dir, _, err := repo.Storage()
	if err != nil {
		return nil, err
	}
	return open(repo, dir, task)
}

func open(repo *git.Repo, dir, task string) (w *Workspace, err error) {
	w = &Workspace{Dir: dir, Repo: repo, Notes: notes.Open(repo)}
	w.Notes.SignWith(signerOf(repo))
	w.refs = sync.OnceValues(func() ([]git.Ref, error) { return repo.Refs(refPatterns()...) })
	w.flagged = task != ""
	if w.task, err = TaskCode(task); err != nil {
		return w, err
	}
	w.User, err = config.Load()
	return w, err
}

// Close ends the workspace's processes.
func (w *Workspace) Close() { w.Repo.Close() }

const maxTask = 120

// TaskCode checks the task that the user named, by flag or else in the environment. It returns "" if they named none.
func TaskCode(given string) (string, error) {
	given = strings.TrimSpace(cmp.Or(given, os.Getenv("REVIEW_TASK_CODE")))
	code := strings.TrimLeft(given, "#")
	if given != "" && (code == "" || code != token(code)) {
		return "", fault.Usage.Errorf("task %q is not one word of up to %d characters; use a code such as T-12", given, maxTask)
	}
	return code, nil
}

// token makes any name into a task.
func token(name string) string {
	name = strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || !unicode.IsGraphic(r) || r == utf8.RuneError {
			return '-'
		}
		return r
	}, strings.TrimLeft(name, "#"))
	runes := []rune(name)
	return string(runes[:min(len(runes), maxTask)])
}

// Named says whether the user named the task.
func (w *Workspace) Named() bool { return w.task != "" }

// TaskFlag returns what a suggested command needs to stay with the task: nothing, or " --task CODE".
func (w *Workspace) TaskFlag() string {
	if !w.flagged {
		return ""
	}
	return " --task " + render.Arg(w.task)
}

// Task returns the named task, else the branch's name, else the worktree's.
func (w *Workspace) Task() (string, error) {
	if w.Named() {
		return w.task, nil
	}
	name, err := w.Branch()
	if name == "" && err == nil {
		var l git.Layout
		l, err = w.Repo.Layout()
		name = filepath.Base(cmp.Or(l.Top, l.GitDir))
	}
	return cmp.Or(token(name), "-"), err
}

// Branch returns the name of the branch that is checked out, or "" when detached.
func (w *Workspace) Branch() (string, error) {
	if w.branch != "" {
		return w.branch, nil
	}
	refs, err := w.refs()
	for _, ref := range refs {
		if ref.Current {
			return strings.TrimPrefix(ref.Name, "refs/heads/"), nil
		}
	}
	if err != nil {
		return "", err
	}
	return w.Repo.CurrentBranch()
}

// WorkOn takes a branch that is not checked out for the current one, which also names the task.
func (w *Workspace) WorkOn(branch string) { w.branch = branch }

// Head returns the commit that is checked out, or "" before the first.
func (w *Workspace) Head() (string, error) { return w.Repo.Lookup("HEAD") }

// OrEmpty returns a commit, or the empty tree in place of none.
func (w *Workspace) OrEmpty(commit string) (string, error) {
	if commit != "" {
		return commit, nil
	}
	return w.Repo.EmptyTree()
}
