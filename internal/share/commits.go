package share

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"gitreview/gate"
	"gitreview/internal/git"
	"gitreview/internal/subject"
)

// Tip returns the latest commit of one of the remote's refs that is on this machine, or "". Where others have moved
// a branch on, that is the one last fetched.
func (x *Exchange) Tip(ref string) string {
	id := x.listing.Refs[ref]
	if id == "" || x.Repo.Has(id) {
		return id
	}
	branch, ok := strings.CutPrefix(ref, "refs/heads/")
	if !ok || x.remote.URL == "" {
		return ""
	}
	id, _ = x.Repo.Lookup("refs/remotes/" + x.remote.Name + "/" + branch)
	return id
}

// Default returns the remote's default branch, in full, or "".
func (x *Exchange) Default() string {
	for _, ref := range subject.DefaultRefs(x.listing.Head) {
		if x.listing.Refs[ref] != "" {
			return ref
		}
	}
	return ""
}

// Tips returns the commits of the remote's branches and tags that are on this machine, by ref.
func (x *Exchange) Tips() map[string]string {
	tips := map[string]string{}
	for ref := range x.listing.Refs {
		if id := x.Tip(ref); id != "" && !strings.HasPrefix(ref, "refs/notes/") {
			tips[ref] = id
		}
	}
	return tips
}

// node is a file at one content.
type node struct {
	path  gate.Path
	state gate.State
}

func start(s gate.Step) node { return node{s.OldPath(), s.Old} }
func end(s gate.Step) node   { return node{s.Path, s.New} }

// history is what some of the remote's commits did to each file.
type history struct {
	steps  map[gate.Path][]gate.Step
	before map[node][]node
}

func (h *history) add(repo *git.Repo, in git.Range) error {
	changes, err := repo.Touched(in)
	for _, s := range subject.Steps(changes) {
		if !slices.Contains(h.before[end(s)], start(s)) {
			h.steps[s.Path], h.before[end(s)] = append(h.steps[s.Path], s), append(h.before[end(s)], start(s))
		}
	}
	return err
}

// maxStarts bounds a walk back through one file's commits, as the gate bounds its own.
const maxStarts = 512

// starts returns the contents that the commits lead from, to one. A new file may be one of those given, moved.
func (h *history) starts(to node, movedFrom map[gate.Path][]gate.Path) map[node]bool {
	found := map[node]bool{}
	for queue := []node{to}; len(queue) > 0 && len(found) < maxStarts; queue = queue[1:] {
		earlier := slices.Clone(h.before[queue[0]])
		if queue[0] != to && queue[0].state == gate.Absent {
			for _, path := range movedFrom[queue[0].path] {
				earlier = append(earlier, h.before[node{path, gate.Absent}]...)
			}
		}
		for _, n := range earlier {
			if !found[n] && n != to {
				found[n], queue = true, append(queue, n)
			}
		}
	}
	return found
}

// ends returns the contents that the commits gave a file.
func (h *history) ends(path gate.Path) (nodes []node) {
	seen := map[node]bool{}
	for _, s := range h.steps[path] {
		if !seen[end(s)] {
			seen[end(s)], nodes = true, append(nodes, end(s))
		}
	}
	return nodes
}

// readHistory reads the commits that can release a record: those that are new on the remote, with the rest of their
// branches, and those on top of what the fresh notes were written on. It returns the paths that the new ones touch.
func (x *Exchange) readHistory(h *history, tips, seen, bases []string, held map[gate.Path][]string) (touched []gate.Path, err error) {
	moved := slices.DeleteFunc(slices.Clone(tips), func(id string) bool { _, ok := slices.BinarySearch(seen, id); return ok })
	if len(held) > 0 {
		err = h.add(x.Repo, git.Range{Tips: moved, Not: seen})
	}
	touched = slices.DeleteFunc(slices.Collect(maps.Keys(h.steps)), func(p gate.Path) bool { return held[p] == nil })
	if err != nil || len(touched)+len(bases) == 0 {
		return nil, err
	}
	if trunk := x.Tip(x.Default()); trunk != "" {
		err = h.add(x.Repo, git.Range{Tips: moved, Not: []string{trunk}})
	}
	if err != nil || len(bases) == 0 {
		return touched, err
	}
	recent := git.Range{Tips: tips}
	if empty, _ := x.Repo.EmptyTree(); !slices.Contains(bases, empty) {
		recent, err = x.Repo.After(tips, bases)
	}
	return touched, cmp.Or(err, h.add(x.Repo, recent))
}
