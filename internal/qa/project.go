package qa

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"time"

	"gitreview/internal/checks"
	"gitreview/internal/config"
	"gitreview/internal/fault"
	"gitreview/internal/git"
	"gitreview/internal/qa/report"
	"gitreview/internal/qa/suite"
	"gitreview/internal/render"
	"gitreview/internal/subject"
	"gitreview/notes"
)

// project is the directory under test, and the repository around it.
type project struct {
	named string // as the user gave it
	dir   string // absolute
	task  string
	user  *config.User
	work  *subject.Workspace // nil outside a repository
}

func openProject(dir, task string) (p *project, err error) {
	p = &project{named: cmp.Or(dir, ".")}
	if info, err := os.Stat(p.named); err != nil || !info.IsDir() {
		return nil, fault.Usage.Errorf("%s is not a directory; give the one that holds docs/tests", p.named)
	}
	if p.work, err = subject.Open(p.named, task); err == nil {
		p.user = p.work.User
		p.task, err = p.work.Task()
	} else if git.Absent(p.named) {
		if p.task, err = subject.TaskCode(task); err == nil {
			p.user, err = config.Load()
		}
	}
	if _, absent := os.Stat(filepath.Dir(suite.SuitesDir)); err == nil && dir == "" && absent != nil && p.work != nil {
		var layout git.Layout
		layout, err = p.work.Repo.WorkTree()
		p.named = layout.Top
	}
	if err == nil {
		p.dir, err = filepath.Abs(p.named)
	}
	if err != nil {
		p.close()
		return nil, err
	}
	return p, nil
}

func (p *project) close() {
	if p.work != nil {
		p.work.Close()
	}
}

// newRecord notes what is about to be tested. Where git cannot say, the run is not claimed for a commit alone.
func (p *project) newRecord(id string) notes.QARun {
	r := notes.QARun{Task: p.task, Run: id, Time: time.Now().UTC().Format(notes.TimeFormat)}
	if p.work != nil {
		r.Commit, _ = p.work.Head()
		edited, err := p.work.Repo.Uncommitted()
		added, alsoErr := p.work.Repo.Untracked()
		r.Dirty = len(edited)+len(added) > 0 || err != nil || alsoErr != nil
	}
	return r
}

// recordedCases keeps a record small.
const recordedCases = 20

// record files the outcome under the task. Reasons and proof stay out: they hold whatever the project printed.
func (p *project) record(r notes.QARun, result *report.Report) error {
	if p.work == nil {
		return errors.New("there is no repository here")
	}
	r.SUT, r.Status = result.Kind, result.Status
	r.Passed, r.Failed, r.Blocked, r.NotRun = result.Passed, result.Failed, result.Blocked, result.NotRun
	for _, c := range result.Cases {
		if (c.Status == report.Fail || c.Status == report.Blocked) && len(r.Cases) < recordedCases {
			r.Cases = append(r.Cases, notes.QACase{Suite: c.Suite, Line: c.Line, Title: render.Clip(checks.Mask("", c.Title), 120), Status: c.Status})
		}
	}
	for _, seat := range result.Seats {
		r.Seats = append(r.Seats, seat.Use())
	}
	return p.work.Notes.Write("qa: "+r.SUT, func(b *notes.Batch) error {
		b.QARun(r)
		return nil
	})
}
