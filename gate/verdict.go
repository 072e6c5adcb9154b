package gate

import "slices"

// Question is what to decide about a change.
type Question struct {
	Change *Change
	// Ship asks whether the change may ship. Otherwise it is a commit on a branch, and a file may also be covered
	// from where the branch began, be back at that content, or be as git itself merged it.
	Ship bool
	// Forgive lets small follow-ups through.
	Forgive bool
	// Waive lets waivers stand in for coverage, if the policy allows them. A review does not: it is what they put off.
	Waive bool
	// Floor is demanded of every file, on top of the policy.
	Floor Need
	// Search says how far to look for findings.
	Search Search
}

// What became of a file.
const (
	Missing   = "missing"   // not seen by enough roles or models
	Covered   = "covered"   // seen, or in no need of it
	Skipped   = "skipped"   // not for a model to read
	Unchanged = "unchanged" // back at the base's content, or as git merged it
	Waived    = "waived"    // let through unseen, on someone's word
	FollowUp  = "follow-up" // a few unseen lines away from what was seen
)

// FileVerdict is the decision on one file.
type FileVerdict struct {
	Path    Path
	State   string
	Reason  string // for Skipped
	Need    Need
	Cover   Cover
	Lacking []string // for Missing: roles that would mend it
	Waivers []Waiver // for Waived
}

// Verdict is the gate's decision. The zero value refuses.
type Verdict struct {
	Passed        bool
	Files         []FileVerdict
	Findings      []Finding // the most pressing first
	FollowUpLines int
}

// Decide is the one decision behind review, hooks and check. An error means that it could not be made.
func (j *Judge) Decide(q Question) (Verdict, error) {
	var v Verdict
	j.records.Expect(q.Change.Files)
	for _, f := range q.Change.Files {
		v.Files = append(v.Files, j.decideFile(q, f))
	}
	if q.Forgive && j.Policy.TrivialLines > 0 && len(v.In(Missing)) > 0 {
		v.FollowUpLines = j.forgive(q, v.Files)
	}
	v.Findings = j.Findings(q)
	missing := len(v.In(Missing)) > 0
	if missing && q.Search != Everywhere { // a review can earn anew what an unreadable record may have held
		j.keep(j.doubt)
	}
	if j.err != nil {
		return Verdict{}, j.err
	}
	v.Passed = !missing && len(v.Blockers()) == 0
	return v, nil
}

func (j *Judge) decideFile(q Question, f Step) FileVerdict {
	need := j.Policy.Need(f.Path)
	need.MinRoles, need.MinModels = max(need.MinRoles, q.Floor.MinRoles), max(need.MinModels, q.Floor.MinModels)
	v := FileVerdict{Path: f.Path, State: Covered, Need: need, Cover: j.edge(f)}
	if len(v.Cover.Seats) > 0 && need.MetBy(v.Cover) {
		return v
	}
	if v.Reason = j.Skip(f); v.Reason != "" {
		v.State = Skipped
		return v
	}
	seen := func(c Cover) bool { return len(c.Seats) > 0 && need.MetBy(c) }
	if q.Search == Blockers { // the hook asks only whether it is enough, not who looked
		seen = need.MetBy
	}
	if v.Cover = j.Cover(q, f, seen); need.MetBy(v.Cover) {
		return v
	}
	if v.State = Unchanged; !j.Unchanged(q, f) {
		v.State, v.Lacking = Missing, j.Lacking(need, v.Cover.Roles())
		if v.Waivers = j.waivers(q, f, need); len(v.Waivers) > 0 {
			v.State, v.Lacking = Waived, nil
		}
	}
	return v
}

// Cover returns who has seen a file of the change. It stops looking when that is enough.
func (j *Judge) Cover(q Question, f Step, enough Enough) Cover {
	c := j.fileCover(q.Change, f, enough)
	if !enough.by(c) && !q.Ship {
		b := j.branch().Change
		if whole, ok := b.File(f.Path); ok {
			c = c.or(j.fileCover(b, whole, enough))
		}
	}
	return c
}

// Seen returns a verdict with each file's whole cover. Decide stops looking at enough; a report says all.
func (j *Judge) Seen(q Question, v Verdict) Verdict {
	v.Files = slices.Clone(v.Files)
	for i, f := range q.Change.Files {
		if state := v.Files[i].State; state != Skipped && state != Unchanged {
			v.Files[i].Cover = v.Files[i].Cover.or(j.Cover(q, f, nil))
		}
	}
	return v
}

// Unchanged says whether a file of a commit holds nothing of the user's own.
func (j *Judge) Unchanged(q Question, f Step) bool {
	if q.Ship {
		return false
	}
	b := j.branch()
	if _, changed := b.Change.File(f.Path); b.Firm && !changed {
		return true
	}
	automatic, err := j.facts.Automatic(f.Path, f.New)
	j.keep(err)
	return automatic
}

// In returns the files that are in a state.
func (v Verdict) In(state string) []FileVerdict {
	return slices.DeleteFunc(slices.Clone(v.Files), func(f FileVerdict) bool { return f.State != state })
}

// Blockers returns the findings that stop the change.
func (v Verdict) Blockers() []Finding {
	return Select(v.Findings, func(f Finding) bool { return f.Blocking })
}

// Credentials returns the blockers that keep a change from being sent at all.
func (v Verdict) Credentials() []Finding {
	return Select(v.Blockers(), func(f Finding) bool { return f.Credential })
}

// Cover returns who has seen every file that needs a role; or, where none does, every file that was seen.
func (v Verdict) Cover() Cover {
	var all, optional *Cover
	for _, f := range v.Files {
		into := &all
		if f.Need.MetBy(Cover{}) {
			into = &optional
		}
		if f.State != Skipped && f.State != Unchanged {
			c := f.Cover
			if *into != nil {
				c = (*into).Then(c)
			}
			*into = &c
		}
	}
	for _, c := range []*Cover{all, optional} {
		if c != nil {
			return *c
		}
	}
	return Cover{}
}
