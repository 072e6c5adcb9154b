package overview

import (
	"slices"
	"strings"

	"gitreview/gate"
	"gitreview/internal/change"
	"gitreview/internal/ledger"
	"gitreview/internal/subject"
	"gitreview/lenses"
)

// Change is a page of the files that an iteration reviewed.
type Change struct {
	Files     []File
	From, To  int // the page is the files [From, To)
	Total     int
	Problem   string    // why there are no files
	Elsewhere []Finding // about no file of this page
}

// File is one file's diff, with credentials masked.
type File struct {
	gate.Step
	lenses.Shown
	Hunks          []change.Hunk
	Rows           int // how many of the hunks' rows to show
	Cut            int // and how many that leaves out
	Added, Removed int
	Hidden         string // why there is no diff
	Findings       []Placed
}

// Placed is a finding at the lines that it is about in a file's new content. They are 0 where that is not known.
type Placed struct {
	Finding
	Start, End int
}

// What a page holds at the most.
const (
	contextLines = 3
	filesPerPage = 50
	rowsPerPage  = 3000 // no further file is begun
	rowsPerFile  = 2000
	bytesPerFile = 1 << 20
)

func readChange(w *subject.Workspace, it *Iteration, from int) (c Change) {
	c.Elsewhere = slices.Clone(it.Findings)
	s, err := w.Recorded(it.Iteration, ledger.Files(w, it.Diff))
	var lists [][]string
	if err == nil {
		lists, err = s.NeverSend()
	}
	switch {
	case err != nil:
		c.Problem = err.Error()
		return c
	case len(s.Files) == 0:
		c.Problem = "the list of its files is not in this repository"
		return c
	}
	if policy, err := w.Policy(subject.Source{ID: s.Tree}); err == nil { // the change may itself add to the list
		lists = append(lists, policy.Review.NeverSend)
	}
	withheld, steps := subject.Withhold(lists), units(s)
	c.Total, c.From = len(steps), min(from, len(steps))
	rows := 0
	for c.To = c.From; c.To < c.Total && len(c.Files) < filesPerPage && rows < rowsPerPage; c.To++ {
		f := readFile(s, steps[c.To], withheld)
		c.Elsewhere = slices.DeleteFunc(c.Elsewhere, f.place)
		c.Files, rows = append(c.Files, f), rows+f.Rows
	}
	if err := s.Judge.Err(); err != nil {
		return Change{Problem: err.Error(), Elsewhere: it.Findings}
	}
	return c
}

// units joins the two halves of each rename, where the trees are here to tell.
func units(s *subject.Subject) (steps []gate.Step) {
	for _, f := range s.Files {
		unit := f
		if s.Tree != "" && s.Kind != subject.Patch {
			unit = s.Judge.Unit(s.Question.Change, f)
		}
		if unit.Path == f.Path {
			steps = append(steps, unit)
		}
	}
	return steps
}

func readFile(s *subject.Subject, step gate.Step, withheld subject.Withheld) File {
	f := File{Step: step}
	gone := func(state gate.State) bool { return state != gate.Absent && !state.Submodule() && !s.Holds(state.ID()) }
	switch {
	case withheld.Match(step.Path) || withheld.Match(step.OldPath()):
		f.Hidden = "This file is listed under never_send, so its contents are not shown."
	case strings.HasPrefix(step.Old.ID(), gate.Excerpted) || strings.HasPrefix(step.New.ID(), gate.Excerpted):
		f.Hidden = "This came from a patch, and a patch is not kept."
	case gone(step.Old) || gone(step.New):
		f.Hidden = "These contents are no longer in this repository. They were never committed and have been pruned, or they are in another clone."
	case s.Judge.Size(step) > bytesPerFile:
		f.Hidden = "This file is over 1 MiB, too large to show here."
	case s.Judge.Opaque(step.Path, step.New) || step.New == gate.Absent && s.Judge.Opaque(step.Path, step.Old):
		f.Hidden = "This is a binary file."
	default:
		f.Shown = lenses.Show(s.Judge, step)
		f.Hunks = f.Diff.Hunks(contextLines)
	}
	for _, e := range f.Edits {
		f.Added, f.Removed = f.Added+e.NewEnd-e.New, f.Removed+e.OldEnd-e.Old
	}
	rows := f.Removed
	for _, h := range f.Hunks {
		rows += h.NewEnd - h.New
	}
	f.Rows, f.Cut = min(rows, rowsPerFile), max(0, rows-rowsPerFile)
	return f
}

// place takes a finding if it is about this file.
func (f *File) place(finding Finding) bool {
	placed := Placed{Finding: finding}
	i := slices.IndexFunc(finding.Dossier.Anchors, func(a gate.Anchor) bool { return a.Path == f.Path && a.State == f.New })
	switch {
	case i >= 0:
		placed.Start, placed.End = finding.Dossier.Anchors[i].Start, finding.Dossier.Anchors[i].End
	case finding.File != f.Path && finding.File != f.OldPath():
		return false
	case finding.Automatic() && finding.State != gate.Fixed:
		placed.Start, placed.End = finding.LineStart, finding.LineEnd
	}
	f.Findings = append(f.Findings, placed)
	return true
}
