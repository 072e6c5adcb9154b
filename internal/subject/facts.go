package subject

import (
	"cmp"
	"slices"
	"strconv"
	"sync"

	"github.com/go-git/go-git/v5/plumbing/format/gitattributes"

	"gitreview/gate"
	"gitreview/internal/git"
)

// facts answers the gate from the repository. Each answer is worked out once, and only if it is asked for.
type facts struct {
	*Subject
	attributes attributes
	branch     func() (gate.Branch, error)
	history    func() (map[gate.Path][]gate.Step, error)
	replay     func() (*git.AutoResult, error)
	hashes     func() ([]gate.Lens, error)
	renames    map[string][]gate.Step
}

func newFacts(s *Subject) *facts {
	f := &facts{Subject: s, renames: map[string][]gate.Step{}}
	f.attributes = attributes{s.Workspace, s.PolicyFrom, map[string][]gitattributes.MatchAttribute{}}
	f.branch, f.history, f.replay = sync.OnceValues(f.findBranch), sync.OnceValues(f.findHistory), sync.OnceValues(f.findReplay)
	f.hashes = sync.OnceValues(func() ([]gate.Lens, error) {
		set, err := s.LensSet()
		return set.Hashes(), err
	})
	return f
}

// Steps converts git's changes.
func Steps(changes []git.Change) []gate.Step {
	steps := make([]gate.Step, len(changes))
	for i, c := range changes {
		steps[i] = gate.Step{Path: gate.Path(c.Path), From: gate.Path(c.From), Old: state(c.Old), New: state(c.New)}
	}
	return steps
}

func state(e git.Entry) gate.State {
	if e.Mode == git.ModeDir {
		return gate.Absent
	}
	return gate.NewState(e.Mode, e.ID)
}

func (f *facts) Read(id string, limit int64) (string, int64, error) {
	o, err := f.Repo.ReadAtMost(id, limit)
	return o.Data, o.Size, err
}

func (f *facts) Has(id string) bool { return f.Repo.Has(id) }

func (f *facts) At(path gate.Path) (gate.State, error) {
	if f.Tree != git.Index {
		return f.In(f.Tree, path)
	}
	if step, ok := (&gate.Change{Files: f.Files}).File(path); ok {
		return step.New, nil
	}
	return f.In(f.From, path)
}

func (f *facts) In(tree string, path gate.Path) (gate.State, error) {
	entry, err := f.Repo.Entry(tree, string(path))
	return state(entry), err
}

func (f *facts) Since(tree string) ([]gate.Step, error) {
	if tree == f.From && len(f.LeftOut) == 0 {
		return f.Files, nil
	}
	changes, err := f.Repo.Diff(tree, f.Tree)
	return Steps(changes), err
}

// Renames adds, for the whole branch, those that its commits made: git no longer sees one after much editing.
func (f *facts) Renames(tree string) ([]gate.Step, error) {
	if steps, ok := f.renames[tree]; ok {
		return steps, nil
	}
	var commits []git.Commit
	base, err := f.Base()
	if err == nil && base.Fork == tree {
		commits, err = f.Commits()
	}
	byCommit, commitsErr := f.Repo.RenamesOf(commits)
	changes, treesErr := f.Repo.Renames(tree, f.Tree)
	for _, c := range slices.Backward(commits) {
		changes = append(changes, byCommit[c.ID]...)
	}
	f.renames[tree] = Steps(changes)
	return f.renames[tree], cmp.Or(err, commitsErr, treesErr)
}

func (f *facts) Branch() (gate.Branch, error) { return f.branch() }

func (f *facts) findBranch() (b gate.Branch, err error) {
	if b.Name, err = f.Workspace.Branch(); err != nil {
		return b, err
	}
	task, _ := f.Task()                                   // a bad name is reported by whatever needs it
	if b.Work = gate.WorkOf(b.Name, task); f.Pull != "" { // the branch here may have gone further than what was pushed
		b.Work = gate.WorkOf("pull " + b.Name)
	}
	base, err := f.Base()
	if b.Change = (&gate.Change{Base: base.Fork}); base.Fork == "" {
		return b, err
	}
	b.Shipped, b.Firm = base.Shipped, base.Firm
	b.Change.Files, err = f.Since(base.Fork)
	return b, err
}

func (f *facts) History(path gate.Path) ([]gate.Step, error) {
	byPath, err := f.history()
	return byPath[path], err
}

// recentCommits is how far back a branch with no base is taken to go, at the least.
const recentCommits = 20

func (f *facts) findHistory() (map[gate.Path][]gate.Step, error) {
	commits, err := f.Commits()
	if base, _ := f.Base(); err == nil && !base.Shipped && len(commits) < recentCommits && len(f.heads) > 0 {
		commits, err = f.Repo.Log(append([]string{"--max-count=" + strconv.Itoa(recentCommits)}, f.heads...)...)
		// The edge of a shallow clone has a parent that is not here.
		commits = slices.DeleteFunc(commits, func(c git.Commit) bool { return c.Parent() != "" && f.missing(c.Parent()) })
	}
	if err != nil {
		return nil, err
	}
	changes, err := f.Repo.ChangesOf(commits)
	byPath := map[gate.Path][]gate.Step{}
	for _, c := range slices.Backward(commits) {
		for _, step := range Steps(changes[c.ID]) {
			byPath[step.Path] = append(byPath[step.Path], step)
		}
	}
	return byPath, err
}

func (f *facts) missing(commit string) bool {
	id, _ := f.Repo.Lookup(commit)
	return id == ""
}

func (f *facts) Generated(path gate.Path) (bool, error) { return f.attributes.generated(path) }

func (f *facts) Automatic(path gate.Path, s gate.State) (bool, error) {
	result, err := f.replay()
	if result == nil || err != nil || slices.Contains(result.Conflicted, string(path)) {
		return false, err
	}
	automatic, err := f.In(result.Tree, path)
	return automatic == s, err
}

func (f *facts) findReplay() (*git.AutoResult, error) {
	op, err := f.Repo.Operation()
	if op.Name == "" || f.Head == "" || err != nil {
		return nil, err
	}
	result, err := f.Repo.Replay(op, f.Head)
	return &result, err
}

func (f *facts) Lenses() ([]gate.Lens, error) { return f.hashes() }
