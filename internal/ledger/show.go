package ledger

import (
	"cmp"
	"slices"

	"gitreview/gate"
	"gitreview/internal/fault"
	"gitreview/internal/git"
	"gitreview/internal/subject"
	"gitreview/notes"
)

// Shown is one finding or one diff's record.
type Shown struct {
	V int `json:"v"`
	*FindingHistory
	*Record
}

// FindingHistory is a finding with all that was said of it.
type FindingHistory struct {
	gate.Finding
	Raises      []gate.Raise      `json:"raises"`
	Validations []gate.Validation `json:"validations"`
	Fixes       []gate.Fix        `json:"fixes"`
	Decisions   []gate.Decision   `json:"decisions"`
}

// Record is what the notes hold on one diff id.
type Record struct {
	ID string `json:"diff"`
	notes.Diff
	Files    []gate.Path    `json:"files"`
	Findings []gate.Finding `json:"findings"`
	Rating   *gate.Rating   `json:"rating"` // of the findings as they stand now
	// Unsigned lists, where the policy requires signatures, the files that signed records do not cover. With any, no stamp is shown.
	Unsigned []gate.Path `json:"unsigned,omitempty"`
}

// Show returns a finding, or the record of a diff id or a commit. With no name it is the staged change's record,
// else that of the task's latest iteration.
func Show(w *subject.Workspace, name string) (*Shown, error) {
	if name == "" {
		id, err := current(w)
		if err != nil {
			return nil, err
		}
		return record(w, id)
	}
	findings, err := Find(w, []string{name})
	if err == nil {
		f := findings[0]
		return &Shown{V: 1, FindingHistory: &FindingHistory{f, f.Dossier.Raises, append([]gate.Validation{}, f.Dossier.Validations...), append([]gate.Fix{}, f.Dossier.Fixes...), InOrder(f.Dossier.Decisions)}}, nil
	}
	if fault.KindOf(err) != fault.Usage {
		return nil, err
	}
	id, err := resolveDiff(w, name)
	if err != nil {
		return nil, err
	}
	return record(w, id)
}

// InOrder returns decisions with each after those that it supersedes; never nil.
func InOrder(decisions []gate.Decision) []gate.Decision {
	decisions = append([]gate.Decision{}, decisions...)
	slices.SortFunc(decisions, func(a, b gate.Decision) int { return len(a.Supersedes) - len(b.Supersedes) })
	return decisions
}

func current(w *subject.Workspace) (string, error) {
	if s, err := w.Commit(); err == nil && len(s.Files) > 0 {
		id, err := s.DiffID()
		if records, _ := w.Notes.Note(id); len(records) > 0 || err != nil {
			return id, err
		}
	}
	code, err := w.Task()
	if err != nil {
		return "", err
	}
	task, err := w.Notes.Task(code, 1)
	last, ok := task.Last()
	if !ok && err == nil {
		err = fault.Usage.Errorf("task %s has no review to show; run git review --staged", code)
	}
	return last.Diff, err
}

// Files returns the files of a diff id, if its manifest is here.
func Files(w *subject.Workspace, diff string) []gate.Step {
	if !w.Repo.Has(diff) {
		return nil
	}
	manifest, _ := w.Repo.Blob(diff)
	return notes.Key(manifest).Files()
}

func record(w *subject.Workspace, id string) (*Shown, error) {
	diff, err := w.Notes.Diff(id)
	if err != nil {
		return nil, err
	}
	if len(diff.Iterations)+len(diff.Attempts)+len(diff.Bypasses)+len(diff.Raises) == 0 {
		return nil, fault.Usage.Errorf("diff %s has no record of its own; git review log shows what covers each commit", id)
	}
	diff.Iterations, diff.Stamps = notes.Fold(diff.Iterations), append([]notes.Stamp{}, diff.Stamps...)
	r := &Record{ID: id, Diff: diff, Files: []gate.Path{}}
	for _, f := range Files(w, id) {
		r.Files = append(r.Files, f.Path)
	}
	if r.Unsigned, err = unsigned(w, r); err != nil {
		return nil, err
	} else if len(r.Unsigned) > 0 {
		r.Stamps = []notes.Stamp{}
	}
	var ids []string
	for _, raise := range diff.Raises {
		ids = append(ids, raise.Finding)
	}
	for _, it := range diff.Iterations {
		ids = slices.Concat(ids, it.Open, it.Fixed)
	}
	if r.Findings, err = findAll(w, ids); len(diff.Iterations) > 0 {
		r.Rating = new(gate.Rate(r.Findings))
	}
	return &Shown{V: 1, Record: r}, err
}

// unsigned asks the gate, since even a signed stamp may rest on credits from before the policy.
func unsigned(w *subject.Workspace, r *Record) (paths []gate.Path, err error) {
	if trust, err := Counted(w).Trust(); trust == nil || len(r.Iterations) == 0 {
		return nil, err
	}
	it := r.Iterations[0]
	if !w.Repo.Has(it.Tree) || !w.Repo.Has(it.Base) { // never committed, and so of no weight in any check
		return r.Files, nil
	}
	s, err := w.OfCommit(git.Commit{Tree: it.Tree, Parents: []string{it.Base}}, Files(w, r.ID), nil)
	if err != nil {
		return nil, err
	}
	v, err := s.Judge.Decide(s.Question)
	for _, f := range v.In(gate.Missing) {
		paths = append(paths, f.Path)
	}
	return paths, err
}

// findAll is Find for ids that records name. A clone may lack some of them, and those are left out.
func findAll(w *subject.Workspace, ids []string) (findings []gate.Finding, err error) {
	slices.Sort(ids)
	ids = slices.DeleteFunc(slices.Compact(ids), func(id string) bool {
		d, failed := w.Notes.Dossier(id)
		err = cmp.Or(err, failed)
		return len(d.Raises) == 0
	})
	if err == nil && len(ids) > 0 {
		findings, err = Find(w, ids)
	}
	gate.Sort(findings)
	return append([]gate.Finding{}, findings...), err
}
