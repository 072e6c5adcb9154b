package loop

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"gitreview/gate"
	"gitreview/internal/calllog"
	"gitreview/internal/checkpoint"
	"gitreview/internal/fault"
	"gitreview/internal/render"
	"gitreview/internal/review"
	"gitreview/internal/subject"
)

// round gets one fix, and checkpoints it if it is new, verified and reviewed.
func (l *loop) round(ctx context.Context, w *subject.Workspace) error {
	r := &Round{N: len(l.Rounds) + 1, Files: []string{}, Dropped: []string{}}
	c, err := newCopy(ctx, w)
	if err != nil {
		return err
	}
	defer c.Close()
	given := gate.Select(l.mine(), func(f gate.Finding) bool { return !c.withholds(string(f.File)) })
	if len(given) == 0 {
		return stopped(Blocked, "the blockers are in files that never_send keeps from a fixer; mend them by hand")
	}
	r.Given, l.Rounds, l.trees = ids(given), append(l.Rounds, r), append(l.trees, c.head.Tree)
	f, err := l.savedFix(w, r, c.head.ID)
	if f == nil && err == nil {
		f, err = l.newFix(ctx, w, r, c, given)
	}
	if err != nil {
		return err
	}
	l.trees = append(l.trees, f.Tree)
	if err = l.keep(ctx, r, f, c); err != nil {
		if l.Saved = f.ref; !f.applied {
			l.Recover = "git cherry-pick --no-commit " + f.ref
		} else {
			l.Next = "the fix is in your files and staged; mend what stopped its commit, then run the loop again"
		}
		return err
	}
	return f.forget(w)
}

// newFix asks the fixer, and saves its edits if they are new.
func (l *loop) newFix(ctx context.Context, w *subject.Workspace, r *Round, c *workCopy, given []gate.Finding) (*fix, error) {
	l.notice("round %d: %s to the fixer", r.N, render.Count(len(given), "blocker"))
	began := time.Now()
	err := l.fix(ctx, w, c.Dir, r, given)
	if r.Seconds = calllog.Seconds(time.Since(began)); err != nil {
		return nil, err
	}
	tree, err := c.edits(r)
	switch tried := slices.Contains(l.trees, tree); {
	case err != nil:
		return nil, err
	case tried && l.rejected != nil:
		return nil, stopped(Unverified, "the fix failed --verify, and the fixer has no other; check that the command can pass, or mend the blockers by hand")
	case len(r.Files) == 0 && len(r.Dropped) > 0:
		return nil, stopped(Stalled, "the fixer changed only what it may not (%s); mend the blockers by hand", render.Some(r.Dropped, 3))
	case len(r.Files) == 0:
		return nil, stopped(Stalled, "the fixer changed nothing; mend the blockers by hand, or dismiss those that are wrong")
	case tried:
		return nil, stopped(Cycle, "the fixer came back to content that the loop has already tried; mend the blockers by hand, or dismiss those that are wrong")
	}
	message := fmt.Sprintf("%s%d\n\nThe fixer was given:", fixSubject, r.N)
	for _, f := range given {
		message += fmt.Sprintf("\n- %s %s", f.ID, render.Line(f.Title))
	}
	return saveFix(w, c.head.ID, tree, message)
}

// keep takes a fix through verification and review to a checkpoint. A fix that fails verification is no error:
// the next round is told of it.
func (l *loop) keep(ctx context.Context, r *Round, f *fix, c *workCopy) error {
	return l.step(func(w *subject.Workspace) (err error) {
		if branch, err := w.Repo.CurrentBranch(); err != nil || branch != c.branch {
			return cmp.Or(err, fault.Refused.Errorf("another branch was checked out while the fixer ran, so nothing was changed"))
		}
		if err := f.catchUp(w); err != nil {
			return err
		}
		if err := f.try(w); err != nil { // before anything is spent on it
			return err
		}
		if l.rejected = nil; l.Request.Verify != "" {
			l.notice("round %d: running --verify", r.N)
			if r.Verify, err = l.verify(ctx, w, f.Tree); err != nil {
				return err
			}
			if !r.Verify.Passed {
				return l.reject(w, r, f, c)
			}
		}
		r.Review, err = l.review(w, func(req review.Request) (*checkpoint.Made, error) {
			p := checkpoint.Proposal{Tree: f.Tree, Parent: f.Parent(), Apply: func() error { return f.apply(w) }}
			return checkpoint.MakeOf(ctx, w, f.Message, req, p)
		})
		if r.Kept = err == nil; errors.Is(err, review.ErrEmpty) {
			return fault.Refused.Errorf("the same fix was committed while the fixer ran; run this again")
		}
		return err
	})
}
