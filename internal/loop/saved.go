package loop

import (
	"slices"
	"strings"

	"gitreview/internal/git"
	"gitreview/internal/render"
	"gitreview/internal/subject"
)

// fixRefs is where fixes are saved.
const fixRefs = "refs/git-review/fixes/"

func saveFix(w *subject.Workspace, parent, tree, message string) (*fix, error) {
	f := &fix{Commit: git.Commit{Message: message}}
	if err := f.commit(w, parent, tree); err != nil {
		return nil, err
	}
	f.ref, f.saved = fixRefs+render.Short(f.ID), f.ID
	if existing, _ := w.Repo.Lookup(f.ref); existing == f.ID {
		return f, nil
	}
	return f, w.Repo.UpdateRef(f.ref, f.ID, "", "review: a fixer's edits")
}

func (f *fix) forget(w *subject.Workspace) error {
	return w.Repo.UpdateRef(f.ref, "", f.saved, "review: done with a fixer's edits")
}

func savedFixes(w *subject.Workspace) (fixes []*fix, err error) {
	refs, err := w.Repo.Refs(fixRefs)
	for _, ref := range refs {
		c, err := w.Repo.ReadCommit(ref.ID)
		if err != nil {
			return nil, err
		}
		fixes = append(fixes, &fix{Commit: c, ref: ref.Name, saved: ref.ID})
	}
	return fixes, err
}

// savedFix returns a fix that an earlier run made on this commit for one of the round's blockers, and did not finish
// with; nil if there is none that could be applied now.
func (l *loop) savedFix(w *subject.Workspace, r *Round, head string) (*fix, error) {
	if l.Review.Fresh {
		return nil, nil
	}
	fixes, err := savedFixes(w)
	for _, f := range fixes {
		given := func(id string) bool { return strings.Contains(f.Message, id) }
		if f.Parent() != head || !slices.ContainsFunc(r.Given, given) || slices.Contains(l.trees, f.Tree) || f.try(w) != nil {
			continue
		}
		changes, err := w.Repo.Diff(head, f.Tree)
		for _, change := range changes {
			r.Files = append(r.Files, change.Path)
		}
		r.Reused = true
		l.notice("round %d: carrying on with the fix saved as %s; --fresh asks the fixer again", r.N, f.ref)
		return f, err
	}
	return nil, err
}

// forgetKept removes the refs of fixes that the user has brought in, and that are now the last commit's content.
func forgetKept(w *subject.Workspace) error {
	fixes, err := savedFixes(w)
	if err != nil || len(fixes) == 0 {
		return err
	}
	tree, err := w.Repo.Lookup("HEAD^{tree}")
	for _, f := range fixes {
		if err == nil && f.Tree == tree {
			err = f.forget(w)
		}
	}
	return err
}
