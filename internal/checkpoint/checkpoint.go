// Package checkpoint owns the safe steps of a review-fix loop: making, listing, undoing, squashing and restoring
// checkpoints. None of them loses a byte of the user's work.
package checkpoint

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"gitreview/gate"
	"gitreview/internal/fault"
	"gitreview/internal/git"
	"gitreview/internal/review"
	"gitreview/internal/subject"
)

// Checkpoint is one of a task's checkpoint commits.
type Checkpoint struct {
	N       int    `json:"n"`
	Commit  string `json:"commit"`
	Subject string `json:"subject"`
}

// Made is a review, and the checkpoint that followed it if one did.
type Made struct {
	*review.Report
	Checkpoint *Checkpoint `json:"checkpoint"`
}

// Make reviews what is staged if it is not yet covered, and commits exactly that. If there is a result it is
// returned even with an error, since the review was paid for.
func Make(ctx context.Context, w *subject.Workspace, message string, req review.Request) (*Made, error) {
	return MakeOf(ctx, w, message, req, Proposal{})
}

// Proposal is a checkpoint's content that does not come from the index. The zero value is none.
type Proposal struct {
	Tree, Parent string
	// Apply brings the checkout in line with the tree. It runs after the review and before the repository's hooks.
	Apply func() error
}

// MakeOf is Make for a proposal.
func MakeOf(ctx context.Context, w *subject.Workspace, message string, req review.Request, p Proposal) (*Made, error) {
	if err := idle(w); err != nil {
		return nil, err
	}
	req.Scope.Kind, req.Scope.Proposed = subject.Staged, p.Tree
	req.IfNeeded = !req.Fresh && req.Prompt == "" && req.Preset == "" && req.Pool == 0 && len(req.Models)+len(req.Roles)+len(req.Images) == 0
	s, err := review.Select(ctx, w, req)
	if err != nil {
		return nil, err
	}
	branch, err := w.Repo.CurrentBranch()
	if err != nil {
		return nil, err
	}
	report, err := review.Of(ctx, s, req)
	if err != nil {
		return nil, err
	}
	made := &Made{Report: report}
	if req.DryRun {
		return made, nil
	}
	if err := fit(report); err != nil {
		return made, err
	}
	earlier, err := List(w)
	if err != nil {
		return made, err
	}
	n := len(earlier.Checkpoints) + 1
	message = cmp.Or(strings.TrimSpace(message), strings.NewReplacer("{n}", strconv.Itoa(n), "{task}", report.Task).Replace(w.User.CheckpointMessage))
	c := commit{Workspace: w, tree: s.Tree, parent: s.Head, head: s.Head, branch: branch, task: report.Task, paths: req.Scope.Paths, output: req.Output}
	if p.Tree != "" {
		c.head, c.unstaged, c.apply = p.Parent, true, p.Apply
	}
	done, err := c.make(ctx, message)
	if err != nil {
		return made, err
	}
	made.Checkpoint = &Checkpoint{n, done.ID, done.Subject()}
	if report.Status != review.Blocked {
		report.Next = `go on; when the work is done, git review checkpoint squash` + w.TaskFlag() + ` -m "..."`
	} else {
		report.Next = "fix the blockers, stage the fix and run git review checkpoint" + w.TaskFlag() + " again; if one is wrong: git review dismiss " + report.Blockers()[0].ID + ` --reason "..."`
	}
	return made, nil
}

// fit says why a review does not allow a checkpoint.
func fit(report *review.Report) error {
	switch {
	case slices.ContainsFunc(report.Blockers(), func(f gate.Finding) bool { return f.Credential }):
		return fault.NotPassed.Errorf("no checkpoint: it would put a credential into history; remove it first")
	case len(report.Errors) > 0:
		return fault.Undecided.Errorf("no checkpoint: the review did not complete; run this again, and only what is missing will be asked")
	case !report.Covered:
		return fault.Undecided.Errorf("no checkpoint: what is staged is not reviewed as the policy needs; run git review checkpoint with no --offline, --role or --model")
	}
	return nil
}

