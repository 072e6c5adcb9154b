package loop

import (
	"context"
	"errors"
	"slices"

	"gitreview/gate"
	"gitreview/internal/checkpoint"
	"gitreview/internal/fault"
	"gitreview/internal/git"
	"gitreview/internal/ledger"
	"gitreview/internal/review"
	"gitreview/internal/ship"
	"gitreview/internal/subject"
)

// begin checkpoints what is staged. With nothing staged it reviews whatever of the branch has not been, and starts
// from the open blockers. Paths narrow both.
func (l *loop) begin(ctx context.Context, w *subject.Workspace) (err error) {
	var unstaged error
	l.Start, err = l.review(w, func(req review.Request) (*checkpoint.Made, error) {
		made, err := checkpoint.Make(ctx, w, l.Message, req)
		if !errors.Is(err, review.ErrEmpty) {
			return made, err
		}
		unstaged = err
		return reviewBranch(ctx, w, req)
	})
	branchless := errors.Is(err, errNoBranch)
	if branchless {
		var standing []gate.Finding
		standing, err = ledger.Standing(w)
		l.Blockers = gate.Select(standing, func(f gate.Finding) bool { return f.Blocking })
		l.history = [][]string{ids(l.Blockers)}
	}
	narrowed := unstaged != nil && len(l.Review.Scope.Paths) > 0
	if err == nil && narrowed && len(l.Blockers) > 0 {
		err = l.setAside(w)
	}
	switch {
	case err != nil || !branchless || len(l.Blockers) > len(l.aside):
		return err
	case narrowed:
		return unstaged
	}
	return errNoBranch
}

// setAside notes the blockers outside the user's paths, which are not for the fixer.
func (l *loop) setAside(w *subject.Workspace) error {
	empty, err := w.Repo.EmptyTree()
	if err != nil {
		return err
	}
	head, err := w.Head()
	if err == nil {
		head, err = w.OrEmpty(head)
	}
	if err != nil {
		return err
	}
	chosen, err := w.Repo.Diff(empty, head, l.Review.Scope.Paths...)
	l.aside = ids(gate.Select(l.Blockers, func(f gate.Finding) bool {
		reviewed := l.Start != nil && slices.ContainsFunc(l.Start.Files, func(file review.File) bool { return file.Path == f.File }) // it may be deleted
		return !reviewed && !slices.ContainsFunc(chosen, func(c git.Change) bool { return c.Path == string(f.File) })
	}))
	return err
}

var errNoBranch = fault.Usage.Errorf("nothing is staged, and there is no open blocker or commit on a branch to review; stage a change with git add")

func reviewBranch(ctx context.Context, w *subject.Workspace, req review.Request) (*checkpoint.Made, error) {
	s, err := ship.Branch(w, "", "")
	if err == nil && len(req.Scope.Paths) > 0 {
		var base subject.Base
		if base, err = s.Base(); err == nil {
			s, err = w.Ship(base, s.Head, req.Scope.Paths...)
		}
	}
	if err != nil && fault.KindOf(err) == fault.Usage {
		return nil, err
	}
	if err != nil || len(s.Files) == 0 {
		return nil, errNoBranch
	}
	req.Scope = s.Scope
	report, err := review.Of(ctx, s, req)
	switch {
	case err != nil:
		return nil, err
	case len(report.Errors) > 0 || !report.Covered && !report.ChecksOnly:
		err = fault.Undecided.Errorf("the review did not complete as the policy needs; run this again, and only what is missing will be asked")
	}
	return &checkpoint.Made{Report: report}, err
}
