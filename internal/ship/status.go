package ship

import (
	"cmp"
	"slices"

	"gitreview/gate"
	"gitreview/hooks"
	"gitreview/internal/subject"
)

// Status is where the staged change stands.
type Status struct {
	V          int            `json:"v"`
	Task       string         `json:"task"`
	Iterations int            `json:"iterations"`
	Diff       string         `json:"diff"` // empty if nothing is staged
	Passed     bool           `json:"passed"`
	Files      []FileStatus   `json:"files"`
	Findings   []gate.Finding `json:"findings"` // the branch's open blockers, and open advice on the staged files
	Gate       hooks.Status   `json:"gate"`
	Policy     string         `json:"policy"`
	Notices    []string       `json:"notices,omitempty"`
	Next       string         `json:"next"`
}

// FileStatus is one staged file.
type FileStatus struct {
	Path    gate.Path `json:"path"`
	State   string    `json:"state"`
	Reason  string    `json:"reason,omitempty"`
	Roles   []string  `json:"roles"`
	Lacking []string  `json:"lacking,omitempty"`
}

// ReadStatus says whether the gate would let the staged change in, and what to do next.
func ReadStatus(w *subject.Workspace) (*Status, error) {
	s, err := w.Select(subject.Scope{Kind: subject.Staged})
	if err != nil {
		return nil, err
	}
	s.Question.Forgive, s.Question.Waive = true, true
	commit, err := s.Judge.Decide(s.Question)
	if err != nil {
		return nil, err
	}
	st := &Status{V: 1, Passed: commit.Passed, Files: []FileStatus{}, Policy: s.PolicySource(), Notices: s.Differences()}
	for _, f := range commit.Files {
		st.Files = append(st.Files, FileStatus{f.Path, f.State, f.Reason, f.Cover.Roles(), f.Lacking})
	}
	s.Question.Search = gate.Everywhere
	st.Findings = gate.Select(s.Judge.Findings(s.Question), func(f gate.Finding) bool {
		_, staged := s.Question.Change.File(f.AppliesTo())
		return f.Blocking || staged && f.State == gate.Open && f.Confidence >= gate.Confident
	})
	var errs [4]error
	st.Task, errs[0] = w.Task()
	st.Gate, errs[1] = hooks.Inspect(w.Dir)
	task, err := s.Records.Task(st.Task, 2)
	if st.Iterations = task.Total; len(s.Files) > 0 {
		st.Diff, errs[2] = s.DiffID()
	}
	st.Next, errs[3] = st.next(s, commit)
	return st, cmp.Or(s.Judge.Err(), err, cmp.Or(errs[:]...))
}

func (st *Status) next(s *subject.Subject, commit gate.Verdict) (string, error) {
	blocker := slices.IndexFunc(st.Findings, func(f gate.Finding) bool { return f.Blocking })
	switch {
	case len(commit.In(gate.Missing)) > 0:
		return "git review --staged", nil
	case commit.Passed && len(st.Files) > 0:
		return "git commit", nil
	case blocker >= 0:
		return "fix the blockers, stage the fix and run git review --staged; if one is wrong: git review dismiss " + st.Findings[blocker].ID + ` --reason "..."`, nil
	}
	edited, err := s.Repo.Uncommitted()
	if len(edited) > 0 || err != nil {
		return "stage your edits with git add, then git review --staged", err
	}
	if base, err := s.Base(); base.Firm && base.Fork != s.Head {
		return "git review check", err
	}
	return "make a change and stage it, then git review --staged", nil
}
