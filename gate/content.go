package gate

import "slices"

// What follows asks how a finding bears on one step by itself. It needs no records, and of Facts only Read and Has.

// Adds says whether a step adds the line that an anchor in the same file flags.
func (j *Judge) Adds(s Step, a Anchor) bool {
	if a.Path != s.Path || len(a.Lines) == 0 || !j.plain(s.Old) || !j.plain(s.New) || !j.hash(s.New).has(a.Lines[0]) {
		return false
	}
	t := trail{Step: s, added: map[string][]int{}}
	marks := j.hash(s.New).marks
	for _, e := range j.Diff(s).Edits {
		for i := e.New; i < e.NewEnd; i++ {
			t.added[marks[i]] = append(t.added[marks[i]], i)
		}
	}
	return j.addsLine(a, t)
}

// Keeps says whether a content still has the edit that a witness of a fix describes.
func (j *Judge) Keeps(d Dossier, w Witness, now State) bool {
	w.Own = true
	return !j.undone(Finding{Dossier: d, in: Step{New: now}}, w)
}

// Fires says whether a built-in check raises a finding in a step.
func (j *Judge) Fires(s Step, finding string) bool {
	return slices.ContainsFunc(j.check(s), func(h hit) bool { return h.Finding == finding })
}
