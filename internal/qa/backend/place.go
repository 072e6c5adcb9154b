package backend

import (
	"context"
	"fmt"
	"slices"

	"gitreview/gate"
	"gitreview/internal/fault"
	"gitreview/internal/render"
	"gitreview/internal/subject"
	"gitreview/internal/workcopy"
)

// place is where a tester works.
type place struct {
	dir     string
	altered func() ([]string, error) // the project's files that are no longer as they were
	close   func()
}

// admit refuses a change that must not be put before a tester.
func admit(s *subject.Subject, inPlace bool) error {
	if inPlace && len(s.Files) > 0 {
		return fault.Refused.Errorf("--in-place would let the tester overwrite uncommitted work, such as %s; commit or stash it, or leave --in-place out", s.Files[0].Path)
	}
	lists, err := s.NeverSend()
	if err != nil {
		return err
	}
	if inPlace && len(slices.Concat(lists...)) > 0 {
		return fault.Refused.Errorf("--in-place would let the tester read what never_send withholds; leave --in-place out")
	}
	s.Question.Search = gate.Everywhere
	verdict, err := s.Judge.Decide(s.Question)
	if held := verdict.Credentials(); len(held) > 0 {
		return fault.NotPassed.Errorf("your change adds a credential at %s, which the tester could read; remove it, or see git review diff --untracked --offline", held[0].Where())
	}
	return err
}

func (t *Tester) enter(ctx context.Context) (place, error) {
	if t.InPlace {
		layout, err := t.subject.Repo.WorkTree()
		return place{layout.Top, t.subject.Repo.Uncommitted, func() {}}, err
	}
	c, err := workcopy.New(ctx, t.subject, "qa")
	if err != nil {
		return place{}, fmt.Errorf("make the tester's copy: %w", err)
	}
	return place{c.Dir, func() (paths []string, err error) {
		edits, err := c.Edits()
		for _, e := range edits {
			if e.Old.ID != "" {
				paths = append(paths, e.Path)
			}
		}
		return paths, err
	}, c.Close}, nil
}

// where describes the place, for the user to agree to.
func (t *Tester) where() string {
	if t.InPlace {
		return "your own checkout"
	}
	var added []gate.Path
	for _, f := range t.subject.Files {
		if f.Old == "" {
			added = append(added, f.Path)
		}
	}
	if len(added) > 0 {
		return "a copy of your working tree (with the new " + render.Some(added, 3) + ")"
	}
	return "a copy of your working tree"
}
