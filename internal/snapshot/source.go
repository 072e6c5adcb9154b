package snapshot

import (
	"slices"
	"strings"

	"gitreview/internal/fault"
	"gitreview/internal/git"
)

// A few small tree objects can name each other so as to describe billions of paths.
const (
	maxEntries = 2_000_000
	maxPath    = 4096
)

// source is a repository's trees, as a snapshot sees them.
type source struct {
	repo   *git.Repo
	filter Filter
}

// diff lists, sorted, the files and links that differ between the snapshots of two trees. An empty id is an empty tree.
func (s source) diff(from, to string) ([]git.Change, error) {
	w := walk{source: s}
	err := w.trees("", from, to)
	slices.SortFunc(w.changes, func(a, b git.Change) int { return strings.Compare(a.Path, b.Path) })
	return w.changes, err
}

type walk struct {
	source
	changes []git.Change
	entries int
}

func (w *walk) trees(prefix, from, to string) error {
	if from == to {
		return nil
	}
	before, err := w.read(from)
	if err != nil {
		return err
	}
	after, err := w.read(to)
	if err != nil {
		return err
	}
	if w.entries += len(after); w.entries > maxEntries {
		return fault.Usage.Errorf("the tree has more than %d paths, the limit; review a smaller one", maxEntries)
	}
	for name, e := range after {
		if err := w.entry(prefix, name, before[name], e); err != nil {
			return err
		}
	}
	for name, e := range before {
		if _, kept := after[name]; !kept {
			if err := w.entry(prefix, name, e, git.Entry{}); err != nil {
				return err
			}
		}
	}
	return nil
}

func (w *walk) read(id string) (map[string]git.Entry, error) {
	if id == "" {
		return nil, nil
	}
	return w.repo.Tree(id)
}

func (w *walk) entry(prefix, name string, before, after git.Entry) error {
	if before == after || !allowed(name) || len(prefix)+len(name) > maxPath {
		return nil
	}
	c := git.Change{Path: prefix + name, Old: blob(before), New: blob(after)}
	if c.Old != c.New && (w.filter.Omit == nil || !w.filter.Omit(c.Path)) {
		w.changes = append(w.changes, c)
	}
	return w.trees(c.Path+"/", subtree(before), subtree(after))
}

// blob returns an entry if it is a file or a link. Like git, it reads only the owner's execute bit of a file's mode.
func blob(e git.Entry) git.Entry {
	switch {
	case e.Mode == git.ModeSymlink:
		return e
	case len(e.Mode) != len(git.ModeFile) || !strings.HasPrefix(e.Mode, "10"):
		return git.Entry{}
	case e.Mode[3]&1 == 1:
		return git.Entry{Mode: git.ModeExec, ID: e.ID}
	}
	return git.Entry{Mode: git.ModeFile, ID: e.ID}
}

func subtree(e git.Entry) string {
	if e.Mode != git.ModeDir {
		return ""
	}
	return e.ID
}
