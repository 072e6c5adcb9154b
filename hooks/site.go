package hooks

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"gitreview/internal/fspath"
	"gitreview/internal/git"
)

// site is where git looks for one worktree's hooks.
type site struct {
	git.Layout
	repo *git.Repo
}

func locate(dir string) (site, error) {
	repo, err := git.Open(dir)
	if err != nil {
		return site{}, err
	}
	l, err := repo.Layout()
	return site{l, repo}, err
}

func (s site) path(name string) string { return filepath.Join(s.Hooks, name) }

// private says whether the hooks folder belongs to this repository alone, and no commit can hold it.
func (s site) private() bool { return fspath.Within(s.Hooks, s.CommonDir) }

// unusable returns why git can run no hook at all here, or "".
func (s site) unusable() string {
	if info, err := os.Stat(fspath.Existing(s.Hooks)); err == nil && !info.IsDir() {
		return fmt.Sprintf("git looks for hooks in %s, which cannot be a folder; unset core.hooksPath, or make it the absolute path of one", s.Hooks)
	}
	return ""
}

// show returns a path as a person at the top of the working tree would write it.
func (s site) show(path string) string {
	if rel, err := filepath.Rel(s.Top, path); err == nil && filepath.IsLocal(rel) {
		return filepath.ToSlash(rel)
	}
	return path
}

// lock keeps two installs from saving each other's shims.
func (s site) lock() (unlock func(), err error) {
	lock := flock.New(filepath.Join(s.CommonDir, "git-review-hooks.flock"))
	if err := lock.Lock(); err != nil {
		return nil, fmt.Errorf("lock the hooks: %w; make the git directory writable", err)
	}
	return func() { _ = lock.Close() }, nil
}
