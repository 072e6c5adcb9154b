package checkpoint

import (
	"context"
	"io"
	"os"
	"strings"

	"gitreview/internal/fault"
	"gitreview/internal/git"
	"gitreview/internal/subject"
)

// commit makes one commit of a known tree, through the repository's hooks. It runs the hooks itself and moves the
// branch last, by compare-and-swap, so that a commit of anything else never exists, not even for a moment.
type commit struct {
	*subject.Workspace
	tree, parent string
	head, branch string // as they were when the tree was fixed
	task         string // for the trailer; empty for an ordinary commit
	paths        []string
	unstaged     bool         // the tree does not come from the index
	apply        func() error // runs before the hooks; may be nil
	output       io.Writer
}

func (c commit) make(ctx context.Context, message string) (done git.Commit, err error) {
	if err := c.unmoved("while the review ran"); err != nil {
		return done, err
	}
	if c.apply != nil {
		if err := c.apply(); err != nil {
			return done, err
		}
	}
	var index *git.Scratch
	if len(c.paths) > 0 || c.unstaged {
		if index, err = c.Holding(c.tree); err != nil {
			return done, err
		}
		defer index.Close()
	}
	if message, err = c.throughHooks(ctx, index, message); err != nil {
		return done, err
	}
	if index != nil {
		if tree, err := index.WriteTree(); err != nil || tree != c.tree {
			return done, altered()
		}
	} else if tree, err := c.Repo.IndexTree(); err != nil || tree != c.tree {
		return done, altered()
	}
	if err := c.unmoved("while the hooks ran"); err != nil {
		return done, err
	}
	id, err := c.Repo.UserCommit(c.tree, c.parent, message)
	if err != nil {
		return done, err
	}
	if done, err = c.Repo.ReadCommit(id); err != nil {
		return done, err
	}
	if err := c.Repo.UpdateRef("HEAD", id, c.head, "commit (review): "+done.Subject()); err != nil {
		return done, fault.Refused.Errorf("%w; nothing was committed, so run this again", err)
	}
	_ = c.Repo.RunHook(ctx, git.Hook{Name: "post-commit", Output: c.output}) // as in git, it has no veto
	return done, nil
}

func altered() error {
	return fault.Refused.Errorf("a hook of the repository changed what was staged, so nothing was committed; add --pre-commit to have it run before the review")
}

// throughHooks returns the message as the hooks leave it.
func (c commit) throughHooks(ctx context.Context, index *git.Scratch, message string) (string, error) {
	file, err := c.Repo.MessageFile()
	if err != nil {
		return "", err
	}
	if err := c.RunHook(ctx, git.Hook{Name: "pre-commit", Index: index, Output: c.output}); err != nil {
		return "", err
	}
	if c.task != "" {
		message += "\n\n" + subject.Trailer + c.task
	}
	if err := os.WriteFile(file, []byte(message+"\n"), 0o666); err != nil {
		return "", err
	}
	for _, hook := range []git.Hook{{Name: "prepare-commit-msg", Args: []string{file, "message"}}, {Name: "commit-msg", Args: []string{file}}} {
		hook.Index, hook.Output = index, c.output
		if err := c.RunHook(ctx, hook); err != nil {
			return "", err
		}
	}
	edited, err := os.ReadFile(file)
	if task, _ := subject.CheckpointOf(git.Commit{Message: string(edited)}); err == nil && (task != c.task || strings.TrimSpace(string(edited)) == "") {
		err = fault.Refused.Errorf("a hook of the repository emptied the message or changed its %strailer, so nothing was committed; make the hook leave that line", subject.Trailer)
	}
	return string(edited), err
}

// unmoved refuses if HEAD, or what is staged for this commit, is no longer what was fixed.
func (c commit) unmoved(when string) error {
	head, err := c.Head()
	if err != nil {
		return err
	}
	branch, err := c.Repo.CurrentBranch()
	if err != nil {
		return err
	}
	if head != c.head || branch != c.branch {
		return fault.Refused.Errorf("HEAD moved %s, so nothing was committed; run this again, and only what is new will be sent", when)
	}
	if c.unstaged {
		return nil
	}
	staged, err := c.Repo.Diff(c.tree, git.Index, c.paths...)
	if len(staged) > 0 {
		return fault.Refused.Errorf("the index moved %s (%s), so nothing was committed; run this again, and only what is new will be sent", when, staged[0].Path)
	}
	return err
}
