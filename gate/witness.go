package gate

import (
	"slices"

	"gitreview/internal/change"
)

// Witnesses returns the user's edits that may have fixed a finding in the tree at hand. An edit at the flagged lines
// is taken to be the fix. Failing that it is all of them: those elsewhere in the file since a seat last saw it open,
// and those to other files since a seat was last asked. With none, nothing can have fixed it. What a rebase brought
// is not an edit. Fresh is what the seat is the first to see; it stands in where that earlier tree is gone.
func (j *Judge) Witnesses(f Finding, now Sighting, fresh []Step) (witnesses []Witness) {
	open, ok := f.last(func(a Anchor) bool { return a.Open })
	if !ok {
		return nil
	}
	if !open.Attached {
		w, ok, near := j.ownWitness(f, open, now)
		if near {
			return []Witness{w}
		}
		if ok {
			witnesses = append(witnesses, w)
		}
	}
	// A round that is being finished has not had its say yet.
	asked, _ := f.last(func(a Anchor) bool { return a.Open || a.Asked && (a.Tree != now.Tree || len(fresh) == 0) })
	edited := fresh
	if j.atHand(asked.Sighting) {
		var err error
		edited, err = j.facts.Since(asked.Tree)
		j.keep(err)
	}
	if i := slices.IndexFunc(edited, func(s Step) bool { return s.Path == f.File }); i >= 0 && open.Attached {
		edited = edited[i : i+1]
	}
	for _, s := range edited {
		if len(witnesses) == maxWitnesses || !open.Attached && (s.Path == f.in.Path || s.Path == open.Path || s.Path == asked.Path) {
			continue
		}
		if w, ok := j.witness(s, j.Diff(s).Edits, j.rebase(asked.Sighting, now, s)); ok {
			witnesses = append(witnesses, w)
		}
	}
	return witnesses
}

// Unasked returns the step by which the user has edited a blocker's file since a seat was last asked about it. Where
// that led back to content that is covered already, no call would be made, and nothing could ever say "fixed".
func (j *Judge) Unasked(f Finding, now Sighting) (Step, bool) {
	asked, ok := f.last(func(a Anchor) bool { return a.Open || a.Asked })
	if !ok || !f.Blocking || asked.Attached {
		return Step{}, false
	}
	if _, edited, _ := j.ownWitness(f, asked, now); !edited {
		return Step{}, false
	}
	if !j.shown(node{asked.Path, asked.State}) {
		return f.in, true
	}
	return between(node{asked.Path, asked.State}, f.in.end()), true
}

// last returns the anchor of some kind that is nearest to the present content.
func (f Finding) last(kind func(Anchor) bool) (last Anchor, ok bool) {
	counts := func(a Anchor) bool { return kind(a) && f.Dossier.vouched(a) }
	if i := slices.IndexFunc(f.holds, func(h hold) bool { return counts(h.Anchor) }); i >= 0 {
		return f.holds[i].Anchor, true
	}
	for _, a := range f.Dossier.Anchors {
		if counts(a) && a.N >= last.N {
			last, ok = a, true
		}
	}
	return last, ok
}

func (j *Judge) atHand(s Sighting) bool { return j.facts.Has(s.Tree) && j.facts.Has(s.Base) }

// rebase returns what the base did to a step's file between two sightings.
func (j *Judge) rebase(then, now Sighting, s Step) Step {
	if then.Base == now.Base || !j.facts.Has(then.Base) {
		return Step{}
	}
	old, err := j.facts.In(then.Base, s.OldPath())
	j.keep(err)
	moved, err := j.facts.In(now.Base, s.OldPath())
	j.keep(err)
	return Step{Old: old, New: moved}
}

// ownWitness describes the edit to the flagged file since an anchor, and says whether it is at the flagged lines.
func (j *Judge) ownWitness(f Finding, since Anchor, at Sighting) (w Witness, ok, near bool) {
	s, now := between(node{since.Path, since.State}, f.in.end()), j.hash(f.in.New)
	if j.here(s.Old) {
		d, rebase := j.Diff(s), j.rebase(since.Sighting, at, s)
		edits := slices.DeleteFunc(slices.Clone(d.Edits), func(e change.Edit) bool { return !e.Reverse().Near(since.Start-1, since.End, nearby) })
		if w, near = j.witness(s, edits, rebase); !near {
			w, ok = j.witness(s, d.Edits, rebase)
		}
	} else {
		w, near = Witness{Path: s.Path, Old: s.Old, New: s.New}, len(since.Lines) > 0 && !now.has(since.Lines[0])
	}
	// If flagged lines went, that was the fix, and what took their place is free to change.
	gone := func(lines []string) []string { return slices.DeleteFunc(slices.Clone(lines), now.has) }
	if w.Own = true; len(gone(since.Lines)) > 0 {
		w.Present, w.Absent = nil, gone(since.Lines)
	}
	for _, a := range f.Dossier.Anchors {
		if len(a.Lines) > 0 {
			w.Absent = union(w.Absent, gone(a.Lines[:1]))
		}
	}
	return w, ok || near, near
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
