package loop

import (
	"errors"
	"os"
	"path"
	"path/filepath"
	"slices"

	"gitreview/internal/fault"
	"gitreview/internal/git"
	"gitreview/internal/render"
	"gitreview/internal/subject"
)

// fix is a round's edits, as a commit on no branch. A ref holds it until it is a checkpoint or is rejected.
type fix struct {
	git.Commit
	ref, saved string
	applied    bool
}

func saveFix(w *subject.Workspace, parent, tree, message string) (*fix, error) {
	f := &fix{Commit: git.Commit{Message: message}}
	if err := f.commit(w, parent, tree); err != nil {
		return nil, err
	}
	f.ref, f.saved = "refs/git-review/fixes/"+render.Short(f.ID), f.ID
	if existing, _ := w.Repo.Lookup(f.ref); existing == f.ID {
		return f, nil
	}
	return f, w.Repo.UpdateRef(f.ref, f.ID, "", "review: a fixer's edits")
}

func (f *fix) commit(w *subject.Workspace, parent, tree string) (err error) {
	f.Tree, f.Parents = tree, []string{parent}
	f.ID, err = w.Repo.CommitTree(tree, f.Message, parent)
	return err
}

func (f *fix) forget(w *subject.Workspace) error {
	return w.Repo.UpdateRef(f.ref, "", f.saved, "review: done with a fixer's edits")
}

// catchUp moves the fix onto whatever was committed while the fixer ran.
func (f *fix) catchUp(w *subject.Workspace) error {
	head, err := w.Repo.ReadCommit("HEAD")
	if err != nil || head.ID == f.Parent() {
		return err
	}
	tree, err := f.onto(w, head.Tree, "a commit made meanwhile")
	if err != nil {
		return err
	}
	return f.commit(w, head.ID, tree)
}

// onto merges the fix into a tree that holds other work.
func (f *fix) onto(w *subject.Workspace, tree, work string) (string, error) {
	ours, err := w.Repo.CommitTree(tree, work, f.Parent())
	if err != nil {
		return "", err
	}
	merged, err := w.Repo.Replay(git.Operation{Name: git.Merge, Heads: []string{f.ID}}, ours)
	if len(merged.Conflicted) > 0 {
		return "", fault.Refused.Errorf("the fix collides with %s in %s, so it was not applied; commit or stash that work first", work, render.Some(merged.Conflicted, 3))
	}
	return merged.Tree, err
}

// move is how the index and the files must change to take in a fix and keep all else that they hold.
type move struct {
	staged, stagedFixed string
	files, filesFixed   string
	index               *git.Scratch // knows the files as they were found
}

// plan works out the move, and changes nothing. Close its index when done.
func (f *fix) plan(w *subject.Workspace) (m move, err error) {
	if m.staged, err = w.Repo.IndexTree(); err != nil {
		return m, inTheWay(err)
	}
	if m.stagedFixed, err = f.onto(w, m.staged, "staged work"); err != nil {
		return m, err
	}
	paths, err := f.touched(w, m)
	if err != nil {
		return m, err
	}
	if m.index, err = w.Repo.NewScratch(m.staged); err != nil {
		return m, err
	}
	if m.files, err = m.index.TakePaths(paths); err != nil {
		err = inTheWay(err)
	} else {
		m.filesFixed, err = f.onto(w, m.files, "uncommitted work")
	}
	if err != nil {
		m.index.Close()
	}
	return m, err
}

// touched lists the paths that applying the fix may write or displace: its own, those that they were renamed to in
// the index, and any file that stands where it needs a directory.
func (f *fix) touched(w *subject.Workspace, m move) (paths []string, err error) {
	own, ownErr := w.Repo.Diff(f.Parent(), f.Tree)
	staged, stagedErr := w.Repo.Diff(m.staged, m.stagedFixed)
	layout, _ := w.Repo.Layout()
	for _, change := range slices.Concat(own, staged) {
		paths = append(paths, change.Path)
		for dir := path.Dir(change.Path); dir != "."; dir = path.Dir(dir) {
			if info, err := os.Lstat(filepath.Join(layout.Top, filepath.FromSlash(dir))); err == nil && !info.IsDir() {
				paths = append(paths, dir)
			}
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths), errors.Join(ownErr, stagedErr)
}

// try says whether the fix could be applied now.
func (f *fix) try(w *subject.Workspace) error {
	m, err := f.plan(w)
	if err == nil {
		m.index.Close()
	}
	return err
}

// apply merges the fix into the index and the files, or changes neither.
func (f *fix) apply(w *subject.Workspace) error {
	m, err := f.plan(w)
	if err != nil {
		return err
	}
	defer m.index.Close()
	if err := w.Repo.MoveIndex(m.staged, m.stagedFixed); err != nil {
		return inTheWay(err)
	}
	if err := m.index.MoveFiles(m.files, m.filesFixed); err != nil {
		return inTheWay(errors.Join(err, w.Repo.MoveIndex(m.stagedFixed, m.staged)))
	}
	f.applied = true
	return nil
}

func inTheWay(err error) error { return fault.Refused.Errorf("the fix was not applied: %w", err) }
