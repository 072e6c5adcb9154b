package view

import (
	"fmt"
	"strconv"
	"strings"

	"gitreview/internal/qa/report"
	"gitreview/internal/render"
	"gitreview/notes"
)

// QA writes each case's verdict with its proof, and the tally.
func QA(p *render.Page, r *report.Report) {
	styles := map[string]render.Style{report.Pass: render.Good, report.Fail: render.Bad, report.Blocked: render.Warn, report.NotRun: render.Faint}
	for _, c := range r.Cases {
		if c.Status == report.NotRun && r.Status != report.NotRun {
			continue
		}
		p.Line("%s %s  %s", p.In(styles[c.Status], "%-7s", strings.ReplaceAll(c.Status, "_", " ")), c.Title, p.In(render.Code, "%s:%d", c.Suite, c.Line))
		for _, proof := range c.Proof {
			p.Prose(4, render.Faint, "", proof)
		}
		if c.Status != report.NotRun && c.Reason != r.Error {
			detail(p, "", c.Reason)
		}
		detail(p, "Screenshot: ", c.Screenshot)
		lastLines(p, "The project printed:", c.Log)
	}
	p.Gap()
	tally := fmt.Sprintf("%d passed, %d failed, %d blocked", r.Passed, r.Failed, r.Blocked)
	switch r.Status {
	case report.NotRun:
		p.Line("%s", p.In(render.Strong, "Dry run: %s read, and none run", render.Count(len(r.Cases), r.Kind+" case")))
		return
	case report.Pass:
		p.Line("%s", p.In(render.Good, "✓ PASS: %s", tally))
	case report.Fail:
		p.Line("%s", p.In(render.Bad, "✗ FAIL: %s", tally))
	default:
		p.Line("%s", p.In(render.Warn, "? BLOCKED: %s", tally))
	}
	if r.NotRun > 0 {
		p.Prose(2, render.Warn, "", fmt.Sprintf("%d of %d cases not run, as you asked", r.NotRun, len(r.Cases)))
	}
	detail(p, "", r.Error)
	lastLines(p, "The project printed:", r.Log)
	facts := fmt.Sprintf("%s · %.1fs", r.Kind, r.Seconds)
	if r.Task != "" {
		facts = "task " + r.Task + " · " + facts
	}
	detail(p, "", facts)
}

func taskQA(p *render.Page, runs []notes.QARun) {
	if len(runs) == 0 {
		return
	}
	heading(p, "QA runs, which earn no coverage")
	rows := [][]string{{"time", "kind", "commit", "status", "passed", "failed", "blocked", "not run"}}
	for _, r := range runs {
		commit := render.Short(r.Commit)
		if r.Dirty {
			commit += "+edits"
		}
		rows = append(rows, []string{when(r.Time), r.SUT, commit, r.Status, strconv.Itoa(r.Passed), strconv.Itoa(r.Failed), strconv.Itoa(r.Blocked), strconv.Itoa(r.NotRun)})
	}
	p.Table(rows)
	for _, c := range runs[len(runs)-1].Cases {
		detail(p, "In the last run: ", fmt.Sprintf("%s %s  %s:%d", c.Status, c.Title, c.Suite, c.Line))
	}
}
