package corpus

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"gitreview/gate"
	"gitreview/internal/checks"
	"gitreview/internal/fault"
	"gitreview/internal/git"
	"gitreview/internal/render"
	"gitreview/internal/subject"
)

// The bounds of a mined case. A larger fix seldom holds one bug alone.
const (
	maxFiles    = 3
	maxLines    = 40
	maxFileSize = 512 << 10
)

// miner searches a stretch of history, newest first.
type miner struct {
	*subject.Workspace
	commits  []git.Commit
	changes  map[string][]git.Change
	unread   gate.Patterns // files that no seat is shown
	reverted map[string]bool
	seen     map[string]bool // edits that are already a case
	blamed   map[string][]string
}

// candidate is a case with the commit that it was made from.
type candidate struct {
	draft
	size
	index int
}

// mine returns cases that bring fixed bugs back, each followed by a clean change of like size while those last.
func mine(ctx context.Context, w *subject.Workspace, rev string, bugs, depth int) (drafts []draft, err error) {
	m, err := newMiner(w, rev, depth)
	if err != nil {
		return nil, err
	}
	faulty, err := m.search(ctx, 0, bugs, fixesBug, m.bug)
	if err != nil {
		return nil, err
	}
	if len(faulty) == 0 {
		return nil, fault.Usage.Errorf("no small bug fix is among %s of %s; search more with --commits N (a shallow clone needs git fetch --unshallow), or write cases for --from FILE",
			render.Count(len(m.commits), "commit"), rev)
	}
	// The newest tenth has had too little time to be found wrong.
	others, err := m.search(ctx, len(m.commits)/10, 20*len(faulty), ordinary, m.clean)
	if err != nil {
		return nil, err
	}
	for _, bug := range faulty {
		drafts = append(drafts, bug.draft)
		slices.SortFunc(others, func(a, b candidate) int {
			return cmp.Or(cmp.Compare(a.distance(bug.size), b.distance(bug.size)), a.index-b.index)
		})
		for doubted := true; doubted && len(others) > 0; others = others[1:] {
			if doubted, err = m.laterFixed(others[0]); cmp.Or(err, ctx.Err()) != nil {
				return nil, cmp.Or(err, context.Cause(ctx))
			} else if !doubted {
				drafts = append(drafts, others[0].draft)
			}
		}
	}
	return drafts, nil
}

func newMiner(w *subject.Workspace, rev string, depth int) (*miner, error) {
	m := &miner{Workspace: w, seen: map[string]bool{}, blamed: map[string][]string{}}
	tip, err := w.Repo.Resolve(rev)
	if err != nil {
		return nil, err
	}
	head, _ := w.Head()
	policy, err := w.Policy(subject.Source{ID: head, Name: "HEAD"})
	if err != nil {
		return nil, err
	}
	m.unread = gate.NewPatterns(slices.Concat(policy.Review.Exclude, policy.Review.NeverSend, w.User.Review.NeverSend,
		[]string{"**/vendor/**", "**/node_modules/**", "**/third_party/**", "**/dist/**", "*.min.js", "*.d.ts", "*.pyi"})...)
	// rev-list leaves out the edge of a shallow clone here, as it does a root.
	if m.commits, err = w.Repo.Log("--min-parents=1", "--no-merges", "--max-count="+strconv.Itoa(depth), tip); err != nil {
		return nil, err
	}
	m.reverted = reverted(m.commits)
	m.changes, err = w.Repo.ChangesOf(m.commits)
	return m, err
}

func (m *miner) search(ctx context.Context, from, most int, wanted func(git.Commit) bool, build func(git.Commit) (candidate, error)) (found []candidate, err error) {
	for i := from; i < len(m.commits) && len(found) < most; i++ {
		if c := m.commits[i]; wanted(c) && !m.reverted[c.ID] {
			made, err := build(c)
			if err := cmp.Or(err, context.Cause(ctx)); err != nil {
				return nil, err
			}
			if made.index = i; made.lines() > 0 {
				found = append(found, made)
			}
		}
	}
	return found, nil
}

// bug returns the change that undoes a fix. Its head is the tree before the fix, so it has none of the fix's tests or docs.
func (m *miner) bug(fix git.Commit) (candidate, error) {
	parent, err := m.Repo.ReadCommit(fix.Parent())
	if err != nil {
		return candidate{}, err
	}
	c, places, err := m.candidate("bug", fix, parent.Tree, func(f git.Change) (head, base git.Entry) { return f.Old, f.New })
	if c.lines() > 0 {
		c.Issues = []Issue{{Text: checks.Mask("", fix.Subject()), Place: places[0], Also: places[1:]}}
	}
	return c, err
}

// clean returns a commit's change to code alone, so that it has the look of a bug's case.
func (m *miner) clean(commit git.Commit) (candidate, error) {
	c, _, err := m.candidate("clean", commit, commit.Tree, func(f git.Change) (head, base git.Entry) { return f.New, f.Old })
	return c, err
}

// candidate makes a case of a commit's edits to programs. It has no lines if the commit does not suit.
func (m *miner) candidate(kind string, commit git.Commit, tree string, sides func(git.Change) (head, base git.Entry)) (c candidate, places []Place, err error) {
	files := slices.DeleteFunc(slices.Clone(m.changes[commit.ID]), func(f git.Change) bool { return checks.IsSample(f.Path) || isNews(f.Path) })
	unsuited := func(f git.Change) bool {
		return !checks.IsProgram(f.Path) || !f.Old.Regular() || f.Old.Mode != f.New.Mode || m.unread.Match(gate.Path(f.Path))
	}
	if len(files) > maxFiles || slices.ContainsFunc(files, unsuited) {
		return candidate{}, nil, nil
	}
	c.draft = draft{from: m.Workspace, Case: Case{ID: kind + "-" + render.Short(commit.ID), Base: tree, Head: tree, Origin: commit.ID, Issues: []Issue{}}}
	var edits string
	for _, f := range files {
		head, base := sides(f)
		ours, oursErr := m.Repo.ReadAtMost(head.ID, maxFileSize)
		theirs, theirsErr := m.Repo.ReadAtMost(base.ID, maxFileSize)
		if err := cmp.Or(oursErr, theirsErr); err != nil || max(ours.Size, theirs.Size) > maxFileSize || generated(ours.Data) {
			return candidate{}, nil, err
		}
		if r := rewriteAs(f.Path, ours.Data, theirs.Data); r.tells {
			return candidate{}, nil, nil
		} else if r.lines() > 0 {
			c.grow(r.size)
			c.before = append(c.before, version{f.Path, head.Mode, r.base})
			places, edits = append(places, r.places...), edits+r.edits
		}
	}
	if len(places) == 0 || c.lines() > maxLines || m.seen[edits] {
		return candidate{}, nil, nil
	}
	m.seen[edits] = true
	return c, places, nil
}

func isNews(path string) bool {
	return slices.ContainsFunc([]string{"CHANGE", "NEWS", "AUTHORS", "CONTRIBUTORS"}, func(name string) bool { return strings.HasPrefix(path, name) })
}

func generated(text string) bool {
	start := text[:min(len(text), 1024)]
	return strings.Contains(start, "DO NOT EDIT") || strings.Contains(start, "@generated")
}
