package view

import (
	"fmt"
	"strconv"
	"strings"

	"gitreview/gate"
	"gitreview/internal/ledger"
	"gitreview/internal/render"
	"gitreview/notes"
)

// Shown writes a finding's history or a diff's record.
func Shown(p *render.Page, s *ledger.Shown) {
	if s.Record != nil {
		record(p, s.Record)
		return
	}
	h := s.FindingHistory
	state := h.State
	if h.Blocking {
		state += ", and blocking"
	}
	p.Line("%s", p.In(render.Strong, "Finding %s is %s", h.ID, state))
	Finding(p, h.Finding)
	p.Gap()
	p.Line("%s", p.In(render.Strong, "History"))
	for _, r := range h.Raises {
		detail(p, "raised: ", fmt.Sprintf("%s (%s), P%d, confidence %.2g: %s", r.Role, r.Model, r.Priority, r.Confidence, r.Title))
	}
	for _, v := range h.Validations {
		detail(p, map[bool]string{true: "upheld: ", false: "disputed: "}[v.Valid], fmt.Sprintf("%s, confidence %.2g: %s", v.Model, v.Confidence, v.Reason))
	}
	for _, fix := range h.Fixes {
		detail(p, "fixed: ", fmt.Sprintf("%s (%s): %s", fix.Role, fix.Model, fix.Reason))
	}
	for _, d := range h.Decisions {
		detail(p, d.Action+"ed: ", strings.TrimSuffix(fmt.Sprintf("%s, by %s, on %.10s: %s", d.By, d.Via, d.Time, d.Reason), ": "))
	}
}

func record(p *render.Page, r *ledger.Record) {
	p.Line("%s", p.In(render.Strong, "Diff %s", r.ID))
	names(p, "Files: ", r.Files)
	for _, it := range r.Iterations {
		detail(p, "", fmt.Sprintf("task %s, iteration %d: %s, %s", it.Task, it.N, it.Status, when(it.Time)))
		detail(p, "Reviewed with --prompt: ", it.Prompt)
	}
	for _, it := range r.Attempts {
		detail(p, "", fmt.Sprintf("task %s: an attempt that did not complete, %s", it.Task, when(it.Time)))
	}
	for _, stamp := range r.Stamps {
		detail(p, "Stamp: ", seenBy(stamp.Roles, stamp.Models))
	}
	names(p, "Not covered, as only signed records count here: ", r.Unsigned)
	for _, b := range r.Bypasses {
		detail(p, "Bypass: ", b.By+", "+when(b.Time))
	}
	everyFinding(p, r.Findings)
	if r.Rating == nil {
		return
	}
	p.Line("%s", p.In(render.Strong, "Rating %.1f/5, by the findings open now", r.Rating.Score))
	for _, d := range r.Rating.Dimensions {
		p.Line("  %-15s %3.0f%%  %.2f  %s", d.Name, 100*d.Weight, d.Score, p.In(render.Faint, "%s", strings.Join(d.Findings, " ")))
	}
	if r.Rating.Cap > 0 {
		detail(p, "", fmt.Sprintf("an open blocker caps it at %.1f", r.Rating.Cap))
	}
}

func everyFinding(p *render.Page, findings []gate.Finding) {
	Findings(p, findings, true)
	Closed(p, "Fixed", inState(findings, gate.Fixed))
	Closed(p, "Dismissed", inState(findings, gate.Dismissed))
	Closed(p, "Refuted by a second opinion", inState(findings, gate.Refuted))
}

func when(time string) string { return fmt.Sprintf("%.16s UTC", strings.Replace(time, "T", " ", 1)) }

// Task writes a task's iterations, or the one asked for in full.
func Task(p *render.Page, t *ledger.Task) {
	if t.Detail != nil {
		iteration(p, t.Detail)
		return
	}
	hint := ""
	if t.Hint != "" {
		hint = "; " + t.Hint
	}
	p.Line("%s%s", p.In(render.Strong, "Task %s: %s", t.Task, render.Count(t.Total, "iteration")), hint)
	if len(t.Iterations) < t.Total {
		p.Line("The latest %d are shown; --all shows the rest.", len(t.Iterations))
	}
	if t.Total > 0 {
		iterations(p, t.Iterations)
	}
	taskPanels(p, t.Panels)
	taskQA(p, t.QA)
	if len(t.Others) > 0 {
		p.Gap()
		p.Prose(0, render.Plain, "Other tasks: ", render.Some(t.Others, 40))
	}
}

func iterations(p *render.Page, list []notes.Iteration) {
	rows := [][]string{{"#", "time", "diff", "scope", "files", "status", "rating", "blockers", "new", "fixed", "models"}}
	for _, it := range list {
		rating := ""
		if it.Rating != nil {
			rating = fmt.Sprintf("%.1f", *it.Rating)
		}
		rows = append(rows, []string{
			strconv.Itoa(it.N), when(it.Time), render.Short(it.Diff), it.Scope, strconv.Itoa(it.Files), it.Status, rating,
			strconv.Itoa(it.Blockers), strconv.Itoa(len(it.New)), strconv.Itoa(len(it.Fixed)), strings.Join(it.Models, ", "),
		})
	}
	p.Table(rows)
}

func iteration(p *render.Page, d *ledger.Detail) {
	p.Line("%s", p.In(render.Strong, "Task %s, iteration %d", d.Task, d.N))
	iterations(p, []notes.Iteration{d.Iteration})
	for _, s := range d.Seats {
		detail(p, "", strings.TrimSpace(fmt.Sprintf("%s (%s) %s in %.1fs %s", s.Role, s.Model, s.Outcome, s.Seconds, s.Failure)))
	}
	everyFinding(p, d.Findings)
	if len(d.Transcripts) == 0 {
		p.Line("No transcripts: it needed no call, ran on another machine, or they were turned off or pruned.")
	}
	for _, t := range d.Transcripts {
		p.Gap()
		p.Line("%s", p.In(render.Strong, "Transcript: %s, %s (%s)", t.Purpose, t.Role, t.Model))
		for _, part := range [][2]string{{"System", t.System}, {"Prompt", t.Prompt}, {"Answer", t.Answer}, {"Error", t.Error}} {
			if part[1] != "" {
				p.Line("  %s", p.In(render.Faint, "%s", part[0]))
				p.Prose(4, render.Plain, "", part[1])
			}
		}
	}
}

// Decided writes the findings that were dismissed or reopened.
func Decided(p *render.Page, d *ledger.Decided) {
	for _, f := range d.Findings {
		p.Line("%s %s  %s  %s", p.In(render.Strong, "%s", map[string]string{gate.Dismiss: "Dismissed", gate.Reopen: "Reopened"}[d.Action]), f.ID, f.Where(), f.Title)
	}
}
