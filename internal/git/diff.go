package git

import (
	"fmt"
	"slices"
	"strings"
)

// Index stands for the index where a function takes the newer of two trees.
const Index = ""

// Change is one path that differs between two trees.
type Change struct {
	Path     string
	From     string // the old path, only in Renames
	Old, New Entry
}

// Diff lists, sorted by path, what differs between a tree and a newer one. Paths are the user's pathspecs.
func (r *Repo) Diff(from, to string, paths ...string) ([]Change, error) {
	return r.diff(from, to, paths, "--no-renames")
}

// Renames lists the files that git takes to have moved.
func (r *Repo) Renames(from, to string) ([]Change, error) {
	return r.diff(from, to, nil, onlyRenames()...)
}

func (r *Repo) diff(from, to string, paths []string, options ...string) ([]Change, error) {
	args := []string{"diff-tree", "-r", from, to}
	if to == Index {
		args = []string{"diff-index", "--cached", "--ita-invisible-in-index", from}
	}
	out, err := r.run(call{}, slices.Concat(args, rawFormat(), options, []string{"--"}, paths)...)
	if err != nil {
		return nil, err
	}
	changes, rest := parseRaw(records(out))
	if len(rest) > 0 {
		return nil, fmt.Errorf("git %s printed an unexpected line: %q", args[0], rest[0])
	}
	slices.SortFunc(changes, func(a, b Change) int { return strings.Compare(a.Path, b.Path) })
	return changes, nil
}

func rawFormat() []string { return []string{"--raw", "-z", "--no-abbrev", "--ignore-submodules=none"} }

// parseRaw reads changes up to the first field that does not start one.
func parseRaw(fields []string) (changes []Change, rest []string) {
	entry := func(mode, id string) Entry {
		if mode == "000000" {
			return Entry{}
		}
		return Entry{mode, id}
	}
	for len(fields) >= 2 && strings.HasPrefix(fields[0], ":") {
		f := strings.Fields(fields[0][1:])
		c := Change{Path: fields[1], Old: entry(f[0], f[2]), New: entry(f[1], f[3])}
		if fields = fields[2:]; f[4][0] == 'R' {
			c.From, c.Path, fields = c.Path, fields[0], fields[1:]
		}
		changes = append(changes, c)
	}
	return changes, fields
}

// Patch returns the differences between two trees as text that git can apply.
func (r *Repo) Patch(from, to string) ([]byte, error) {
	return r.run(call{env: []string{"GIT_DIFF_OPTS=-u3"}}, "diff-tree", "-r", "-p", "--binary", "--no-renames", "--no-ext-diff", "--no-textconv", from, to)
}

// ChangesOf returns what each commit changed against its first parent.
func (r *Repo) ChangesOf(commits []Commit) (map[string][]Change, error) {
	return r.diffEach(commits, "--no-renames")
}

// RenamesOf returns the files that each commit moved.
func (r *Repo) RenamesOf(commits []Commit) (map[string][]Change, error) {
	return r.diffEach(commits, onlyRenames()...)
}

func onlyRenames() []string { return []string{"--find-renames", "-l1000", "--diff-filter=R"} }

func (r *Repo) diffEach(commits []Commit, options ...string) (map[string][]Change, error) {
	byCommit := map[string][]Change{}
	if len(commits) == 0 {
		return byCommit, nil
	}
	var list strings.Builder
	for _, c := range commits {
		fmt.Fprintln(&list, strings.TrimSpace(c.ID+" "+c.Parent()))
	}
	args := slices.Concat([]string{"diff-tree", "--stdin", "-r", "--root"}, rawFormat(), options)
	out, err := r.run(call{stdin: strings.NewReader(list.String())}, args...)
	if err != nil {
		return nil, err
	}
	for fields := records(out); len(fields) > 0; {
		id := fields[0]
		byCommit[id], fields = parseRaw(fields[1:])
	}
	return byCommit, nil
}
