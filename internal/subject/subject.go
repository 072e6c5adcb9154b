package subject

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"gitreview/gate"
	"gitreview/internal/config"
	"gitreview/internal/fault"
	"gitreview/internal/git"
	"gitreview/lenses"
	"gitreview/notes"
)

// Subject is a change with everything needed to judge it.
type Subject struct {
	*Workspace
	Scope
	Label string // for people, such as "staged changes"

	Head  string      // the commit that the work stands on; empty before the first
	From  string      // the commit or tree that the change is measured from
	Tree  string      // the judged tree, or git.Index
	Files []gate.Step // what differs between the two

	LeftOut   []gate.Path // changed, and not among the paths given
	Untracked []string    // named, and not sent

	PolicyFrom Source
	Settings   config.Policy
	Question   gate.Question
	Judge      *gate.Judge
	Records    *notes.View // those of the notes that count under the policy

	// Base, LensFrom and LensSet cost processes, and the hook seldom needs all of them.
	Base     func() (Base, error)
	LensFrom func() (Source, error)
	LensSet  func() (lenses.Set, error)

	heads    []string  // Head, and what is being merged into it
	excerpts *excerpts // for a patch
	facts    *facts
}

// Manifest returns the key whose object id is the diff id.
func (s *Subject) Manifest() notes.Key { return notes.Manifest(s.Files) }

// DiffID returns the change's identity.
func (s *Subject) DiffID() (string, error) { return s.Notes.ID(s.Manifest()) }

// Commits returns the branch's commits, newest first.
func (s *Subject) Commits() ([]git.Commit, error) {
	base, err := s.Base()
	if base.Fork == "" || s.Head == "" || slices.Equal(s.heads, []string{base.Fork}) {
		return nil, err
	}
	if s.facts.missing(base.Fork + "^{commit}") { // the empty tree
		return s.Repo.Log(s.heads...)
	}
	return s.Repo.Log(append([]string{"^" + base.Fork}, s.heads...)...)
}

// Sighting names this tree and where its branch began.
func (s *Subject) Sighting() (gate.Sighting, error) {
	base, err := s.Base()
	return gate.Sighting{Tree: s.Tree, Base: cmp.Or(base.Fork, s.From)}, err
}

// Branch is what the gate knows of the branch.
func (s *Subject) Branch() (gate.Branch, error) { return s.facts.Branch() }

// At returns a path's state in the judged tree.
func (s *Subject) At(path gate.Path) (gate.State, error) { return s.judged().At(path) }

// against fixes the base, and takes policy and lenses from it.
func (s *Subject) against(base Base) {
	s.Base = func() (Base, error) { return base, nil }
	s.PolicyFrom = Source{base.Tip, base.Name}
	s.LensFrom = func() (Source, error) { return s.PolicyFrom, nil }
}

// ready loads the policy and seats the judge, once the trees and files are known.
func (s *Subject) ready() (err error) {
	if s.Settings, err = s.Policy(s.PolicyFrom); err != nil {
		return err
	}
	if s.LensFrom == nil {
		s.LensFrom = sync.OnceValues(func() (Source, error) { return s.LensSource(s.Head) })
	}
	s.LensSet = sync.OnceValues(func() (lenses.Set, error) {
		from, err := s.LensFrom()
		if err != nil {
			return lenses.Set{}, err
		}
		return s.Lenses(from)
	})
	if s.facts = newFacts(s); s.excerpts != nil {
		s.excerpts.facts = s.facts
	}
	s.Records = s.Notes.View(sync.OnceValues(s.trust))
	s.Judge = gate.NewJudge(gatePolicy(s.Settings), s.judged(), s.Records)
	s.Question.Change = &gate.Change{Base: s.From, Files: s.Files}
	if len(s.heads) > 1 {
		if s.Question.Change.Files, err = s.merged(); err != nil {
			return err
		}
	}
	return s.checkRoles()
}

func (s *Subject) checkRoles() error {
	for _, rule := range s.Settings.Gate.Paths {
		if len(rule.Roles) == 0 {
			continue
		}
		set, err := s.LensSet()
		if err != nil {
			return err
		}
		if err := set.Check(rule.Roles...); err != nil {
			return fault.Usage.Errorf("%s: %w", s.Settings.Source.Name, err)
		}
	}
	return nil
}

// merged returns the files of a merge as they are to be judged. One that differs from git's own result is measured
// from the base, as check will measure it. Keeping our side of a conflict is such a file, though it equals HEAD.
func (s *Subject) merged() ([]gate.Step, error) {
	auto, err := s.facts.replay()
	if err != nil || auto == nil {
		return s.Files, err
	}
	edited, err := s.facts.Since(auto.Tree)
	if err != nil {
		return nil, fmt.Errorf("compare with git's own merge: %w", err)
	}
	base, err := s.Base()
	if err != nil {
		return nil, err
	}
	byPath := map[gate.Path]gate.Step{}
	for _, f := range s.Files {
		byPath[f.Path] = f
	}
	for _, path := range auto.Conflicted {
		edited = append(edited, gate.Step{Path: gate.Path(path)})
	}
	for _, e := range edited {
		from := base.Fork
		if !base.Shipped || from == "" {
			if _, staged := byPath[e.Path]; staged {
				continue
			}
			from = s.heads[1]
		}
		old, oldErr := s.facts.In(from, e.Path)
		now, nowErr := s.facts.At(e.Path)
		if err := cmp.Or(oldErr, nowErr); err != nil {
			return nil, err
		}
		if old != now {
			byPath[e.Path] = gate.Step{Path: e.Path, Old: old, New: now}
		}
	}
	var files []gate.Step
	for _, f := range byPath {
		files = append(files, f)
	}
	slices.SortFunc(files, func(a, b gate.Step) int { return cmp.Compare(a.Path, b.Path) })
	return files, nil
}

// Try puts a lens on trial: it alone is needed, and nothing that follows is written to the notes.
func (s *Subject) Try(set lenses.Set, role string) {
	trial := *s.Workspace
	trial.Notes = s.Notes.Trial()
	s.Workspace, s.LensSet = &trial, func() (lenses.Set, error) { return set, nil }
	policy := s.Judge.Policy
	policy.MinRoles, policy.MinModels = 0, 0
	policy.Rules = []gate.Rule{{Match: gate.NewPatterns("*"), Roles: []string{role}}}
	s.facts.hashes = func() ([]gate.Lens, error) { return set.Hashes(), nil }
	s.Records = s.Notes.View(func() (notes.Trust, error) { return nil, nil })
	s.Judge = gate.NewJudge(policy, s.judged(), s.Records)
}

// PolicySource says where the policy in force was read.
func (s *Subject) PolicySource() string { return policySource(s.Settings) }

// Again returns the command line that reviews the subject under its task.
func (s *Subject) Again() string {
	command, paths, _ := strings.Cut(s.Command(), " -- ")
	return strings.TrimSuffix(command+s.TaskFlag()+" -- "+paths, " -- ")
}
