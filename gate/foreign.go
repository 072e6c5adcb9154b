package gate

import (
	"slices"
	"strings"
)

// Work names a piece of work by hashes of its branch and its task, so that a record does not give those away.
type Work []string

// WorkOf returns the work that goes by some names. Empty ones say nothing.
func WorkOf(names ...string) (w Work) {
	for _, name := range names {
		if name != "" {
			w = union(w, []string{Digest(IDDigits, "work", name)})
		}
	}
	return w
}

// Same says whether two have a branch or a task in common.
func (w Work) Same(other Work) bool {
	return slices.ContainsFunc(w, func(name string) bool { return slices.Contains(other, name) })
}

const (
	foreignNote = "it comes from other work that edits the same place; while that is unpushed, it is neither synced nor published"
	maxAfter    = 16
)

// own says whether an anchor shows that its finding was raised in this change: on its content, on a line that it
// adds, or in a round that led to it. Content that has been reviewed has anchors of its own from such rounds.
func (j *Judge) own(h hold, t trail) bool {
	switch {
	case h.Foreign:
		return false
	case h.how == atContent, t.committed[h.State.ID()], j.addsLine(h.Anchor, t):
		return true
	}
	return h.Work.Same(j.branch().Work) && len(j.edge(t.Step).Seats) == 0
}

// WorkAnchor is Anchor, with the work that it is made in and what came before it there.
func (j *Judge) WorkAnchor(f Step, start, end int) Anchor {
	a := j.Anchor(f, start, end)
	a.Work, a.After = j.branch().Work, j.after(f)
	return a
}

// after names the latest contents that a file's new one grew out of.
func (j *Judge) after(f Step) (marks []string) {
	var states []State
	for _, h := range j.steps(f) {
		states = append(states, h.New)
	}
	for _, s := range append(states[max(0, len(states)-maxAfter):], j.passed[f.Path]...) {
		if s != Absent && s.ID() != f.New.ID() {
			marks = append(marks, contentMark(s))
		}
	}
	return union(marks, nil)
}

func contentMark(s State) string { return Digest(markDigits, "content", s.ID()) }

// QuotedIn says whether some code holds the line that the anchor flags.
func (a Anchor) QuotedIn(code string) bool {
	return len(a.Lines) > 0 && slices.ContainsFunc(strings.Split(code, "\n"), func(line string) bool { return mark(line) == a.Lines[0] })
}

// later says whether an anchor is in work that was built on a file's content, and that its commits do not go through.
func (t trail) later(a Anchor) bool {
	return !t.committed[a.State.ID()] && len(a.After) > 0 && slices.Contains(a.After, contentMark(t.New))
}
