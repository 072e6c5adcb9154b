package gate

import "slices"

// SelfReported is the model id of every agent that reports on a change itself, so that no number of them makes two models.
const SelfReported = "self-reported"

// CountingSelf returns a judge of the same tree that counts self-reported credits and fixes, or does not, whatever
// the policy says. It keeps its own Err.
func (j *Judge) CountingSelf(allow bool) *Judge {
	other := *j
	other.Policy.AllowSelfReview = allow
	other.Refresh()
	return &other
}

// trusts says whether a record counts, given whether it is self-reported.
func (j *Judge) trusts(self bool) bool { return !self || j.Policy.AllowSelfReview }

// Spans returns the shortcuts to a file's new content that its credits justify and the records lack. They carry
// coverage over a later squash, and over a rebase, which leaves no blob id as it was. One that needs a
// self-reported credit is self-reported too.
func (j *Judge) Spans(q Question, f Step) []Credit {
	if !j.Policy.AllowSelfReview {
		return j.spans(q, f)
	}
	strict := j.CountingSelf(false)
	spans := strict.spans(q, f)
	j.keep(strict.Err())
	for _, span := range j.spans(q, f) {
		if !slices.ContainsFunc(spans, func(earned Credit) bool { return earned.Step == span.Step && !span.beyond(earned.Cover) }) {
			span.Self = true
			spans = append(spans, span)
		}
	}
	return spans
}

// Reliance is what a verdict owes to self-reported records.
type Reliance struct {
	Files []Path   `json:"files"` // without them these would be uncovered
	Fixed []string `json:"fixed"` // and these blockers open
}

// Reliance returns what would be missing from a verdict if self-reported records did not count; nil for nothing.
func (j *Judge) Reliance(q Question, v Verdict) (*Reliance, error) {
	if !j.Policy.AllowSelfReview {
		return nil, nil
	}
	strict, err := j.CountingSelf(false).Decide(q)
	r, blockers := &Reliance{Files: []Path{}, Fixed: []string{}}, v.Blockers()
	for i, f := range strict.Files {
		if f.State == Missing && v.Files[i].State != Missing {
			r.Files = append(r.Files, f.Path)
		}
	}
	for _, f := range strict.Blockers() {
		if !slices.ContainsFunc(blockers, func(open Finding) bool { return open.ID == f.ID }) {
			r.Fixed = append(r.Fixed, f.ID)
		}
	}
	if len(r.Files)+len(r.Fixed) == 0 {
		return nil, err
	}
	return r, err
}
