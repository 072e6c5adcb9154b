package view

import (
	"fmt"
	"path/filepath"
	"time"

	"gitreview/internal/jobs"
	"gitreview/internal/render"
)

// Jobs lists background runs.
func Jobs(p *render.Page, list []jobs.Job) {
	if len(list) == 0 {
		p.Line("No jobs. Start one with --detach or --wait, as in git review --staged --detach.")
		return
	}
	rows := [][]string{{"job", "state", "started", "in", "command"}}
	for _, j := range list {
		rows = append(rows, []string{j.ID, jobState(j), j.Started.Local().Format("Jan _2 15:04"), render.Clip(filepath.Base(j.Dir), 16), render.Clip(commandLine(j), 60)})
	}
	p.Table(rows)
}

// Job shows one background run.
func Job(p *render.Page, j jobs.Job) {
	p.Line("%s", p.In(render.Strong, "Job %s: %s", j.ID, jobState(j)))
	p.Line("  command  %s", commandLine(j))
	p.Line("  in       %s", j.Dir)
	p.Line("  started  %s", j.Started.Local().Format(time.DateTime))
	if !j.Ended.IsZero() {
		p.Line("  took     %v", j.Ended.Sub(j.Started).Round(100*time.Millisecond))
	}
	p.Line("  log      %s", j.Log)
	if j.State == jobs.Running || j.State == jobs.Done {
		p.Line("For its result: git review jobs wait %s", j.ID)
	}
}

func jobState(j jobs.Job) string {
	if j.Exit != nil {
		return fmt.Sprintf("%s, exit %d", j.State, *j.Exit)
	}
	return string(j.State)
}

func commandLine(j jobs.Job) string {
	line := "git review"
	for _, word := range j.Args {
		line += " " + render.Arg(word)
	}
	return line
}
