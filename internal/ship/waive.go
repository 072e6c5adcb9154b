package ship

import (
	"cmp"
	"slices"
	"time"

	"gitreview/gate"
	"gitreview/internal/fault"
	"gitreview/internal/ledger"
	"gitreview/internal/subject"
	"gitreview/notes"
)

// Waived is what a waiver was recorded for.
type Waived struct {
	V        int            `json:"v"`
	Label    string         `json:"scope"`
	Waivers  []gate.Waiver  `json:"waivers"`
	Blockers []gate.Finding `json:"blockers"` // no waiver closes these
}

// Err returns the outcome as an error with no text, or nil if the change now passes.
func (w *Waived) Err() error {
	if len(w.Blockers) == 0 {
		return nil
	}
	return fault.NotPassed.Silent()
}

// Waive lets the files of a change that lack coverage go without it, at exactly their present content. The change is
// what is staged; with a base, or with nothing staged, it is the branch.
func Waive(w *subject.Workspace, base string, staged bool, reason string) (*Waived, error) {
	reason, err := ledger.Reason(reason)
	if reason == "" {
		return nil, cmp.Or(err, fault.Usage.Errorf(`a waiver needs its reason; add --reason "..."`))
	}
	s, err := waivable(w, base, staged)
	if err != nil {
		return nil, err
	}
	if !s.Settings.Gate.AllowWaiver {
		return nil, fault.Usage.Errorf("the policy (%s) allows no waiver; review the change, or land allow_waiver = true under [gate] first", s.PolicySource())
	}
	task, err := w.Task()
	if err := cmp.Or(err, s.MustCount()); err != nil {
		return nil, err
	}
	s.Question.Waive = true
	v, err := s.Judge.Decide(s.Question)
	if err != nil {
		return nil, err
	}
	done := &Waived{V: 1, Label: s.Label, Waivers: []gate.Waiver{}, Blockers: v.Blockers()}
	now := time.Now().UTC().Format(notes.TimeFormat)
	for _, f := range v.In(gate.Missing) {
		step, _ := s.Question.Change.File(f.Path)
		done.Waivers = append(done.Waivers, gate.Waiver{Step: step, Reason: reason, By: w.Repo.Ident(), Time: now, Task: task, Base: s.From})
	}
	return done, w.Notes.Write("waive", func(b *notes.Batch) error {
		for _, waiver := range done.Waivers {
			b.Waiver(waiver)
		}
		for _, f := range gate.Select(done.Blockers, gate.Finding.Automatic) { // so that dismiss finds it
			b.Raise(f.Dossier.Raises[0])
		}
		return nil
	})
}

func waivable(w *subject.Workspace, base string, staged bool) (*subject.Subject, error) {
	if base != "" && staged {
		return nil, fault.Usage.Errorf("--staged and --base name two changes; give one")
	}
	if layout, _ := w.Repo.Layout(); base == "" && layout.Top != "" {
		if s, err := w.Select(subject.Scope{Kind: subject.Staged}); err != nil || len(s.Files) > 0 {
			return s, err
		}
	}
	if staged {
		return nil, fault.Usage.Errorf("nothing is staged; stage the change, or leave --staged out to waive the branch")
	}
	return Branch(w, base, "")
}

func waiversIn(v gate.Verdict) []gate.Waiver {
	waivers := []gate.Waiver{}
	for _, f := range v.In(gate.Waived) {
		waivers = append(waivers, f.Waivers...)
	}
	return waivers
}

// waivedFor says whether a waiver of the task stands in for its review.
func (d *Decision) waivedFor() bool {
	return slices.ContainsFunc(d.Waivers, func(w gate.Waiver) bool { return w.Task == d.Task })
}
