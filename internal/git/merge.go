package git

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"gitreview/internal/proc"
)

// Operation is a merge, cherry-pick or revert that waits to be concluded.
type Operation struct {
	Name  string
	Heads []string // the commits being merged, picked or reverted
}

// The operations that end in a commit.
const (
	Merge      = "merge"
	CherryPick = "cherry-pick"
	Revert     = "revert"
)

// Operation returns the one in progress; its Name is empty if there is none.
func (r *Repo) Operation() (Operation, error) {
	if heads, err := r.MergeHeads(); err != nil || len(heads) > 0 {
		return Operation{Merge, heads}, err
	}
	for _, op := range [][2]string{{CherryPick, "CHERRY_PICK_HEAD"}, {Revert, "REVERT_HEAD"}} {
		if id, err := r.Lookup(op[1]); id != "" || err != nil {
			return Operation{op[0], []string{id}}, err
		}
	}
	return Operation{}, nil
}

// MergeHeads returns the commits that are being merged into HEAD.
func (r *Repo) MergeHeads() ([]string, error) {
	if id, err := r.Lookup("MERGE_HEAD"); id == "" {
		return nil, err
	}
	l, err := r.layout()
	if err != nil {
		return nil, err
	}
	// It is a file under every ref format, and may name several commits.
	heads, err := os.ReadFile(filepath.Join(l.GitDir, "MERGE_HEAD"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return strings.Fields(string(heads)), err
}

// AutoResult is what git makes of an operation by itself.
type AutoResult struct {
	Tree       string
	Conflicted []string
}

// Replay works out git's own result of an operation on head, without touching index or files.
func (r *Repo) Replay(op Operation, head string) (result AutoResult, err error) {
	for i, other := range op.Heads {
		if i > 0 {
			if head, err = r.CommitTree(result.Tree, "merge", head, op.Heads[i-1]); err != nil {
				return result, err
			}
		}
		if op.Name != Merge {
			if head, other, err = r.graft(op.Name, head, other); err != nil {
				return result, err
			}
		}
		out, err := r.run(call{dir: r.top()}, "merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", "--allow-unrelated-histories", head, other)
		fields := records(out)
		if err != nil && (proc.ExitCode(err) != 1 || len(fields) == 0) { // 1 with a tree: there were conflicts
			return result, err
		}
		result = AutoResult{fields[0], append(result.Conflicted, fields[1:]...)}
	}
	return result, nil
}

// graft returns two commits whose merge is the pick or revert. merge-tree takes no base before git 2.40.
func (r *Repo) graft(name, head, picked string) (ours, theirs string, err error) {
	c, err := r.ReadCommit(picked)
	if err != nil {
		return "", "", err
	}
	before, after := c.Parent()+"^{tree}", c.Tree
	if c.Parent() == "" {
		if before, err = r.EmptyTree(); err != nil {
			return "", "", err
		}
	}
	if name == Revert {
		before, after = after, before
	}
	base, err := r.CommitTree(before, "base")
	if err != nil {
		return "", "", err
	}
	if ours, err = r.CommitTree(head+"^{tree}", "ours", base); err != nil {
		return "", "", err
	}
	theirs, err = r.CommitTree(after, "theirs", base)
	return ours, theirs, err
}

// top is the directory from which git prints and reads paths whole.
func (r *Repo) top() string {
	l, _ := r.layout()
	return l.Top
}
