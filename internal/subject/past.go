package subject

import (
	"cmp"
	"slices"
	"sync"

	"gitreview/gate"
	"gitreview/internal/git"
	"gitreview/notes"
)

// On returns the workspace as a command would see it with another branch checked out, and with a task named unless it
// is that branch's own. It is for judging commits: HEAD, the index and the files are as they were.
// The tip is that of the local branch, else of origin's, or "" if there is neither.
func (w *Workspace) On(branch, task string) (on *Workspace, tip string, err error) {
	refs, err := w.refs()
	if err != nil {
		return nil, "", err
	}
	name := "refs/heads/" + branch
	if i := slices.IndexFunc(refs, func(r git.Ref) bool { return r.Name == name }); i >= 0 {
		tip = refs[i].ID
	} else if branch != "" {
		tip, err = w.Repo.Lookup("refs/remotes/origin/" + branch + "^{commit}")
		refs = append(slices.Clip(refs), git.Ref{Name: name, ID: tip})
	}
	on = new(*w)
	if on.task, on.flagged = task, true; task == token(branch) {
		on.task, on.flagged = "", false
	}
	on.refs = sync.OnceValues(func() ([]git.Ref, error) {
		moved := slices.Clone(refs)
		for i := range moved {
			moved[i].Current = moved[i].Name == name
		}
		return moved, nil
	})
	return on, tip, err
}

// Recorded returns the change that an iteration reviewed, under the policy of the commit that it started from.
// Its trees and contents may be on another machine, or pruned: Tree is empty unless both trees are here.
func (w *Workspace) Recorded(it notes.Iteration, files []gate.Step) (s *Subject, err error) {
	s = &Subject{Workspace: w, Scope: Scope{Kind: it.Scope}, Files: files}
	if s.Head, err = w.Head(); err != nil {
		return nil, err
	}
	base := Base{Shipped: true, Firm: true}
	if s.Head != "" {
		today, err := w.BaseBranch(s.Head)
		if err != nil {
			return nil, err
		}
		base.Name, base.Tip = today.Name, today.Tip
	}
	if w.Holds(it.Base) {
		if s.From, base.Fork, s.heads = it.Base, it.Base, []string{it.Base}; w.Holds(it.Tree) {
			s.Tree = it.Tree
		}
	}
	s.against(base)
	s.PolicyFrom, s.Question.Ship = Source{cmp.Or(s.From, base.Tip, s.Head), "the change's base"}, true
	return s, s.ready()
}

// Holds says whether an id from the notes, which anyone may have written, is that of an object on this machine.
func (w *Workspace) Holds(id string) bool {
	return git.IsID(id) && w.Repo.Has(id)
}
