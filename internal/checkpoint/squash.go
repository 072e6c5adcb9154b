package checkpoint

import (
	"context"
	"io"
	"strings"

	"gitreview/internal/commitgate"
	"gitreview/internal/fault"
	"gitreview/internal/git"
	"gitreview/internal/subject"
)

// Squashed is the commit that took the checkpoints' place.
type Squashed struct {
	V       int    `json:"v"`
	Task    string `json:"task"`
	Commit  string `json:"commit"` // empty if the gate refused
	Subject string `json:"subject"`
	Folded  int    `json:"checkpoints"`
	Next    string `json:"-"`

	Gate commitgate.Outcome `json:"-"`
}

// Squash folds the trailing checkpoints into one ordinary commit, if the gate and the repository's hooks allow it.
// What is staged stays staged.
func Squash(ctx context.Context, w *subject.Workspace, message string, output io.Writer) (*Squashed, error) {
	if _, marked := subject.CheckpointOf(git.Commit{Message: message}); marked || strings.TrimSpace(message) == "" {
		return nil, fault.Usage.Errorf(`the squashed commit needs a message of its own; add -m "..."`)
	}
	l, commits, err := unwindable(w)
	if err != nil {
		return nil, err
	}
	last := commits[len(commits)-1]
	c := commit{Workspace: w, tree: last.Tree, parent: commits[0].Parent(), head: last.ID, unstaged: true, output: output}
	if c.branch, err = w.Repo.CurrentBranch(); err != nil {
		return nil, err
	}
	s, err := w.Folded(c.parent, last)
	if err != nil {
		return nil, err
	}
	if len(s.Files) == 0 {
		return nil, fault.Usage.Errorf("the checkpoints cancel out, which leaves nothing to commit; take them back with git review checkpoint undo")
	}
	result := &Squashed{V: 1, Task: l.Task, Folded: len(commits), Next: "git review check" + w.TaskFlag()}
	if commitgate.Skipping() {
		result.Gate.Notes = []string{commitgate.Bypass(w, s.From, s.Files)}
	} else if result.Gate, err = commitgate.Decide(s); err != nil {
		return result, err
	}
	_ = s.KeepSpans() // without them, check may ask for a review of what was seen; it cannot pass what was not
	done, err := c.make(ctx, strings.TrimSpace(message))
	result.Commit, result.Subject = done.ID, done.Subject()
	if err != nil {
		return nil, err
	}
	return result, nil
}
