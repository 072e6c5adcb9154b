package gate

import "slices"

// Fix says that a seat found a finding fixed, and by which edits. It holds wherever they are not undone.
type Fix struct {
	ID      string    `json:"-"`
	Finding string    `json:"finding"`
	Edits   []Witness `json:"edits"`
	Reason  string    `json:"reason"`
	Source
	Tree string `json:"tree"`
	Run  string `json:"run"`
	Self bool   `json:"self,omitempty"` // self-reported
}

// Witness tells whether one file still has an edit, by marks of lines, or of pairs of lines where no one line tells.
type Witness struct {
	Path    Path     `json:"path"`
	Own     bool     `json:"own,omitempty"` // it is the flagged file, wherever that has moved
	Old     State    `json:"old"`
	New     State    `json:"new"`
	Present []string `json:"present,omitempty"` // what the edit brought
	Absent  []string `json:"absent,omitempty"`  // what it took away
}

const (
	maxMarks     = 32 // of each kind, in one witness
	maxWitnesses = 16
)

// holdingFix returns a fix that holds where the finding applies.
func (j *Judge) holdingFix(f Finding) *Fix {
	superseded := f.Dossier.superseded()
	for i, fix := range f.Dossier.Fixes {
		contested := slices.ContainsFunc(f.Dossier.Anchors, func(a Anchor) bool { return a.Open && a.Tree == fix.Tree })
		voided := slices.ContainsFunc(f.holds, func(h hold) bool { return h.how != samePlace && slices.Contains(h.Voids, fix.ID) })
		undone := slices.ContainsFunc(fix.Edits, func(w Witness) bool { return j.undone(f, w) })
		if len(fix.Edits) > 0 && j.trusts(fix.Self) && !superseded[fix.ID] && !contested && !voided && !undone {
			return &f.Dossier.Fixes[i]
		}
	}
	return nil
}

func (j *Judge) undone(f Finding, w Witness) bool {
	now := f.in.New
	if !w.Own {
		now = j.at(w.Path)
	}
	switch {
	case now == w.New:
		return false
	case now == w.Old, w.Old.Mode() != w.New.Mode() && now.Mode() == w.Old.Mode():
		return true
	case len(w.Present)+len(w.Absent) == 0:
		return w.Old.Mode() == w.New.Mode() // nothing to tell by, unless the mode was the fix
	}
	h := j.hash(now)
	if slices.ContainsFunc(w.Absent, h.has) {
		return true
	}
	// What was added to make the flagged lines safe matters only for as long as they are there.
	return slices.ContainsFunc(w.Present, func(m string) bool { return !h.has(m) }) && j.stillThere(f)
}

func (j *Judge) stillThere(f Finding) bool {
	h := j.hash(f.in.New)
	return slices.ContainsFunc(f.Dossier.Anchors, func(a Anchor) bool { return a.Open && (len(a.Lines) == 0 || h.has(a.Lines[0])) })
}

// pair marks the lines on both sides of the boundary before line i, byte for byte.
func (h *hashed) pair(i int) string {
	var above, below string
	if i > 0 {
		above = h.lines[i-1]
	}
	if i < len(h.lines) {
		below = h.lines[i]
	}
	return "p" + Digest(markDigits-1, "pair", above, below)
}

func (h *hashed) has(m string) bool {
	if m == "" || m[0] != 'p' {
		return h.count[m] > 0
	}
	if h.pairs == nil {
		h.pairs = map[string]bool{}
		for i := range len(h.lines) + 1 {
			h.pairs[h.pair(i)] = true
		}
	}
	return h.pairs[m]
}

// HoldingFix returns the id of the fix that closes the finding here, or "".
func (f Finding) HoldingFix() string {
	if f.fix == nil {
		return ""
	}
	return f.fix.ID
}

// FixedIn says whether it was in this very tree that a seat found the finding fixed.
func (f Finding) FixedIn(tree string) bool { return f.fix != nil && f.fix.Tree == tree }
