package subject

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"gitreview/gate"
	"gitreview/internal/fault"
	"gitreview/internal/git"
	"gitreview/internal/render"
)

// The kinds of scope.
const (
	Staged   = "staged"
	WorkTree = "diff"
	Branch   = "base"
	Rev      = "rev"
	Patch    = "patch"
)

// Scope selects a change.
type Scope struct {
	Kind     string
	Ref      string   // Branch: the base. Rev: a commit or range. Patch: a name for it
	Tip      string   // Branch: the commit to review, if not HEAD
	Pull     string   // Branch: the pull request that it stands for, as --pr takes it
	Forced   bool     // with Pull: it is reviewed only by --force
	Patch    string   // Patch: the patch
	Proposed string   // Staged: a tree to take in place of the index
	Dirty    bool     // Branch: run on through the working tree
	NewFiles bool     // with the working tree: take in new files
	Paths    []string // pathspecs
}

// Command returns the command line that reviews the scope.
func (s Scope) Command() string {
	words := []string{"git review", map[string]string{Staged: "--staged", WorkTree: "diff", Branch: "--base", Rev: "--rev", Patch: "--patch"}[s.Kind]}
	if s.Pull != "" {
		words = []string{"git review --pr", render.Arg(s.Pull)}
	} else if s.Ref != "" {
		words = append(words, render.Arg(s.Ref))
	}
	if s.Forced {
		words = append(words, "--force")
	}
	if s.Dirty {
		words = append(words, "--dirty")
	}
	if s.NewFiles {
		words = append(words, "--untracked")
	}
	if len(s.Paths) > 0 {
		words = append(words, "--")
	}
	for _, path := range s.Paths {
		words = append(words, render.Arg(path))
	}
	return strings.Join(words, " ")
}

// Select fixes the change that a scope selects. What the user does afterwards cannot alter it.
func (w *Workspace) Select(scope Scope) (s *Subject, err error) {
	s = &Subject{Workspace: w, Scope: scope}
	if s.Head, err = w.Head(); err != nil {
		return nil, err
	}
	switch scope.Kind {
	case Staged, WorkTree:
		if err = s.onHead(); err == nil {
			err = s.uncommitted(scope)
		}
	case Branch:
		err = s.branch(scope)
	case Rev:
		err = s.commits(scope.Ref)
	case Patch:
		return s, s.patch(scope)
	default:
		err = fault.Unknown("scope", scope.Kind, []string{Staged, WorkTree, Branch, Rev, Patch})
	}
	if err != nil {
		return nil, err
	}
	if err := s.compare(scope); err != nil {
		return nil, err
	}
	return s, s.ready()
}

// Commit returns what git is about to commit, with as few processes as can be, side by side.
func (w *Workspace) Commit() (s *Subject, err error) {
	s = &Subject{Workspace: w, Scope: Scope{Kind: Staged}, Label: "staged changes", Tree: git.Index}
	var changes []git.Change
	var diffErr error
	var side sync.WaitGroup
	side.Go(func() { changes, diffErr = w.Repo.Diff("HEAD", git.Index) })
	go w.refs() //nolint:errcheck // whoever needs them gets the error
	if s.Head, err = w.Head(); err == nil {
		err = s.onHead()
	}
	if side.Wait(); err == nil && s.Head == "" {
		changes, diffErr = w.Repo.Diff(s.From, git.Index)
	}
	if err := cmp.Or(err, diffErr); err != nil {
		return nil, err
	}
	s.Files = Steps(changes)
	return s, s.ready()
}

// Ship returns what HEAD would bring to a base, in the given paths if there are any.
func (w *Workspace) Ship(base Base, head string, paths ...string) (*Subject, error) {
	s := &Subject{Workspace: w, Scope: Scope{Kind: Branch, Ref: base.Name, Paths: paths}, Head: head}
	if err := s.onBase(base); err != nil {
		return nil, err
	}
	if err := s.compare(s.Scope); err != nil {
		return nil, err
	}
	return s, s.ready()
}

// Folded returns the commit that a run of commits, from after parent to last, would make as one.
func (w *Workspace) Folded(parent string, last git.Commit) (s *Subject, err error) {
	s = &Subject{Workspace: w, Head: last.ID, Tree: last.Tree, heads: []string{last.ID}, PolicyFrom: Source{parent, render.Short(parent)}}
	if s.From, err = w.OrEmpty(parent); err != nil {
		return nil, err
	}
	s.Scope = Scope{Kind: Branch, Ref: cmp.Or(render.Short(parent), s.From)}
	s.Base = sync.OnceValues(func() (Base, error) { return w.DefaultBase(last.ID) })
	if err := s.compare(Scope{}); err != nil {
		return nil, err
	}
	return s, s.ready()
}

// OfCommit returns one commit by itself, with the files that it changed. Policy and lenses are those of the whole
// that it is part of, or HEAD's.
func (w *Workspace) OfCommit(c git.Commit, files []gate.Step, whole *Subject) (s *Subject, err error) {
	s = &Subject{Workspace: w, Scope: Scope{Kind: Rev, Ref: c.ID}, Head: c.ID, Tree: c.Tree, Files: files, Question: gate.Question{Ship: true}}
	s.Base = func() (Base, error) { return Base{}, nil }
	if whole != nil {
		s.PolicyFrom, s.LensFrom = whole.PolicyFrom, whole.LensFrom
	} else {
		head, _ := w.Head()
		s.PolicyFrom, s.LensFrom = Source{head, "HEAD"}, func() (Source, error) { return w.LensSource(head) }
	}
	if s.From, err = w.OrEmpty(c.Parent()); err != nil {
		return nil, err
	}
	return s, s.ready()
}

