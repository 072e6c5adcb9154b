package git

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"gitreview/internal/fault"
)

// Scratch is a private index, for building trees without touching the user's.
type Scratch struct {
	repo *Repo
	dir  string
}

// NewScratch returns an index that holds a tree, or a copy of the user's for Index. Close it when done.
func (r *Repo) NewScratch(tree string) (*Scratch, error) {
	dir, err := os.MkdirTemp("", "git-review-index-")
	if err != nil {
		return nil, fmt.Errorf("%w; set TMPDIR to a writable directory", err)
	}
	s := &Scratch{r, dir}
	if tree == Index {
		err = s.copyIndex()
	} else {
		_, err = s.run(call{}, "read-tree", tree)
	}
	if err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func (s *Scratch) copyIndex() error {
	l, err := s.repo.WorkTree()
	if err != nil {
		return err
	}
	info, err := os.Stat(l.Index)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	data, err := os.ReadFile(l.Index)
	if err != nil {
		return err
	}
	if err := os.WriteFile(s.file(), data, 0o600); err != nil {
		return err
	}
	// Git trusts an entry's cached state only if it is older than the index, so the copy must not look newer.
	return os.Chtimes(s.file(), info.ModTime(), info.ModTime())
}

func (s *Scratch) file() string { return filepath.Join(s.dir, "index") }

// Close removes the index.
func (s *Scratch) Close() { _ = os.RemoveAll(s.dir) }

func (s *Scratch) run(c call, args ...string) ([]byte, error) {
	c.env = append(c.env, "GIT_INDEX_FILE="+s.file())
	return s.repo.run(c, append([]string{"-c", "core.splitIndex=false", "-c", "core.hooksPath=" + os.DevNull}, args...)...)
}

// AddWorkTree takes in the working tree's edits to tracked files, and with untracked its new files too.
func (s *Scratch) AddWorkTree(untracked bool) error {
	which := "--update"
	if untracked {
		which = "--all"
	} else if _, err := os.Stat(s.file()); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	_, err := s.run(call{}, "-c", "core.safecrlf=false", "add", which)
	return err
}

// Set gives each path its new entry, or removes it.
func (s *Scratch) Set(changes []Change) error {
	_, err := s.run(call{stdin: indexInfo(changes), dir: s.repo.top()}, "update-index", "-z", "--index-info")
	return err
}

func indexInfo(changes []Change) *strings.Reader {
	var removed, set strings.Builder
	for _, c := range changes {
		if c.New.ID == "" {
			fmt.Fprintf(&removed, "0 %s\t%s\x00", c.Old.ID, c.Path)
		} else {
			fmt.Fprintf(&set, "%s %s\t%s\x00", c.New.Mode, c.New.ID, c.Path)
		}
	}
	return strings.NewReader(removed.String() + set.String())
}

// WriteTree stores the index as a tree.
func (s *Scratch) WriteTree() (string, error) {
	out, err := s.run(call{}, "write-tree")
	if err != nil {
		if unmerged, _ := s.run(call{dir: s.repo.top()}, "ls-files", "--unmerged", "-z"); len(unmerged) > 0 {
			_, path, _ := strings.Cut(records(unmerged)[0], "\t")
			return "", fault.Usage.Errorf("%s has unresolved conflicts; resolve them, then git add it", path)
		}
	}
	return strings.TrimSpace(string(out)), err
}

// Build returns the tree that results from editing a tree, or the index, in a scratch index.
func (r *Repo) Build(from string, edit func(*Scratch) error) (string, error) {
	s, err := r.NewScratch(from)
	if err != nil {
		return "", err
	}
	defer s.Close()
	if err := edit(s); err != nil {
		return "", err
	}
	return s.WriteTree()
}

// IndexTree stores what is staged as a tree, without taking the index's lock.
func (r *Repo) IndexTree() (string, error) {
	return r.Build(Index, func(*Scratch) error { return nil })
}

// Untracked lists the files that git neither tracks nor ignores; a wholly untracked directory is named once.
func (r *Repo) Untracked() ([]string, error) {
	out, err := r.run(call{dir: r.top()}, "ls-files", "-z", "--others", "--exclude-standard", "--directory", "--no-empty-directory")
	return records(out), err
}

// Uncommitted lists the tracked files that differ from HEAD, staged or not. It writes nothing.
func (r *Repo) Uncommitted() (paths []string, err error) {
	out, err := r.run(call{}, "status", "--porcelain=v1", "-z", "--untracked-files=no", "--no-renames")
	for _, line := range records(out) {
		paths = append(paths, line[3:])
	}
	return paths, err
}
