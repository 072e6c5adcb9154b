package loop

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"gitreview/gate"
	"gitreview/internal/config"
	"gitreview/internal/git"
	"gitreview/internal/snapshot"
	"gitreview/internal/subject"
	"gitreview/internal/workcopy"
)

// workCopy is where a fixer works: a copy of HEAD.
type workCopy struct {
	*workcopy.Copy
	repo   *git.Repo
	head   git.Commit
	branch string
}

func newCopy(ctx context.Context, w *subject.Workspace) (c *workCopy, err error) {
	c = &workCopy{repo: w.Repo}
	if c.head, err = w.Repo.ReadCommit("HEAD"); err != nil {
		return nil, err
	}
	if c.branch, err = w.Repo.CurrentBranch(); err != nil {
		return nil, err
	}
	s, err := w.Select(subject.Scope{Kind: subject.Staged, Proposed: c.head.Tree})
	if err == nil {
		c.Copy, err = workcopy.New(ctx, s, "fix")
	}
	if err != nil {
		return nil, fmt.Errorf("make the fixer's copy: %w", err)
	}
	return c, nil
}

func (c *workCopy) withholds(file string) bool { return c.Withheld.Match(gate.Path(file)) }

// edits returns HEAD's tree with what the fixer did to the files, whether it committed that or not.
func (c *workCopy) edits(r *Round) (string, error) {
	changes, err := c.Edits()
	if err != nil {
		return "", fmt.Errorf("read the fixer's edits: %w", err)
	}
	var kept []git.Change
	for _, change := range changes {
		if c.protects(change.Path) || change.New.Mode == git.ModeSubmodule {
			r.Dropped = append(r.Dropped, change.Path)
		} else {
			kept, r.Files = append(kept, change), append(r.Files, change.Path)
		}
	}
	return c.repo.Build(c.head.Tree, func(index *git.Scratch) error { return index.Set(kept) })
}

// protects says whether a path is not the fixer's to change: the policy and lenses that judge it, the hooks that its
// checkpoint would run, and whatever it was not shown or would displace.
func (c *workCopy) protects(file string) bool {
	places := []string{path.Dir(config.PolicyPath), ".husky", ".pre-commit-config.yaml", ".lefthook", "lefthook.yml", "lefthook.yaml", ".lefthook.yml"}
	layout, _ := c.repo.Layout()
	if hooks, err := filepath.Rel(layout.Top, layout.Hooks); err == nil {
		places = append(places, filepath.ToSlash(hooks))
	}
	lower := strings.ToLower(file) + "/"
	overlaps := func(place string) bool {
		place = strings.ToLower(place) + "/"
		return strings.HasPrefix(lower, place) || strings.HasPrefix(place, lower)
	}
	return c.withholds(file) || snapshot.AgentConfig(file) || slices.ContainsFunc(places, overlaps) || slices.ContainsFunc(c.Lacking, overlaps)
}