// idle refuses while git is in the middle of something that a plain commit must conclude.
func idle(w *subject.Workspace) error {
	if _, err := w.Repo.WorkTree(); err != nil {
		return err
	}
	op, err := w.Repo.Operation()
	if op.Name != "" {
		return fault.Refused.Errorf("a %s is in progress; conclude it with git review --staged and git commit, or abort it", op.Name)
	}
	return err
}

// Listed is a task's checkpoints on this branch, oldest first.
type Listed struct {
	V           int          `json:"v"`
	Task        string       `json:"task"`
	Checkpoints []Checkpoint `json:"checkpoints"`

	head    string
	commits []git.Commit
}

// furthest is how many commits back checkpoints are looked for where there is no base branch to stop at.
const furthest = 1000

// List returns the task's checkpoints along first parents, back to the base branch. Those on it have shipped.
func List(w *subject.Workspace) (l *Listed, err error) {
	l = &Listed{V: 1, Checkpoints: []Checkpoint{}}
	if l.Task, err = w.Task(); err != nil {
		return nil, err
	}
	if l.head, err = w.Head(); l.head == "" {
		return l, err
	}
	base, err := w.BaseBranch(l.head)
	if err != nil {
		return nil, err
	}
	args := []string{"--first-parent", "--fixed-strings", "--grep=" + subject.Trailer + l.Task, l.head}
	if base.Fork == "" {
		base.Fork, _ = w.Repo.Lookup(l.head + "~" + strconv.Itoa(furthest))
	}
	if base.Fork != "" {
		args = append(args, "^"+base.Fork)
	}
	commits, err := w.Repo.Log(args...)
	for _, c := range slices.Backward(commits) {
		if task, ok := subject.CheckpointOf(c); ok && task == l.Task {
			l.commits = append(l.commits, c)
			l.Checkpoints = append(l.Checkpoints, Checkpoint{len(l.commits), c.ID, c.Subject()})
		}
	}
	return l, err
}

// trailing returns the checkpoints that HEAD is the last of, with nothing else between them.
func (l *Listed) trailing() ([]git.Commit, error) {
	from, next := len(l.commits), l.head
	for from > 0 && l.commits[from-1].ID == next {
		from--
		next = l.commits[from].Parent()
	}
	if from == len(l.commits) {
		return nil, fault.Refused.Errorf("HEAD is not an unshipped checkpoint of task %s, so nothing was changed; see git review checkpoint list, or name the task with --task", l.Task)
	}
	return l.commits[from:], nil
}

// Undone is the checkpoint that Undo took back.
type Undone struct {
	V          int        `json:"v"`
	Task       string     `json:"task"`
	Checkpoint Checkpoint `json:"checkpoint"`
}

// Undo takes back the latest checkpoint and leaves its changes staged. It touches neither index nor files.
func Undo(w *subject.Workspace) (*Undone, error) {
	l, commits, err := unwindable(w)
	if err != nil {
		return nil, err
	}
	last := commits[len(commits)-1]
	if branch, err := w.Repo.CurrentBranch(); err != nil || branch == "" && last.Parent() == "" {
		return nil, cmp.Or(err, fault.Refused.Errorf("HEAD is detached at a first commit, with nothing to go back to; switch to a branch"))
	}
	if err := w.Repo.UpdateRef("HEAD", last.Parent(), last.ID, "review: undo checkpoint"); err != nil {
		return nil, fault.Refused.Errorf("%w; nothing was changed", err)
	}
	return &Undone{1, l.Task, l.Checkpoints[len(l.Checkpoints)-1]}, nil
}

func unwindable(w *subject.Workspace) (*Listed, []git.Commit, error) {
	if err := idle(w); err != nil {
		return nil, nil, err
	}
	l, err := List(w)
	if err != nil {
		return nil, nil, err
	}
	commits, err := l.trailing()
	return l, commits, err
}
