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

func (f *fix) commit(w *subject.Workspace, parent, tree string) (err error) {
	f.Tree, f.Parents = tree, []string{parent}
	f.ID, err = w.Repo.CommitTree(tree, f.Message, parent)
	return err
}

// catchUp moves the fix onto whatever was committed while the fixer ran.
func (f *fix) catchUp(w *subject.Workspace) error {
	head, err := w.Repo.ReadCommit("HEAD")
	if err != nil || head.ID == f.Parent() {
		return err
	}
	tree, err := f.onto(w, head.Tree, obstacle{"a commit made meanwhile", "run this again"})
	if err != nil {
		return err
	}
	if err := f.commit(w, head.ID, tree); err != nil {
		return err
	}
	was := f.saved
	f.saved = f.ID
	return w.Repo.UpdateRef(f.ref, f.ID, was, "review: a fixer's edits, moved")
}

// onto merges the fix into a tree that holds other work.
func (f *fix) onto(w *subject.Workspace, tree string, work obstacle) (string, error) {
	ours, err := w.Repo.CommitTree(tree, work.name, f.Parent())
	if err != nil {
		return "", err
	}
	merged, err := w.Repo.Replay(git.Operation{Name: git.Merge, Heads: []string{f.ID}}, ours)
	if len(merged.Conflicted) > 0 {
		return "", fault.Refused.Errorf("the fix collides with %s in %s, so it was not applied; %s", work.name, render.Some(merged.Conflicted, 3), work.remedy)
	}
	return merged.Tree, err
}

// obstacle is other work that a fix may collide with, and how the user gets past it.
type obstacle struct{ name, remedy string }

const putAway = "commit or stash that work first"

// inFiles names the work that the files hold. A plain git stash would leave an untracked file where it is.
func (m move) inFiles(w *subject.Workspace) (obstacle, error) {
	changes, err := w.Repo.Diff(m.staged, m.files)
	if slices.ContainsFunc(changes, func(c git.Change) bool { return c.Old.ID == "" }) {
		return obstacle{"untracked work", "move it away first, or run git stash -u (-a if it is ignored)"}, err
	}
	return obstacle{"uncommitted work", putAway}, err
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
	if m.stagedFixed, err = f.onto(w, m.staged, obstacle{"staged work", putAway}); err != nil {
		return m, err
	}
	paths, err := f.touched(w, m)
	if err != nil {
		return m, err
	}
	if m.index, err = w.Repo.NewScratch(m.staged); err != nil {
		return m, err
	}
	var work obstacle
	if m.files, err = m.index.TakePaths(paths); err != nil {
		err = inTheWay(err)
	} else if work, err = m.inFiles(w); err == nil {
		m.filesFixed, err = f.onto(w, m.files, work)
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
