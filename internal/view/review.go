package view

import (
	"fmt"
	"slices"
	"strings"

	"gitreview/gate"
	"gitreview/internal/render"
	"gitreview/internal/review"
)

// Review writes a report. The verdict and the next step come last, where a terminal leaves them in view.
func Review(p *render.Page, r *review.Report, all bool) {
	reviewBody(p, r, all)
	Next(p, r.Next)
}

// Exchange writes what the seats would be sent in a dry run, or their own answers.
func Exchange(p *render.Page, r *review.Report) {
	answers(p, r.Answers)
	if r.Status == review.DryRun {
		plan(p, r.Plan)
	}
}

func reviewBody(p *render.Page, r *review.Report, all bool) {
	Exchange(p, r)
	Findings(p, r.Findings, all || len(r.Seats) == 0)
	Closed(p, "Fixed", gate.Select(r.Findings, func(f gate.Finding) bool { return slices.Contains(r.Fixed, f.ID) }))
	Closed(p, "Refuted by a second opinion", gate.Select(inState(r.Findings, gate.Refuted), func(f gate.Finding) bool { return f.New || all }))
	if all {
		Closed(p, "Dismissed", inState(r.Findings, gate.Dismissed))
	}
	ReviewVerdict(p, r)
}

// ReviewVerdict writes the verdict on one line, and under it what was seen and what was not.
func ReviewVerdict(p *render.Page, r *review.Report) {
	p.Line("%s", verdict(p, r))
	for _, text := range r.Errors {
		p.Prose(2, render.Warn, "", text)
	}
	detail(p, "", scopeLine(r))
	detail(p, "", roundLine(r))
	if seen := seenBy(r.Roles, r.Models); seen != "" && !r.ChecksOnly {
		detail(p, "", "seen by "+seen+callsLine(r))
	}
	var skipped, missing []string
	for _, f := range r.Files {
		if f.State == gate.Skipped {
			skipped = append(skipped, fmt.Sprintf("%s (%s)", f.Path, f.Reason))
		} else if f.State == gate.Missing && !r.ChecksOnly && r.Status != review.DryRun {
			missing = append(missing, string(f.Path))
		}
	}
	names(p, "Not reviewed: ", missing)
	names(p, "Skipped: ", skipped)
	names(p, "Left out, and still uncovered: ", r.LeftOut)
	names(p, "Untracked, and not sent (add --untracked): ", r.Untracked)
	if r.Trial {
		detail(p, "", "a trial of a lens: nothing was recorded")
	}
}

func names[S ~string](p *render.Page, label string, list []S) {
	if len(list) > 0 {
		detail(p, "", label+render.Line(render.Some(list, 10)))
	}
}

func verdict(p *render.Page, r *review.Report) render.Styled {
	blockers := render.Count(len(r.Blockers()), "blocker")
	switch {
	case r.Status == review.DryRun:
		return p.In(render.Strong, "Dry run: nothing was sent")
	case r.Status == review.Blocked && r.ChecksOnly:
		return p.In(render.Bad, "✗ Blocked: %s. Only the built-in checks ran; no model looked, and nothing was sent", blockers)
	case r.Status == review.Blocked:
		return p.In(render.Bad, "✗ Blocked: %s", blockers)
	case r.Status == review.Incomplete && r.ChecksOnly:
		return p.In(render.Warn, "? Incomplete: the built-in checks found no blocker, but no model looked")
	case r.Status == review.Incomplete:
		return p.In(render.Warn, "? Incomplete: the review did not finish")
	case r.BelowBar:
		return p.In(render.Bad, "✗ Not passed: no blockers, but under the bar of --fail-on or --fail-below")
	case r.Status == review.ChecksOnly:
		return p.In(render.Strong, "○ The built-in checks found no blocker. No model looked")
	}
	return p.In(render.Good, "✓ Passed: no blockers")
}

func scopeLine(r *review.Report) string {
	var files []string
	for _, state := range []string{review.Reviewed, review.Reused, gate.Skipped} {
		if n := r.Count(state); n > 0 && !r.ChecksOnly && r.Status != review.DryRun {
			files = append(files, fmt.Sprintf("%d %s", n, state))
		}
	}
	parts := []string{r.Label, render.Count(len(r.Files), "file"), "task " + r.Task}
	if len(files) > 0 {
		parts[1] += " (" + strings.Join(files, ", ") + ")"
	}
	if r.Iteration > 0 {
		parts[2] += fmt.Sprintf(", iteration %d", r.Iteration)
	}
	if r.Rating != nil {
		parts = append(parts, fmt.Sprintf("rating %.1f/5", *r.Rating))
	}
	return strings.Join(parts, " · ")
}

// roundLine says what is new, fixed and still open.
func roundLine(r *review.Report) string {
	open := inState(r.Findings, gate.Open)
	fresh := len(gate.Select(open, func(f gate.Finding) bool { return f.New }))
	var parts []string
	add := func(n int, what string) {
		if n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", n, what))
		}
	}
	add(fresh, "new")
	add(len(r.Fixed), "fixed")
	add(len(open)-fresh, "still open")
	add(len(inState(r.Findings, gate.Dismissed)), "dismissed")
	add(r.Folded, "of low confidence (--all shows them)")
	if len(parts) == 0 {
		return ""
	}
	return "findings: " + strings.Join(parts, ", ")
}

func callsLine(r *review.Report) string {
	calls := 0
	for _, s := range r.Seats {
		calls += s.Calls
	}
	if calls == 0 {
		return " · no call needed"
	}
	return " · " + render.Count(calls, "call")
}

func plan(p *render.Page, seats []review.Planned) {
	if len(seats) == 0 {
		p.Line("Everything here has been seen already; no call would be made.")
		return
	}
	for _, seat := range seats {
		p.Line("%s: %s → %s (%s)", p.In(render.Strong, "%s", seat.Role), seat.Model, seat.Route.Destination, seat.Route.Billing)
		for i, part := range seat.Parts {
			p.Line("  part %d: %d bytes, about %d tokens (an estimate): %s", i+1, part.Bytes, part.Tokens, render.Some(part.Files, 8))
		}
		if seat.Error != "" {
			p.Prose(2, render.Warn, "", seat.Error)
		}
	}
	p.Line("In all, about %d input tokens (an estimate, at three bytes a token).", review.TotalTokens(seats))
}

func answers(p *render.Page, list []review.SeatAnswer) {
	for _, a := range list {
		p.Gap()
		p.Line("%s", p.In(render.Strong, "%s (%s) said", a.Role, a.Model))
		detail(p, "", a.Summary)
		for _, f := range a.Findings {
			p.Line("  P%d %s:%d  %s  (confidence %.2g)", *f.Priority, f.File, f.LineStart, f.Title, *f.Confidence)
			p.Prose(5, render.Plain, "", f.Body)
		}
		for _, e := range a.Earlier {
			detail(p, "", e.ID+" is "+e.Status+": "+e.Reason)
		}
	}
}
