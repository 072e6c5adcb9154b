package gate

import (
	"slices"

	"gitreview/internal/change"
)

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

// Witnesses returns the user's edits since a seat last saw a finding open: those to the flagged file if there are
// any, else those among the fresh steps, which the seat was the first to see. With none, nothing can have fixed it.
// What a rebase brought is not an edit.
func (j *Judge) Witnesses(f Finding, base string, fresh []Step) (witnesses []Witness) {
	last, ok := f.lastOpen()
	if !ok {
		return nil
	}
	edited := fresh
	whole := j.facts.Has(last.Tree) && j.facts.Has(last.Base)
	if whole {
		since, err := j.facts.Since(last.Tree)
		j.keep(err)
		edited = slices.DeleteFunc(slices.Clone(since), func(s Step) bool {
			return s.Path != f.File && !slices.ContainsFunc(fresh, func(shown Step) bool { return shown.Path == s.Path })
		})
	}
	rebased := func(oldPath, path Path) Step {
		if !whole || last.Base == base {
			return Step{}
		}
		old, err := j.facts.In(last.Base, oldPath)
		j.keep(err)
		now, err := j.facts.In(base, path)
		j.keep(err)
		return Step{Old: old, New: now}
	}
	own := Step{Path: f.in.Path, Old: last.State, New: f.in.New}
	if !last.Attached {
		if w, ok := j.ownWitness(f, last, own, rebased(last.Path, f.in.OldPath())); ok {
			return []Witness{w}
		}
	}
	if i := slices.IndexFunc(edited, func(s Step) bool { return s.Path == f.File }); i >= 0 && last.Attached {
		edited = edited[i : i+1]
	}
	for _, s := range edited {
		if len(witnesses) == maxWitnesses || !last.Attached && (s.Path == own.Path || s.Path == last.Path) {
			continue
		}
		if w, ok := j.witness(s, j.Diff(s).Edits, rebased(s.OldPath(), s.Path)); ok {
			witnesses = append(witnesses, w)
		}
	}
	return witnesses
}

// lastOpen returns the anchor from which edits count.
func (f Finding) lastOpen() (Anchor, bool) {
	if i := slices.IndexFunc(f.holds, func(h hold) bool { return h.Open && f.Dossier.vouched(h.Anchor) }); i >= 0 {
		return f.holds[i].Anchor, true
	}
	var last Anchor
	for _, a := range f.Dossier.Anchors {
		if a.Open && a.N >= last.N && f.Dossier.vouched(a) {
			last = a
		}
	}
	return last, last.Open
}

// ownWitness describes the edit to the flagged file: at the flagged lines if there is one, else anywhere in it.
func (j *Judge) ownWitness(f Finding, last Anchor, s, rebase Step) (w Witness, ok bool) {
	now := j.hash(s.New)
	if j.here(s.Old) {
		d := j.Diff(s)
		near := slices.DeleteFunc(slices.Clone(d.Edits), func(e change.Edit) bool { return !e.Reverse().Near(last.Start-1, last.End, nearby) })
		if w, ok = j.witness(s, near, rebase); !ok {
			w, ok = j.witness(s, d.Edits, rebase)
		}
	} else {
		w, ok = Witness{Path: s.Path, Old: s.Old, New: s.New}, len(last.Lines) > 0 && !now.has(last.Lines[0])
	}
	// If flagged lines went, that was the fix, and what took their place is free to change.
	gone := func(lines []string) []string { return slices.DeleteFunc(slices.Clone(lines), now.has) }
	if w.Own = true; len(gone(last.Lines)) > 0 {
		w.Present, w.Absent = nil, gone(last.Lines)
	}
	for _, a := range f.Dossier.Anchors {
		if len(a.Lines) > 0 {
			w.Absent = union(w.Absent, gone(a.Lines[:1]))
		}
	}
	return w, ok
}

// witness describes some of a step's edits, leaving out what the base did meanwhile.
func (j *Judge) witness(s Step, edits []change.Edit, rebase Step) (Witness, bool) {
	w := Witness{Path: s.Path, Old: s.Old, New: s.New}
	if s.Old == s.New || rebase.Old == s.Old && rebase.New == s.New {
		return w, false
	}
	if !j.plain(s.Old) || !j.plain(s.New) {
		return w, true
	}
	old, now, oldBase, newBase := j.hash(s.Old), j.hash(s.New), j.hash(rebase.Old), j.hash(rebase.New)
	collect := func(marksOf func(h *hashed, from, to int) []string) bool {
		for _, e := range edits {
			for _, m := range marksOf(now, e.New, e.NewEnd) {
				if m != "" && !old.has(m) && (oldBase.has(m) || !newBase.has(m)) && len(w.Present) < maxMarks {
					w.Present = append(w.Present, m)
				}
			}
			for _, m := range marksOf(old, e.Old, e.OldEnd) {
				if m != "" && !now.has(m) && (newBase.has(m) || !oldBase.has(m)) && len(w.Absent) < maxMarks {
					w.Absent = append(w.Absent, m)
				}
			}
		}
		return len(w.Present)+len(w.Absent) > 0
	}
	lines := func(h *hashed, from, to int) []string { return h.marks[from:to] }
	pairs := func(h *hashed, from, to int) (marks []string) {
		for i := from; i <= to; i++ {
			marks = append(marks, h.pair(i))
		}
		return marks
	}
	modeChanged := s.Old.Mode() != s.New.Mode() && rebase.Old.Mode() == rebase.New.Mode()
	// Where the base moved too, a new pair of lines may be nobody's edit.
	ok := collect(lines) || rebase.Old == rebase.New && collect(pairs) || modeChanged
	return w, ok
}
