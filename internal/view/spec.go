package view

import (
	"fmt"

	"gitreview/internal/render"
	"gitreview/internal/spec"
)

// Specs lists specs under review.
func Specs(p *render.Page, entries []spec.Entry) {
	if len(entries) == 0 {
		p.Line("No specs. Add one with git review spec add FILE.md.")
		return
	}
	for _, e := range entries {
		state := fmt.Sprintf("%d open, %d resolved", e.Open, e.Resolved)
		if e.Pending > 0 {
			state += fmt.Sprintf(", %d not submitted", e.Pending)
		}
		if e.Queued > 0 {
			state += fmt.Sprintf(", %s for git review spec watch", render.Count(e.Queued, "submission"))
		}
		if e.Missing {
			state += "; the file is missing"
		}
		p.Line("%s  %s", p.In(render.Strong, "%s", e.Path), state)
		if e.URL != "" {
			p.Line("  %s", p.In(render.Code, "%s", e.URL))
		}
	}
	if entries[0].URL == "" {
		p.Line("The server is not running. To start it: git review spec start")
	}
}

// Imported says what an import of comments did.
func Imported(p *render.Page, done spec.Imported) {
	p.Line("Imported %s; %d already there.", render.Count(done.Added, "comment"), done.Known)
	if done.Replies > 0 {
		p.Line("New replies to those: %d.", done.Replies)
	}
	if done.Outdated > 0 {
		p.Line("Outdated, since their text is not in the spec: %d.", done.Outdated)
	}
}
