package overview

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"gitreview/gate"
	"gitreview/internal/ledger"
	"gitreview/internal/subject"
	"gitreview/notes"
)

// Task is a task in full. Its iterations are those of one page.
type Task struct {
	Summary
	Older    bool
	Findings []Finding // the branch's blockers, and the findings of those iterations
	Unlisted int       // findings left out
	Grid     Grid
	Panels   []notes.Panel
	QA       []notes.QARun // the latest, newest first
}

// Grid is who has seen each file: of the branch, or where that has no verdict, of the latest iteration.
type Grid struct {
	Roles    []string
	Files    []gate.FileVerdict // those that lack a review first
	Unlisted int
	Problem  string // why there is none
}

const (
	mostQARuns   = 10
	notePages    = 2 // of a task's list, on one page of its history
	mostFindings = 60
	mostGridRows = 200
)

// ReadTask returns a task with one page of its history; 0 is the latest.
func ReadTask(w *subject.Workspace, name string, page int) (*Task, error) {
	history, older, err := w.Notes.Earlier(name, 0, notePages)
	if err != nil {
		return nil, err
	}
	attempts, err := w.Notes.Unfinished(name, history)
	if err != nil {
		return nil, err
	}
	if len(history.Iterations)+len(attempts) == 0 {
		return nil, cmp.Or(history.Doubt, fmt.Errorf("task %q is %w", name, ErrUnknown))
	}
	t := &Task{Older: older}
	if t.Summary, err = summarize(w, notes.Active{Name: name, Task: history, Attempts: attempts}); err != nil {
		return nil, err
	}
	if page > 0 {
		if history, t.Older, err = w.Notes.Earlier(name, page*notePages, notePages); err != nil {
			return nil, err
		}
		t.Iterations, t.Attempts = history.Iterations, nil
	}
	if t.Panels, err = w.Notes.Panels(name, 1); err != nil {
		return nil, err
	}
	if t.QA, err = w.Notes.QARuns(name, 1); err != nil {
		return nil, err
	}
	slices.Reverse(t.QA)
	t.QA = t.QA[:min(len(t.QA), mostQARuns)]
	t.Ship = shipOf(w, t.Latest)
	t.Grid = t.grid(w)
	ids := mentioned(t.Reviews()...)
	t.Unlisted = max(0, len(ids)-mostFindings)
	t.Findings, err = recall(w, ledger.Counted(w), ids[:len(ids)-t.Unlisted], t.Reviews())
	t.Findings = withBlockers(t.Findings, t.Ship)
	if d := t.Ship.Decision; d != nil {
		for _, f := range d.Blockers {
			if !slices.ContainsFunc(t.Findings, func(known Finding) bool { return known.ID == f.ID }) {
				other, failed := annotate(w, f)
				t.Findings, err = slices.Insert(t.Findings, 0, other), cmp.Or(err, failed)
			}
		}
	}
	return t, err
}

func (t *Task) grid(w *subject.Workspace) (g Grid) {
	var err error
	if t.Ship.Decision != nil {
		g.Files = t.Ship.Decision.Coverage
	} else if g.Files, err = coverage(w, t.Latest); err != nil {
		return Grid{Problem: err.Error()}
	}
	for _, f := range g.Files {
		g.Roles = slices.Concat(g.Roles, f.Cover.Roles(), f.Lacking)
		slices.Sort(g.Roles)
		g.Roles = slices.Compact(g.Roles)
	}
	slices.SortStableFunc(g.Files, func(a, b gate.FileVerdict) int {
		return cmp.Or(gate.First(a.State == gate.Missing, b.State == gate.Missing), gate.First(a.State == gate.Covered, b.State == gate.Covered))
	})
	g.Unlisted = max(0, len(g.Files)-mostGridRows)
	g.Files = g.Files[:len(g.Files)-g.Unlisted]
	return g
}

func coverage(w *subject.Workspace, it notes.Iteration) ([]gate.FileVerdict, error) {
	s, err := w.Recorded(it, ledger.Files(w, it.Diff))
	switch {
	case err != nil:
		return nil, err
	case it.Scope == subject.Patch:
		return nil, errors.New("the latest review was of a patch, which earns no coverage")
	case s.Tree == "" || len(s.Files) == 0:
		return nil, errors.New("what was last reviewed is no longer in this repository")
	}
	v, err := s.Judge.Decide(s.Question)
	if err != nil {
		return nil, err
	}
	return s.Judge.Seen(s.Question, v).Files, s.Judge.Err()
}
