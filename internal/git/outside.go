package git

import (
	"context"
	"os"
	"strings"

	"gitreview/internal/proc"
)

// Found makes a directory into a repository of its own, with its files as the one commit. It shares nothing with
// any other repository, and runs no hook.
func Found(ctx context.Context, dir string) error {
	steps := [][]string{{"init", "--quiet", "--template=", "--initial-branch=copy"}}
	for _, setting := range []string{
		"core.hooksPath=" + os.DevNull, "core.fsmonitor=false", "core.autocrlf=false", "core.compression=0", "core.fsync=none",
		"gc.auto=0", "maintenance.auto=false", "commit.gpgSign=false", "user.name=git-review", "user.email=git-review@localhost",
	} {
		key, value, _ := strings.Cut(setting, "=")
		steps = append(steps, []string{"config", key, value})
	}
	// With so low a threshold the files go into one pack, which is far quicker than an object each.
	steps = append(steps, []string{"-c", "core.bigFileThreshold=1", "add", "--all", "--force"}, []string{"commit", "--quiet", "--allow-empty", "-m", "Start"})
	for _, args := range steps {
		var stderr strings.Builder
		if err := proc.Run(ctx, proc.Command{Argv: append([]string{"git"}, args...), Dir: dir, Env: proc.SeatEnv(dir), Stderr: &stderr}); err != nil {
			return &Error{Command: "in a copy", Stderr: stderr.String(), cause: err}
		}
	}
	return nil
}

// Take makes the index hold the files of a directory outside the repository, and returns its tree. New files that
// are ignored are taken only if asked for. Nothing is read of a repository that the directory may have.
func (s *Scratch) Take(dir string, ignored bool) (string, error) {
	l, err := s.repo.Layout()
	if err != nil {
		return "", err
	}
	args := append(wholeTree(), "-c", "core.safecrlf=false", "add", "--all")
	if ignored {
		args = append(args, "--force")
	}
	if _, err := s.run(call{dir: dir, env: []string{"GIT_DIR=" + l.GitDir, "GIT_WORK_TREE=" + dir}}, args...); err != nil {
		return "", err
	}
	return s.WriteTree()
}

// wholeTree switches off the settings by which git passes over files.
func wholeTree() []string {
	return []string{"-c", "core.sparseCheckout=false", "-c", "core.fsmonitor=false", "-c", "core.untrackedCache=false", "-c", "core.ignoreStat=false"}
}

// TakePaths gives paths the state that they have in the working tree, tracked or not, and returns the index's tree.
func (s *Scratch) TakePaths(paths []string) (string, error) {
	list := strings.NewReader(strings.Join(paths, "\x00"))
	args := append(wholeTree(), "-c", "core.safecrlf=false", "update-index", "--add", "--remove", "--replace", "-z", "--stdin")
	if _, err := s.run(call{stdin: list, dir: s.repo.top()}, args...); err != nil {
		return "", err
	}
	return s.WriteTree()
}

// MoveFiles takes the working tree from the tree that the index holds to another. It changes nothing if a file that it
// would write is not as TakePaths found it.
func (s *Scratch) MoveFiles(from, to string) error {
	_, err := s.run(call{dir: s.repo.top()}, append(wholeTree(), "read-tree", "-m", "-u", "--no-recurse-submodules", from, to)...)
	return err
}

// MoveIndex makes in the user's index the changes between two trees. It changes nothing if one of those paths has
// since been staged otherwise.
func (r *Repo) MoveIndex(from, to string) error {
	_, err := r.run(call{dir: r.top()}, "read-tree", "-m", "-i", "--no-recurse-submodules", from, to)
	return err
}

// Checkout writes a tree's files into a directory outside the repository, as a checkout would have them.
func (r *Repo) Checkout(tree, dir string) error {
	l, err := r.Layout()
	if err != nil {
		return err
	}
	s, err := r.NewScratch(tree)
	if err != nil {
		return err
	}
	defer s.Close()
	_, err = s.run(call{dir: dir, env: []string{"GIT_DIR=" + l.GitDir, "GIT_WORK_TREE=" + dir}}, append(wholeTree(), "checkout-index", "--all")...)
	return err
}
