package view

import (
	"fmt"
	"slices"
	"strings"

	"gitreview/internal/checkpoint"
	"gitreview/internal/loop"
	"gitreview/internal/render"
)

// Loop writes each round's story, the blockers that are left, and how the loop ended.
func Loop(p *render.Page, r *loop.Result) {
	if r.Start != nil {
		p.Line("%s", p.In(render.Strong, "Review of the %s", r.Start.Label))
		loopReview(p, r.Start)
	}
	for _, round := range r.Rounds {
		loopRound(p, round)
	}
	verified(p, r.Verify, "--verify failed on the last commit")
	Findings(p, r.Blockers, true)
	if r.Stopped == loop.Clean {
		p.Line("%s", p.In(render.Good, "✓ Clean after %s of fixing", render.Count(len(r.Rounds), "round")))
	} else {
		p.Line("%s", p.In(render.Bad, "✗ Not clean: stopped (%s) after %s of fixing, with %s open", strings.ReplaceAll(r.Stopped, "_", " "),
			render.Count(len(r.Rounds), "round"), render.Count(len(r.Blockers), "blocker")))
	}
	detail(p, "", fmt.Sprintf("task %s · about %d input tokens", r.Task, r.Tokens))
	if r.Recover != "" {
		p.Gap()
		p.Line("The last fix is not in your files. It is saved as %s. To get it:", r.Saved)
		p.Line("  %s", r.Recover)
	}
	Next(p, r.Next)
}

func loopRound(p *render.Page, r *loop.Round) {
	if r.Reused {
		heading(p, "Round %d: the fix that an earlier run saved", r.N)
	} else {
		heading(p, "Round %d: %s to the fixer (%.1fs)", r.N, render.Count(len(r.Given), "blocker"), r.Seconds)
	}
	lastLines(p, "It said:", r.Said)
	names(p, "It changed: ", r.Files)
	names(p, "Dropped, as a fixer may not change them: ", r.Dropped)
	verified(p, r.Verify, "--verify failed, so the fix was not kept")
	if r.Review != nil {
		loopReview(p, r.Review)
	}
}

func verified(p *render.Page, v *loop.Verified, failure string) {
	if v != nil && v.Passed {
		detail(p, "", "--verify passed")
	} else if v != nil {
		p.Prose(2, render.Warn, "", failure)
		lastLines(p, "It printed:", v.Output)
	}
}

func loopReview(p *render.Page, m *checkpoint.Made) {
	for _, f := range m.Findings {
		switch {
		case f.Blocking:
			p.Line("  open   %s  P%d %s  %s", f.ID, f.Priority, p.In(render.Code, "%s", f.Where()), f.Title)
		case slices.Contains(m.Fixed, f.ID):
			p.Line("  fixed  %s  P%d %s  %s", f.ID, f.Priority, p.In(render.Code, "%s", f.Where()), f.Title)
		}
	}
	for _, text := range m.Errors {
		p.Prose(2, render.Warn, "", text)
	}
	detail(p, "", roundLine(m.Report))
	if seen := seenBy(m.Roles, m.Models); seen != "" && !m.ChecksOnly {
		detail(p, "", "seen by "+seen+callsLine(m.Report))
	}
	if c := m.Checkpoint; c != nil {
		p.Line("  checkpoint %d %s %s", c.N, p.In(render.Code, "%s", render.Short(c.Commit)), c.Subject)
	}
}

// lastLines writes the end of what a program printed.
func lastLines(p *render.Page, label, text string) {
	const most = 10
	if lines := strings.Split(text, "\n"); text != "" {
		detail(p, "", label)
		p.Prose(4, render.Faint, "", strings.Join(lines[max(0, len(lines)-most):], "\n"))
	}
}