// onHead sets up a change that would be the next commit.
func (s *Subject) onHead() (err error) {
	if s.From, err = s.OrEmpty(s.Head); err != nil {
		return err
	}
	s.PolicyFrom = Source{s.Head, "HEAD"}
	s.Base = func() (Base, error) { return Base{}, nil }
	if s.Head == "" {
		return nil
	}
	merging, err := s.Repo.MergeHeads()
	s.heads = append([]string{s.Head}, merging...)
	s.Base = sync.OnceValues(func() (Base, error) { return s.DefaultBase(s.heads...) })
	return err
}

func (s *Subject) uncommitted(scope Scope) (err error) {
	if scope.Kind == Staged {
		if s.Label, s.Tree = "proposed changes", scope.Proposed; s.Tree == "" {
			s.Label = "staged changes"
			s.Tree, err = s.Repo.IndexTree()
		}
		return err
	}
	s.Label = cmp.Or(s.Label, "uncommitted changes")
	if s.Tree, err = s.Repo.Build(git.Index, func(index *git.Scratch) error { return index.AddWorkTree(scope.NewFiles) }); err == nil && !scope.NewFiles {
		s.Untracked, err = s.Repo.Untracked()
	}
	return err
}

func (s *Subject) branch(scope Scope) error {
	if s.Head = cmp.Or(scope.Tip, s.Head); s.Head == "" {
		return fault.Usage.Errorf("there is no commit yet; review what is staged with git review --staged")
	}
	base, err := s.NamedBase(scope.Ref, s.Head)
	if err != nil {
		return err
	}
	if err := s.onBase(base); err != nil || !scope.Dirty {
		return err
	}
	s.Label += " and uncommitted changes"
	return s.uncommitted(scope)
}

func (s *Subject) onBase(base Base) error {
	head, err := s.Repo.ReadCommit(s.Head)
	s.against(base)
	s.Label, s.From, s.Tree, s.heads, s.Question.Ship = "changes since "+base.Name, base.Fork, head.Tree, []string{s.Head}, true
	return err
}

// commits sets up one commit, against its first parent, or a range, from where its ends last met.
func (s *Subject) commits(rev string) error {
	checkedOut := s.Head
	from, to, isRange := strings.Cut(rev, "..")
	if !isRange {
		to = rev
	}
	id, err := s.Repo.Resolve(cmp.Or(strings.TrimPrefix(to, "."), "HEAD"))
	if err != nil {
		return err
	}
	tip, err := s.Repo.ReadCommit(id)
	if err != nil {
		return err
	}
	s.Label, s.Head, s.Tree, s.heads, s.Question.Ship = "commit "+render.Short(id), id, tip.Tree, []string{id}, true
	start := Base{Name: rev + "^", Fork: tip.Parent()}
	if isRange {
		s.Label = "commits " + rev
		start, err = s.NamedBase(cmp.Or(from, "HEAD"), id)
	} else if start.Fork, err = s.OrEmpty(start.Fork); err == nil && tip.Parent() != "" && !s.Repo.Has(start.Fork) {
		err = fault.Undecided.Errorf("this clone is too shallow to hold the parent of %s; run git fetch --deepen=1", rev)
	}
	if err != nil {
		return err
	}
	// Commits of the current work are judged with the rest of it; older ones by themselves.
	base, err := s.BaseBranch(start.commitOr(s, id))
	s.From, s.PolicyFrom = start.Fork, Source{cmp.Or(base.Tip, start.Fork), cmp.Or(base.Name, start.Name)}
	if base.Firm = false; base.Fork == "" || base.Fork == id {
		base = Base{Name: start.Name, Tip: start.Fork, Fork: start.Fork}
	}
	s.Base = func() (Base, error) { return base, nil }
	s.LensFrom = sync.OnceValues(func() (Source, error) { return s.LensSource(checkedOut) })
	return err
}

// commitOr returns the fork if it is a commit, not the empty tree.
func (b Base) commitOr(s *Subject, other string) string {
	id, _ := s.Repo.Lookup(b.Fork + "^{commit}")
	return cmp.Or(id, other)
}

// compare lists the files. Where paths narrow uncommitted work, the judged tree holds none of the rest.
func (s *Subject) compare(scope Scope) error {
	all, err := s.Repo.Diff(s.From, s.Tree)
	if s.Files = Steps(all); err != nil || len(scope.Paths) == 0 {
		return err
	}
	chosen, err := s.Repo.Diff(s.From, s.Tree, scope.Paths...)
	if err != nil {
		return fault.Usage.Errorf("%w; give paths inside the repository", err)
	}
	s.Files = Steps(chosen)
	for _, c := range all {
		if _, ok := slices.BinarySearchFunc(chosen, c, func(a, b git.Change) int { return cmp.Compare(a.Path, b.Path) }); !ok {
			s.LeftOut = append(s.LeftOut, gate.Path(c.Path))
		}
	}
	if !s.Question.Ship && len(s.LeftOut) > 0 && len(chosen) > 0 {
		s.Tree, err = s.Repo.Build(s.From, func(index *git.Scratch) error { return index.Set(chosen) })
	}
	return err
}
