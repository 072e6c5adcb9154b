package loop

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"gitreview/gate"
	"gitreview/internal/config"
	"gitreview/internal/git"
	"gitreview/internal/snapshot"
	"gitreview/internal/subject"
)

// workCopy is where a fixer works: what a seat would see of HEAD, in a repository of its own. Nothing in it leads
// to the user's objects, index, refs or notes.
type workCopy struct {
	repo   *git.Repo
	head   git.Commit
	branch string
	dir    string

	neverSend []gate.Patterns
	withheld  bool     // never_send kept some file out
	hidden    []string // the paths of HEAD that it lacks
	index     *git.Scratch
	start     string // the tree that it began with
}

func newCopy(ctx context.Context, w *subject.Workspace) (_ *workCopy, err error) {
	c := &workCopy{repo: w.Repo}
	defer func() {
		if err != nil {
			c.close()
		}
	}()
	if c.head, err = w.Repo.ReadCommit("HEAD"); err != nil {
		return nil, err
	}
	if c.branch, err = w.Repo.CurrentBranch(); err != nil {
		return nil, err
	}
	if c.dir, err = tempDir("fix"); err != nil {
		return nil, err
	}
	if err := c.fill(w); err != nil {
		return nil, fmt.Errorf("make the fixer's copy: %w", err)
	}
	return c, git.Found(ctx, c.dir)
}

func (c *workCopy) fill(w *subject.Workspace) error {
	s, err := w.Select(subject.Scope{Kind: subject.Staged, Proposed: c.head.Tree})
	if err != nil {
		return err
	}
	lists, err := s.NeverSend()
	if err != nil {
		return err
	}
	for _, patterns := range lists {
		c.neverSend = append(c.neverSend, gate.NewPatterns(patterns...))
	}
	files, err := snapshot.Open(c.repo, c.head.Tree, snapshot.Filter{Key: fmt.Sprintf("%q", lists), Omit: c.withholds})
	if err != nil {
		return err
	}
	defer files.Close()
	if err := os.CopyFS(c.dir, os.DirFS(files.Dir)); err != nil {
		return err
	}
	if c.index, err = c.repo.NewScratch(c.head.Tree); err != nil {
		return err
	}
	if c.start, err = c.index.Take(c.dir, true); err != nil {
		return err
	}
	lacking, err := c.repo.Diff(c.head.Tree, c.start)
	for _, change := range lacking {
		if change.New.ID == "" {
			c.hidden, c.withheld = append(c.hidden, strings.ToLower(change.Path)), c.withheld || c.withholds(change.Path)
		}
	}
	return err
}

func (c *workCopy) withholds(file string) bool {
	return slices.ContainsFunc(c.neverSend, func(p gate.Patterns) bool { return p.Match(gate.Path(file)) })
}

// edits returns HEAD's tree with what the fixer did to the files, whether it committed that or not.
func (c *workCopy) edits(r *Round) (string, error) {
	end, err := c.index.Take(c.dir, false)
	if err != nil {
		return "", fmt.Errorf("read the fixer's edits: %w", err)
	}
	changes, err := c.repo.Diff(c.start, end)
	if err != nil {
		return "", err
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
		places = append(places, strings.ToLower(filepath.ToSlash(hooks)))
	}
	lower := strings.ToLower(file) + "/"
	overlaps := func(place string) bool {
		return strings.HasPrefix(lower, place+"/") || strings.HasPrefix(place+"/", lower)
	}
	return c.withholds(file) || snapshot.AgentConfig(file) || slices.ContainsFunc(places, overlaps) || slices.ContainsFunc(c.hidden, overlaps)
}

func (c *workCopy) close() {
	if c.index != nil {
		c.index.Close()
	}
	remove(c.dir)
}

// tempDir makes a private directory and returns its real path, which is how sandboxes name it.
func tempDir(purpose string) (string, error) {
	dir, err := os.MkdirTemp("", "git-review-"+purpose+"-")
	if err != nil {
		return "", fmt.Errorf("%w; set TMPDIR to a writable directory", err)
	}
	return filepath.EvalSymlinks(dir)
}

// remove deletes a directory, even where a build has left parts of it read-only.
func remove(dir string) {
	if os.RemoveAll(dir) == nil {
		return
	}
	_ = filepath.WalkDir(dir, func(name string, entry fs.DirEntry, _ error) error {
		if entry != nil && entry.IsDir() {
			_ = os.Chmod(name, 0o700)
		}
		return nil
	})
	_ = os.RemoveAll(dir)
}
