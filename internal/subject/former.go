package subject

import (
	"slices"

	"gitreview/gate"
	"gitreview/internal/git"
	"gitreview/notes"
)

// KeepSpans files the shortcuts that the change's credits justify, before its commits are rewritten.
func (s *Subject) KeepSpans() error {
	branch, err := s.Branch()
	if err != nil {
		return err
	}
	return s.Notes.Write("spans", func(b *notes.Batch) error { return s.Spans(b, branch.Name) })
}

// Former returns some files of the work as it was before the last rebase or reset, or nil if that is of no use.
// Commits that were each reviewed, but never in this order, are covered only while they stay apart; once they are
// squashed, this is the one way back to them.
func (s *Subject) Former(files []gate.FileVerdict) *Subject {
	if len(files) == 0 || s.Pull != "" || s.Kind == Patch {
		return nil
	}
	tip, err := s.Repo.ReadCommit("ORIG_HEAD")
	if err != nil || tip.ID == s.Head || !s.Question.Ship && tip.Tree != s.Tree {
		return nil
	}
	commits, _ := s.Commits()
	base, _ := s.Base()
	if base.Tip == "" || slices.ContainsFunc(commits, func(c git.Commit) bool { return c.ID == tip.ID }) {
		return nil
	}
	if base.Fork, _ = s.fork(base.Tip, []string{tip.ID}); base.Fork == "" || base.Fork == tip.ID {
		return nil
	}
	former, err := s.Ship(base, tip.ID)
	if err != nil {
		return nil
	}
	wanted := &gate.Change{Base: former.From}
	for _, v := range files {
		if f, ok := former.Question.Change.File(v.Path); ok {
			wanted.Files = append(wanted.Files, f)
		}
	}
	former.Question.Change = wanted
	return former
}
