package loop

import (
	"context"
	"slices"
	"strings"

	"gitreview/internal/fault"
	"gitreview/internal/git"
	"gitreview/internal/proc"
	"gitreview/internal/render"
	"gitreview/internal/subject"
)

// verify runs the user's command in a fresh copy of all of a tree. What it writes there is thrown away.
func (l *loop) verify(ctx context.Context, w *subject.Workspace, tree string) (*Verified, error) {
	dir, remove, err := proc.TempDir("verify")
	if err != nil {
		return nil, err
	}
	defer remove()
	if err := w.Repo.Checkout(tree, dir); err != nil {
		return nil, err
	}
	if err := git.Found(ctx, dir); err != nil {
		return nil, err
	}
	output, err := shell(ctx, l.Request.Verify, dir, nil)
	if code := proc.ExitCode(err); ctx.Err() != nil || slices.Contains([]int{126, 127}, code) {
		return &Verified{Output: output}, fault.Undecided.Errorf("--verify could not be run (%w); it runs in a copy that has only tracked files, so mend it for that", err)
	}
	if err == nil {
		l.passed = tree
	}
	return &Verified{err == nil, output}, nil
}

// verifyEnd holds a clean end to the user's command, unless a round has run it on the same tree.
func (l *loop) verifyEnd(ctx context.Context, w *subject.Workspace) error {
	head, err := w.Repo.ReadCommit("HEAD")
	if err != nil || head.Tree == l.passed {
		return err
	}
	l.notice("no blocker is open: running --verify")
	if l.Result.Verify, err = l.verify(ctx, w, head.Tree); err != nil || l.Result.Verify.Passed {
		return err
	}
	return stopped(Unverified, "no blocker is open, but --verify fails on the last commit; stage a mend or correct the command, and run this again")
}

// maxPatch is how much of a rejected fix the next round is shown.
const maxPatch = 16 << 10

// reject notes a fix that failed verification, for the next round.
func (l *loop) reject(w *subject.Workspace, r *Round, f *fix, c *workCopy) error {
	l.notice("round %d: --verify failed, so the fix is not kept", r.N)
	patch, err := w.Repo.Patch(f.Parent(), f.Tree)
	l.rejected = &Rejected{Command: mask(l.Request.Verify), Patch: mask(render.Clip(strings.ToValidUTF8(string(patch), ""), maxPatch))}
	if !slices.ContainsFunc(c.Lacking, c.withholds) { // the command could read those files, and may have printed them
		l.rejected.Output = r.Verify.Output
	}
	return err
}
