package view

import (
	"gitreview/internal/checks"
	"gitreview/internal/pushgate"
	"gitreview/internal/render"
	"gitreview/internal/share"
)

// Synced writes what a sync moved.
func Synced(p *render.Page, r *share.Result) {
	fetched, pushed := "Fetched ", ", pushed "
	if r.DryRun {
		fetched, pushed = "Would fetch ", ", and push "
	}
	line := fetched + render.Count(r.Fetched, "record") + " from " + r.Remote
	if !r.FetchOnly {
		line += pushed + render.Count(r.Pushed, "record")
	}
	p.Line("%s", p.In(render.Strong, "%s", line))
	names(p, "About: ", r.About)
	if len(r.Findings) > 0 {
		detail(p, "Findings: ", render.Some(r.Findings, mostFiles))
	}
	if r.Held > 0 {
		detail(p, "Kept here: ", "records about work on "+render.Count(r.Held, "file")+" that "+r.Remote+" does not have")
	}
}

// PrePush writes what the pre-push hook has to say after its first line.
func PrePush(p *render.Page, out pushgate.Outcome) {
	for _, text := range out.Notes {
		p.Line("git review: %s", checks.Mask("", text))
	}
	if out.Refused != nil {
		Check(p, out.Refused)
	}
}
