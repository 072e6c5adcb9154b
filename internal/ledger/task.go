package ledger

import (
	"cmp"
	"fmt"
	"slices"

	"gitreview/gate"
	"gitreview/internal/calllog"
	"gitreview/internal/fault"
	"gitreview/internal/subject"
	"gitreview/notes"
)

// Task is a task's history. Its JSON form is a public interface.
type Task struct {
	V          int               `json:"v"`
	Task       string            `json:"task"`
	Iterations []notes.Iteration `json:"iterations"` // the latest, unless all were asked for
	Total      int               `json:"total"`
	Panels     []notes.Panel     `json:"panels"` // they are not iterations
	QA         []notes.QARun     `json:"qa"`     // nor are these
	Hint       string            `json:"hint,omitempty"`
	Others     []string          `json:"other_tasks,omitempty"` // when none was named
	Detail     *Detail           `json:"detail,omitempty"`
}

// Detail is one iteration in full.
type Detail struct {
	notes.Iteration
	Findings    []gate.Finding       `json:"findings"`
	Transcripts []calllog.Transcript `json:"transcripts"`
}

// shownPages keeps the time that a task takes to show independent of its length: about a hundred iterations.
const shownPages = 4

// ReadTask returns the workspace's task, with iteration number detail in full unless that is 0.
func ReadTask(w *subject.Workspace, all bool, detail int) (t *Task, err error) {
	t = &Task{V: 1}
	if t.Task, err = w.Task(); err != nil {
		return nil, err
	}
	history, err := w.Notes.Task(t.Task, shownPages)
	if err == nil && len(history.Iterations) < history.Total && (all || detail != 0 && detail < history.Iterations[0].N) {
		history, err = w.Notes.Task(t.Task, notes.Every)
	}
	if err := cmp.Or(err, history.Doubt); err != nil {
		return nil, err
	}
	t.Iterations, t.Total = history.Iterations, history.Total
	pages := shownPages
	if all {
		pages = notes.Every
	}
	if t.Panels, err = w.Notes.Panels(t.Task, pages); err != nil {
		return nil, err
	}
	if t.QA, err = w.Notes.QARuns(t.Task, pages); err != nil {
		return nil, err
	}
	if t.Total == 0 || !w.Named() {
		names, err := w.Notes.Tasks(shownPages)
		if err != nil {
			return nil, err
		}
		if best, near := fault.Nearest(t.Task, names); near && t.Total+len(t.Panels)+len(t.QA) == 0 {
			t.Hint = fmt.Sprintf("did you mean %s?", best)
		}
		t.Others = slices.DeleteFunc(names, func(name string) bool { return name == t.Task })
	}
	if detail != 0 {
		t.Detail, err = t.detail(w, detail)
	}
	return t, err
}

func (t *Task) detail(w *subject.Workspace, n int) (d *Detail, err error) {
	i := slices.IndexFunc(t.Iterations, func(it notes.Iteration) bool { return it.N == n })
	if i < 0 {
		return nil, fault.Usage.Errorf("task %s has no iteration %d; it has %d", t.Task, n, t.Total)
	}
	d = &Detail{Iteration: t.Iterations[i], Transcripts: []calllog.Transcript{}}
	diff, err := w.Notes.Diff(d.Diff)
	if err != nil {
		return nil, err
	}
	var runs []string
	for _, attempt := range diff.Attempts { // an unfinished run may have earned part of it
		runs = append(runs, attempt.Runs...)
	}
	for _, run := range append(runs, d.Runs...) {
		transcripts, err := calllog.Transcripts(run)
		if err != nil {
			return nil, err
		}
		d.Transcripts = append(d.Transcripts, transcripts...)
	}
	d.Findings, err = findAll(w, slices.Concat(d.Open, d.New, d.Fixed))
	return d, err
}
