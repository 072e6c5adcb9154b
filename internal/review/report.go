package review

import (
	"slices"

	"gitreview/gate"
	"gitreview/internal/board"
	"gitreview/internal/fault"
	"gitreview/internal/subject"
	"gitreview/lenses"
)

// Report is a review's result. Its JSON form is a public interface.
type Report struct {
	V         int                `json:"v"`
	Diff      string             `json:"diff"`
	Task      string             `json:"task"`
	Iteration int                `json:"iteration"` // 0 unless the review completed
	Status    string             `json:"status"`
	Rating    *float64           `json:"rating"` // null unless the review completed
	Roles     []string           `json:"roles"`  // those that have seen every file
	Models    []string           `json:"models"`
	Files     []File             `json:"files"`
	Findings  []gate.Finding     `json:"findings"`
	Folded    int                `json:"folded"` // findings left out for their low confidence
	Fixed     []string           `json:"fixed"`  // the findings that this round closed
	Seats     []board.SeatReport `json:"seats"`

	Scope      string       `json:"scope"`
	Label      string       `json:"-"`
	Base       string       `json:"base"`
	Tree       string       `json:"tree"`
	Covered    bool         `json:"covered"` // every file has been seen as the policy needs
	GatePassed bool         `json:"gate_passed"`
	BelowBar   bool         `json:"below_bar,omitempty"`   // no blocker, but --fail-on or --fail-below fails it
	ChecksOnly bool         `json:"checks_only,omitempty"` // no model looked
	Trial      bool         `json:"trial,omitempty"`       // of a lens; nothing was recorded
	LeftOut    []gate.Path  `json:"left_out,omitempty"`
	Untracked  []string     `json:"untracked,omitempty"`
	Notices    []string     `json:"notices,omitempty"`
	Errors     []string     `json:"errors,omitempty"` // why it is incomplete
	Next       string       `json:"next"`
	Plan       []Planned    `json:"plan,omitempty"`
	Answers    []SeatAnswer `json:"answers,omitempty"`

	Spending board.Spending `json:"-"`
}

// The statuses of a review.
const (
	Pass       = "pass"
	Blocked    = "blocked"
	Incomplete = "incomplete"
	ChecksOnly = "checks_only"
	DryRun     = "dry_run"
)

// File is what became of one changed file.
type File struct {
	Path   gate.Path `json:"path"`
	State  string    `json:"state"`
	Reason string    `json:"reason,omitempty"`
}

// The states of a file, with gate.Skipped and gate.Missing.
const (
	Reviewed = "reviewed"
	Reused   = "reused"
)

// SeatAnswer is what one seat said in one call, before grounding and merging.
type SeatAnswer struct {
	gate.Source
	lenses.Answer
}

func newReport(s *subject.Subject) (r *Report, err error) {
	r = &Report{
		V: 1, Scope: s.Kind, Label: s.Label, Base: s.From, Tree: s.Tree, LeftOut: s.LeftOut, Untracked: s.Untracked,
		Roles: []string{}, Models: []string{}, Fixed: []string{}, Seats: []board.SeatReport{},
	}
	if r.Diff, err = s.DiffID(); err != nil {
		return nil, err
	}
	r.Task, err = s.Task()
	return r, err
}

func (r *run) seatAnswer(a answer) SeatAnswer {
	said := SeatAnswer{gate.Source{Model: a.seat.Model, Role: a.seat.Role}, a.Answer}
	said.Findings, said.Earlier = slices.Clone(said.Findings), slices.Clone(said.Earlier)
	texts := []*string{&said.Summary}
	for i := range said.Findings {
		f := &said.Findings[i]
		texts = append(texts, &f.Title, &f.Body, &f.Fix, &f.Evidence, &f.File)
	}
	for i := range said.Earlier {
		texts = append(texts, &said.Earlier[i].Reason)
	}
	for _, text := range texts {
		*text = r.prose(*text, 10*maxBody)
	}
	return said
}

// Fold leaves out the open findings of low confidence, and counts them.
func (r *Report) Fold() {
	shown := gate.Select(r.Findings, func(f gate.Finding) bool { return f.Confidence >= gate.Confident })
	r.Findings, r.Folded = shown, r.Folded+len(r.Findings)-len(shown)
}

// Blockers returns the open blockers of the whole branch.
func (r *Report) Blockers() []gate.Finding {
	return gate.Select(r.Findings, func(f gate.Finding) bool { return f.Blocking })
}

// Count returns how many files are in a state.
func (r *Report) Count(state string) (n int) {
	for _, f := range r.Files {
		n += count(f.State == state)
	}
	return n
}

// Bar is what fails a run. It sets the exit code, never the gate.
type Bar struct {
	FailOn    int     // the least priority that fails
	FailBelow float64 // the rating under which it fails
}

// Blockers is the usual bar.
var Blockers = Bar{FailOn: 1}

// Err returns the outcome as an error with no text, or nil for a pass. Failing comes before being incomplete.
func (r *Report) Err(bar Bar) error {
	fails := func(f gate.Finding) bool {
		return f.State == gate.Open && f.Confidence >= gate.Confident && (f.Weight() <= bar.FailOn || f.Credential && f.Blocking)
	}
	switch {
	case r.Status == DryRun:
		return nil
	case slices.ContainsFunc(r.Findings, fails), r.Rating != nil && *r.Rating < bar.FailBelow:
		return fault.NotPassed.Silent()
	case len(r.Errors) > 0:
		return fault.Undecided.Silent()
	}
	return nil
}
