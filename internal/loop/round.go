package loop

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"gitreview/gate"
	"gitreview/internal/calllog"
	"gitreview/internal/checkpoint"
	"gitreview/internal/fault"
	"gitreview/internal/render"
	"gitreview/internal/review"
	"gitreview/internal/subject"
)

// round asks the fixer once, and checkpoints its edits if they are new, verified and reviewed.
func (l *loop) round(ctx context.Context, w *subject.Workspace) error {
	r := &Round{N: len(l.Rounds) + 1, Files: []string{}, Dropped: []string{}}
	c, err := newCopy(ctx, w)
	if err != nil {
		return err
	}
	defer c.close()
	given := gate.Select(l.Blockers, func(f gate.Finding) bool { return !c.withholds(string(f.File)) })
	if len(given) == 0 {
		return stopped(Blocked, "the blockers are in files that never_send keeps from a fixer; mend them by hand")
	}
	r.Given, l.Rounds, l.trees = ids(given), append(l.Rounds, r), append(l.trees, c.head.Tree)
	l.notice("round %d: %s to the fixer", r.N, render.Count(len(given), "blocker"))
	began := time.Now()
	err = l.fix(ctx, w, c.dir, r, given)
	if r.Seconds = calllog.Seconds(time.Since(began)); err != nil {
		return err
	}
	tree, err := c.edits(r)
	switch {
	case err != nil:
		return err
	case len(r.Files) == 0 && len(r.Dropped) > 0:
		return stopped(Stalled, "the fixer changed only what it may not (%s); mend the blockers by hand", render.Some(r.Dropped, 3))
	case len(r.Files) == 0:
		return stopped(Stalled, "the fixer changed nothing; mend the blockers by hand, or dismiss those that are wrong")
	case slices.Contains(l.trees, tree):
		return stopped(Cycle, "the fixer came back to content that the loop has already tried; mend the blockers by hand, or dismiss those that are wrong")
	}
	l.trees = append(l.trees, tree)
	message := fmt.Sprintf("%s%d\n\nThe fixer was given:", fixSubject, r.N)
	for _, f := range given {
		message += fmt.Sprintf("\n- %s %s", f.ID, render.Line(f.Title))
	}
	f, err := saveFix(w, c.head.ID, tree, message)
	if err != nil {
		return err
	}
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
		if l.rejected = nil; l.Verify != "" {
			if r.Verify, err = l.verify(ctx, w, f.Tree); err != nil || !r.Verify.Passed {
				return cmp.Or(err, l.reject(w, r, f, c))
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

// maxPatch is how much of a rejected fix the next round is shown.
const maxPatch = 16 << 10

// reject notes a fix that failed verification, for the next round.
func (l *loop) reject(w *subject.Workspace, r *Round, f *fix, c *workCopy) error {
	l.notice("round %d: --verify failed, so the fix is not kept", r.N)
	patch, err := w.Repo.Patch(f.Parent(), f.Tree)
	l.rejected = &Rejected{Command: mask(l.Verify), Patch: mask(render.Clip(strings.ToValidUTF8(string(patch), ""), maxPatch))}
	if !c.withheld { // the command could read those files, and may have printed them
		l.rejected.Output = r.Verify.Output
	}
	return err
}
