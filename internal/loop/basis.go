package loop

import (
	"fmt"
	"strings"

	"gitreview/internal/subject"
)

// fixSubject begins the message of a round's checkpoint.
const fixSubject = "Fix review blockers, round "

// Basis names the change that a loop starts from, in a way that the loop's own checkpoints do not alter: what is
// staged, else the latest commit that is no fixer's.
func Basis(w *subject.Workspace, paths []string) (string, error) {
	s, err := w.Select(subject.Scope{Kind: subject.Staged, Paths: paths})
	if err != nil {
		return "", err
	}
	if len(s.Files) > 0 || s.Head == "" {
		return fmt.Sprint(s.Files), nil
	}
	c, err := w.Repo.ReadCommit(s.Head)
	for err == nil && strings.Contains(c.Message, fixSubject) && c.Parent() != "" {
		c, err = w.Repo.ReadCommit(c.Parent())
	}
	if err == nil {
		s, err = w.Select(subject.Scope{Kind: subject.Rev, Ref: c.ID})
	}
	if err != nil {
		return "", err
	}
	return fmt.Sprint(s.Files), nil
}
