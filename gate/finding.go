package gate

import (
	"cmp"
	"slices"
)

// The states of a finding.
const (
	Open      = "open"
	Fixed     = "fixed"
	Dismissed = "dismissed"
	Refuted   = "refuted"
)

// Finding is an issue as it stands in one tree.
type Finding struct {
	ID       string `json:"id"`
	State    string `json:"state"`
	Blocking bool   `json:"blocking"`
	Claim
	Sources    []Source  `json:"sources"`
	Agreement  int       `json:"agreement"`           // how many models raised it
	New        bool      `json:"new,omitempty"`       // first raised by this run
	Note       string    `json:"note,omitempty"`      // why it is fixed, refuted, foreign, or only advice
	Dismissal  *Decision `json:"dismissal,omitempty"` // the one in force
	Credential bool      `json:"credential,omitempty"`
	Foreign    bool      `json:"foreign,omitempty"` // raised in other work, which edits the same place

	Dossier Dossier `json:"-"`
	Severe  bool    `json:"-"` // it blocks whenever it is open
	// Unconfirmed says that it is severe only for want of a second opinion on a quote that is not in the tree.
	Unconfirmed bool   `json:"-"`
	Stale       bool   `json:"-"` // it is advice, and the lines that it was about have gone
	in          Step   // the file that it applies to
	intact      bool   // the flagged lines read as they did
	holds       []hold // the anchors that apply, strongest first
	fix         *Fix   // the one that holds
}

// BuiltIn is the model that a built-in check's findings name as their source.
const BuiltIn = "builtin"

// Automatic says whether a built-in check raised the finding. Such a one is open for as long as the check fires.
func (f Finding) Automatic() bool { return len(f.Sources) > 0 && f.Sources[0].Model == BuiltIn }

// Weight is the priority at which an open finding counts: one that does not block is P2 at most.
func (f Finding) Weight() int {
	if f.Blocking {
		return max(f.Priority, 0)
	}
	return min(max(f.Priority, 2), 3)
}

// Select returns the findings that pass a test; never nil.
func Select(findings []Finding, test func(Finding) bool) []Finding {
	return slices.DeleteFunc(append([]Finding{}, findings...), func(f Finding) bool { return !test(f) })
}

// Summarize works out a finding from its records, apart from fixes, which depend on a tree. It needs a raise.
func Summarize(d Dossier) Finding {
	superseded := d.superseded()
	type standing struct {
		Raise
		refuted, severe, unconfirmed bool
		note                         string
	}
	var all []standing
	f := Finding{ID: d.Raises[0].Finding, State: Open, Dossier: d, Agreement: d.models(func(Raise) bool { return true })}
	for _, r := range d.Raises {
		s := standing{Raise: r}
		confirmed := false
		for _, v := range d.Validations {
			if v.Confidence < Confident || superseded[v.ID] {
				continue
			}
			alone := r.Unproven || d.models(func(other Raise) bool { return other.Run == r.Run }) == 1
			if confirmed = confirmed || v.Valid; !v.Valid && v.Run == r.Run && alone {
				s.refuted, s.note = true, v.Model+": "+v.Reason
			}
		}
		switch {
		case s.refuted || !r.Severe():
		case r.Aside:
			s.note = "advice only: this change neither touched nor broke that code"
		case r.Unproven && len(d.Validations) == 0:
			s.severe, s.unconfirmed = true, true
			s.note = "the code that it quotes is not in the tree, but it blocks until there is a second opinion; the next review asks for one"
		case r.Unproven && !confirmed:
			s.note = "advice only: the code that it quotes is not in the tree"
		default:
			s.severe = true
		}
		all = append(all, s)
		if !slices.Contains(f.Sources, r.Source) {
			f.Sources = append(f.Sources, r.Source)
		}
	}
	slices.SortFunc(f.Sources, func(a, b Source) int { return cmp.Or(cmp.Compare(a.Role, b.Role), cmp.Compare(a.Model, b.Model)) })
	lead := slices.MinFunc(all, func(a, b standing) int {
		return cmp.Or(First(!a.refuted, !b.refuted), First(a.severe, b.severe), First(!a.Unsigned, !b.Unsigned),
			First(!a.unconfirmed, !b.unconfirmed), First(a.Confidence >= Confident, b.Confidence >= Confident),
			cmp.Compare(a.Priority, b.Priority), cmp.Compare(b.Confidence, a.Confidence), cmp.Compare(a.Role, b.Role), cmp.Compare(a.Title, b.Title))
	})
	f.Claim, f.Severe, f.Unconfirmed, f.Note = lead.Claim, lead.severe, lead.unconfirmed, lead.note
	for _, s := range all { // an unsigned raise cannot reword a signed one, but it can make it worse
		if s.severe {
			f.Priority = min(f.Priority, s.Priority)
		}
	}
	if f.Dismissal = d.dismissal(f); f.Dismissal != nil {
		f.State = Dismissed
	} else if lead.refuted {
		f.State = Refuted
	}
	f.Blocking = f.State == Open && f.Severe
	return f
}

