// Package workcopy owns the directory in which an agent may write: what a seat would see of a tree, in a repository
// of its own. Nothing in it leads to the user's objects, index, refs or notes.
package workcopy

import (
	"context"
	"os"

	"gitreview/internal/git"
	"gitreview/internal/proc"
	"gitreview/internal/subject"
)

// Copy is such a directory.
type Copy struct {
	Dir      string
	Withheld subject.Withheld
	Lacking  []string // the paths of the tree that are not in it
	Close    func()   // removes it

	repo  *git.Repo
	start string // the tree that it began with
}

// New copies a subject's tree. The purpose becomes part of the directory's name.
func New(ctx context.Context, s *subject.Subject, purpose string) (*Copy, error) {
	lists, err := s.NeverSend()
	if err != nil {
		return nil, err
	}
	c := &Copy{repo: s.Repo, Withheld: subject.Withhold(lists)}
	if c.Dir, c.Close, err = proc.TempDir(purpose); err != nil {
		return nil, err
	}
	if err = c.fill(s.Tree); err == nil {
		err = git.Found(ctx, c.Dir)
	}
	if err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

func (c *Copy) fill(tree string) error {
	files, err := c.Withheld.Snapshot(c.repo, tree)
	if err != nil {
		return err
	}
	defer files.Close()
	if err := os.CopyFS(c.Dir, os.DirFS(files.Dir)); err != nil {
		return err
	}
	if c.start, err = c.take(tree, true); err != nil {
		return err
	}
	changes, err := c.repo.Diff(tree, c.start)
	for _, change := range changes {
		if change.New.ID == "" {
			c.Lacking = append(c.Lacking, change.Path)
		}
	}
	return err
}

// Edits returns what has been done to the files, whether it was committed there or not.
func (c *Copy) Edits() ([]git.Change, error) {
	end, err := c.take(c.start, false)
	if err != nil {
		return nil, err
	}
	return c.repo.Diff(c.start, end)
}

func (c *Copy) take(from string, ignored bool) (string, error) {
	index, err := c.repo.NewScratch(from)
	if err != nil {
		return "", err
	}
	defer index.Close()
	return index.Take(c.Dir, ignored)
}
