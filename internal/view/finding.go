// Package view owns how results read as text. Each function writes one result onto a page.
package view

import (
	"fmt"
	"strings"

	"gitreview/gate"
	"gitreview/internal/render"
)

// Findings writes the open findings: blockers, then advice. Advice from earlier rounds gets one line each, unless all.
func Findings(p *render.Page, findings []gate.Finding, all bool) {
	open := func(blocking bool) []gate.Finding {
		return gate.Select(findings, func(f gate.Finding) bool { return f.State == gate.Open && f.Blocking == blocking })
	}
	for i, f := range open(true) {
		if p.Gap(); i == 0 {
			p.Line("%s", p.In(render.Bad, "Blockers"))
		}
		Finding(p, f)
	}
	for i, f := range open(false) {
		if i == 0 {
			p.Gap()
			p.Line("%s", p.In(render.Strong, "Advice"))
		}
		if !all && !f.New {
			headline(p, f)
			continue
		}
		if i > 0 {
			p.Gap()
		}
		Finding(p, f)
	}
	p.Gap()
}

func headline(p *render.Page, f gate.Finding) {
	style := render.Warn
	if f.Blocking {
		style = render.Bad
	} else if f.Priority > 2 || f.State != gate.Open {
		style = render.Faint
	}
	priority, where, id := p.In(style, "P%d", f.Priority), p.In(render.Code, "%s", f.Where()), p.In(render.Faint, "%s", f.ID)
	if p.Fits(len("  P1     ") + len(f.Where()) + len(f.Title) + len(f.ID)) {
		p.Line("  %s %s  %s  %s", priority, where, p.In(render.Strong, "%s", f.Title), id)
		return
	}
	p.Line("  %s %s  %s", priority, where, id) // an id that the terminal has wrapped cannot be copied
	p.Prose(len("  P1 "), render.Strong, "", f.Title)
}

// Finding writes one in full: where, the code, why, and the fix.
func Finding(p *render.Page, f gate.Finding) {
	const indent, mostRows = 5, 8
	headline(p, f)
	rows := strings.Split(strings.ReplaceAll(render.Text(f.Evidence), "\t", "    "), "\n")
	margin := len(rows[0]) - len(strings.TrimLeft(rows[0], " "))
	for _, row := range rows[:min(len(rows), mostRows)] {
		if f.Evidence != "" {
			p.Line("%*s%s %s", indent, "", p.In(render.Faint, "│"), render.Clip(row[min(margin, len(row)-len(strings.TrimLeft(row, " "))):], 200))
		}
	}
	if f.Body != "" {
		p.Prose(indent, render.Plain, "", f.Body)
	}
	if f.Fix != "" {
		p.Prose(indent, render.Plain, "Fix: ", f.Fix)
	}
	if f.Note != "" {
		p.Prose(indent, render.Faint, "", f.Note)
	}
	p.Prose(indent, render.Faint, "", Provenance(f))
}

// Provenance says who raised a finding, and how surely.
func Provenance(f gate.Finding) string {
	var parts []string
	if f.New {
		parts = append(parts, "new")
	}
	var sources []string
	for _, s := range f.Sources {
		sources = append(sources, fmt.Sprintf("%s (%s)", s.Role, s.Model))
	}
	parts = append(parts, "raised by "+strings.Join(sources, ", "))
	if f.Agreement > 1 {
		parts = append(parts, fmt.Sprintf("%d models agree", f.Agreement))
	}
	if !f.Automatic() {
		parts = append(parts, fmt.Sprintf("confidence %.2g", f.Confidence))
	}
	return strings.Join(parts, " · ")
}

// Closed writes findings that are not open, a line each with the reason under it.
func Closed(p *render.Page, heading string, findings []gate.Finding) {
	if len(findings) == 0 {
		return
	}
	p.Gap()
	p.Line("%s", p.In(render.Strong, "%s", heading))
	for _, f := range findings {
		headline(p, f)
		if reason := Reason(f); reason != "" {
			p.Prose(5, render.Faint, "", reason)
		}
	}
	p.Gap()
}

// Reason says why a finding is not open.
func Reason(f gate.Finding) string {
	if d := f.Dismissal; d != nil {
		return fmt.Sprintf("%s, by %s: %s", d.By, d.Via, d.Reason)
	}
	return f.Note
}

func inState(findings []gate.Finding, state string) []gate.Finding {
	return gate.Select(findings, func(f gate.Finding) bool { return f.State == state })
}

// Next writes the step to take.
func Next(p *render.Page, next string) {
	if next != "" {
		p.Gap()
		p.Prose(0, render.Plain, "Next: ", next)
	}
}

// detail writes a line of the summary under a verdict.
func detail(p *render.Page, label, text string) {
	if text != "" {
		p.Prose(2, render.Plain, label, text)
	}
}

func seenBy(roles, models []string) string {
	if len(roles) == 0 {
		return ""
	}
	return strings.Join(roles, ", ") + " (" + strings.Join(models, ", ") + ")"
}