// Recall is Summarize for a finding that applies to no change at hand. It is fixed if it was wherever it was last seen.
func Recall(d Dossier) Finding {
	f, superseded := Summarize(d), d.superseded()
	for i, fix := range d.Fixes {
		contested := func(a Anchor) bool { return a.Open && a.Tree == fix.Tree || slices.Contains(a.Voids, fix.ID) }
		if f.State == Open && !superseded[fix.ID] && !slices.ContainsFunc(d.Anchors, contested) {
			f.close(&d.Fixes[i])
		}
	}
	return f
}

func (f *Finding) close(fix *Fix) {
	if f.fix = fix; fix != nil {
		f.State, f.Blocking, f.Note = Fixed, false, fix.Model+": "+fix.Reason
	}
}

// First orders what is true before what is false.
func First(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

// models counts those that raised a finding. A guess does not second another model.
func (d Dossier) models(among func(Raise) bool) int {
	var ids []string
	for _, r := range d.Raises {
		if among(r) && r.Confidence >= Confident {
			ids = append(ids, r.ModelID)
		}
	}
	return max(len(union(ids, nil)), 1)
}

func (d Dossier) superseded() map[string]bool {
	ids := map[string]bool{}
	for _, decision := range d.Decisions {
		for _, id := range decision.Supersedes {
			ids[id] = true
		}
	}
	return ids
}

// dismissal returns the decision that keeps a finding dismissed. Between concurrent decisions, reopening wins.
func (d Dossier) dismissal(f Finding) (found *Decision) {
	superseded := d.superseded()
	for i, decision := range d.Decisions {
		switch {
		case superseded[decision.ID]:
		case decision.Action != Dismiss:
			return nil
		case decision.Priority <= f.Priority && (decision.Severe || !f.Severe):
			found = &d.Decisions[i]
		}
	}
	return found
}

// Decide returns a decision on the finding that supersedes the earlier ones. Reopening sets aside fixes and refutations too.
func (f Finding) Decide(action string) Decision {
	d := Decision{Finding: f.ID, Action: action, Priority: f.Priority, Severe: f.Severe}
	for _, earlier := range f.Dossier.Decisions {
		d.Supersedes = append(d.Supersedes, earlier.ID)
	}
	if action == Reopen {
		for _, fix := range f.Dossier.Fixes {
			if f.fix != nil {
				d.Supersedes = append(d.Supersedes, fix.ID)
			}
		}
		for _, v := range f.Dossier.Validations {
			if !v.Valid {
				d.Supersedes = append(d.Supersedes, v.ID)
			}
		}
	}
	return d
}

// Sort puts the most pressing findings first. Agreement between models ranks a finding up.
func Sort(findings []Finding) {
	slices.SortFunc(findings, func(a, b Finding) int {
		return cmp.Or(First(a.Blocking, b.Blocking), First(a.State == Open, b.State == Open), cmp.Compare(a.Priority, b.Priority),
			cmp.Compare(b.Agreement, a.Agreement), cmp.Compare(a.File, b.File), cmp.Compare(a.LineStart, b.LineStart), cmp.Compare(a.ID, b.ID))
	})
}
