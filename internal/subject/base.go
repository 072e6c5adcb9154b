package subject

import (
	"path"
	"slices"
	"strings"

	"gitreview/internal/fault"
	"gitreview/internal/git"
	"gitreview/internal/render"
)

// Base is what a branch is measured from. The zero value is none.
type Base struct {
	Name    string // for people, and fit for --base
	Tip     string // where policy and lenses come from
	Fork    string // where the work began
	Shipped bool   // it is a branch, not just where a task began
	Firm    bool   // it is known, not the edge of what is remembered of an unnamed task
}

func usualNames() []string { return []string{"main", "master", "trunk"} }

// DefaultRefs returns what may be a repository's default branch, the likeliest first, given the one that its HEAD names.
func DefaultRefs(head string) []string {
	refs := []string{head}
	for _, name := range usualNames() {
		refs = append(refs, "refs/heads/"+name)
	}
	return refs
}

func refPatterns() []string {
	patterns := []string{"refs/heads", "refs/remotes/*/HEAD"}
	for _, name := range usualNames() {
		patterns = append(patterns, "refs/remotes/*/"+name)
	}
	return patterns
}

func shortName(ref string) string {
	return strings.TrimPrefix(strings.TrimPrefix(ref, "refs/heads/"), "refs/remotes/")
}

// homeRemotes returns the remotes whose default branch counts. A colleague's fork must not: it may hold this very work.
func homeRemotes(refs []git.Ref) []string {
	var all []string
	for _, ref := range refs {
		if rest, ok := strings.CutPrefix(ref.Name, "refs/remotes/"); ok && !slices.Contains(all, path.Dir(rest)) {
			all = append(all, path.Dir(rest))
		}
	}
	if len(all) == 1 {
		return all
	}
	return []string{"origin", "upstream"}
}

// defaultBranch returns the name that a remote gives as its default, else a usual one that exists.
func (w *Workspace) defaultBranch(refs []git.Ref, remotes []string) (string, error) {
	find := func(name string) (git.Ref, bool) {
		i := slices.IndexFunc(refs, func(r git.Ref) bool { return r.Name == name })
		return refs[max(i, 0)], i >= 0
	}
	for _, remote := range remotes {
		if ref, ok := find("refs/remotes/" + remote + "/HEAD"); ok && ref.Target != "" {
			return strings.TrimPrefix(ref.Target, "refs/remotes/"+remote+"/"), nil
		}
	}
	for _, name := range usualNames() {
		_, ok := find("refs/heads/" + name)
		if ok || slices.ContainsFunc(remotes, func(remote string) bool { _, ok := find("refs/remotes/" + remote + "/" + name); return ok }) {
			return name, nil
		}
	}
	return w.Repo.Config("init.defaultBranch")
}

// candidates returns the branches that may be the base: the default one, local and remote; or on it, its upstream.
func (w *Workspace) candidates() (bases []Base, err error) {
	refs, err := w.refs()
	if len(refs) == 0 {
		return nil, err
	}
	remotes := homeRemotes(refs)
	name, err := w.defaultBranch(refs, remotes)
	if name == "" {
		return nil, err
	}
	names := []string{"refs/heads/" + name}
	for _, remote := range remotes {
		names = append(names, "refs/remotes/"+remote+"/"+name)
	}
	if i := slices.IndexFunc(refs, func(r git.Ref) bool { return r.Name == names[0] }); i >= 0 {
		if names = append(names, refs[i].Upstream); refs[i].Current {
			names = []string{refs[i].Upstream}
		}
	}
	for _, name := range names {
		tip, err := w.Repo.Lookup(name)
		if err != nil {
			return nil, err
		}
		if tip != "" && !slices.ContainsFunc(bases, func(b Base) bool { return b.Tip == tip }) {
			bases = append(bases, Base{Name: shortName(name), Tip: tip, Shipped: true, Firm: true})
		}
	}
	return bases, nil
}

// BaseBranch returns the candidate that the heads forked from last; between equals, the one that has gone further.
// Its Fork is empty if history does not join them.
func (w *Workspace) BaseBranch(heads ...string) (best Base, err error) {
	candidates, err := w.candidates()
	for _, c := range candidates {
		if c.Fork, err = w.fork(c.Tip, heads); err != nil {
			return Base{}, err
		}
		older, newer := best.Fork, c.Fork
		if older == newer {
			older, newer = best.Tip, c.Tip
		}
		later := older == ""
		if !later && newer != "" {
			common, err := w.Repo.MergeBase(older, newer)
			if err != nil {
				return Base{}, err
			}
			later = common == older
		}
		if later {
			best = c
		}
	}
	return best, err
}

func (w *Workspace) fork(tip string, heads []string) (string, error) {
	if slices.Contains(heads, tip) {
		return tip, nil
	}
	return w.Repo.MergeBase(tip, heads...)
}

// DefaultBase returns the base branch, else where the task began.
func (w *Workspace) DefaultBase(heads ...string) (Base, error) {
	if base, err := w.BaseBranch(heads...); base.Tip != "" || err != nil {
		return base, err
	}
	task, err := w.Task()
	if err != nil {
		return Base{}, err
	}
	records := w.recordsAt(Source{heads[0], "HEAD"})
	first, _, err := records.First(task)
	if !w.Named() && err == nil { // such a task never ends, so only its recent part is its work
		recent, failed := records.Task(task, 2)
		if err = failed; len(recent.Iterations) > 0 {
			first = recent.Iterations[0]
		}
	}
	if err != nil || !w.Repo.Has(first.Base) {
		return Base{}, err
	}
	base := Base{Fork: first.Base, Firm: w.Named()}
	if empty, _ := w.Repo.EmptyTree(); base.Fork != empty {
		base.Fork, err = w.fork(first.Base, heads)
	}
	if base.Fork == "" {
		return Base{}, err
	}
	base.Name, base.Tip = base.Fork, base.Fork
	if commit, _ := w.Repo.Lookup(base.Fork + "^{commit}"); commit != "" {
		base.Name = render.Short(commit)
	}
	return base, err
}

// NamedBase returns the base that the user gave. The empty tree stands for "before the first commit".
func (w *Workspace) NamedBase(ref string, heads ...string) (base Base, err error) {
	base = Base{Name: ref, Shipped: true, Firm: true}
	if empty, _ := w.Repo.EmptyTree(); ref == empty {
		base.Tip, base.Fork = empty, empty
		return base, nil
	}
	if base.Tip, err = w.Repo.Resolve(ref); err != nil {
		return Base{}, err
	}
	if base.Fork, err = w.fork(base.Tip, heads); err != nil {
		return Base{}, err
	}
	return base, w.Joined(base)
}

// Joined explains a base with which the work shares no history.
func (w *Workspace) Joined(base Base) error {
	switch {
	case base.Fork != "":
		return nil
	case w.Repo.Shallow():
		return fault.Undecided.Errorf("this clone is too shallow to tell where the work left %s; run git fetch --unshallow", base.Name)
	}
	return fault.Undecided.Errorf("the work shares no history with %s; name its base with --base REF", base.Name)
}
