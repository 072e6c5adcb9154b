package subject

import (
	"context"
	"io"

	"gitreview/internal/fault"
	"gitreview/internal/git"
	"gitreview/internal/proc"
)

// Inside is set for hooks that we run ourselves. Our own hook then stands aside, as the decision is already ours.
const Inside = "GIT_REVIEW_INSIDE"

// RunHook runs one of the repository's hooks, and turns its veto into a refusal.
func (w *Workspace) RunHook(ctx context.Context, h git.Hook) error {
	h.Env = append(h.Env, Inside+"=1")
	err := w.Repo.RunHook(ctx, h)
	if code := proc.ExitCode(err); code > 0 {
		return fault.Refused.Errorf("the repository's %s hook said no (exit %d); mend what it reports, stage the result and run this again", h.Name, code)
	}
	return err
}

// Holding returns a private copy of the index in which only a tree is staged. Close it when done.
func (w *Workspace) Holding(tree string) (*git.Scratch, error) {
	extra, err := w.Repo.Diff(tree, git.Index)
	if err != nil {
		return nil, err
	}
	for i, c := range extra {
		extra[i].Old, extra[i].New = c.New, c.Old
	}
	index, err := w.Repo.NewScratch(git.Index)
	if err != nil {
		return nil, err
	}
	if err := index.Set(extra); err != nil {
		index.Close()
		return nil, err
	}
	return index, nil
}

// Format runs the repository's own pre-commit hook on what is staged, so that the formatted bytes are the ones
// reviewed. With paths, the hook sees only those staged.
func (w *Workspace) Format(ctx context.Context, paths []string, output io.Writer) error {
	hook := git.Hook{Name: "pre-commit", Output: output}
	if len(paths) == 0 {
		return w.RunHook(ctx, hook)
	}
	s, err := w.Select(Scope{Kind: Staged, Paths: paths})
	if err != nil || len(s.Files) == 0 {
		return err
	}
	if hook.Index, err = w.Holding(s.Tree); err != nil {
		return err
	}
	defer hook.Index.Close()
	if err := w.RunHook(ctx, hook); err != nil {
		return err
	}
	formatted, err := hook.Index.WriteTree()
	if err != nil {
		return err
	}
	changes, err := w.Repo.Diff(s.Tree, formatted, paths...)
	if err != nil || len(changes) == 0 {
		return err
	}
	return w.Repo.Stage(changes)
}
