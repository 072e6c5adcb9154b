package view

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"gitreview/internal/panel"
	"gitreview/internal/render"
	"gitreview/notes"
)

// Panel writes a panel's result, its conclusion last. Of a plan it writes only the latest version.
func Panel(p *render.Page, r *panel.Result) { panelResult(p, r, false) }

// Session writes a saved panel in full.
func Session(p *render.Page, r *panel.Result) {
	p.Line("%s", p.In(render.Strong, "Session %s: %s, %s", r.ID, r.Kind, when(r.Time)))
	detail(p, "", r.Topic)
	panelResult(p, r, true)
}

func panelResult(p *render.Page, r *panel.Result, everyVersion bool) {
	Findings(p, r.Findings, true)
	plannedCalls(p, r.Planned)
	sideBySide(p, r.Answers, "")
	quorum(p, r)
	brainstorm(p, r)
	versions(p, r.Versions, everyVersion)
	p.Gap()
	p.Line("%s", panelVerdict(p, r))
	for _, text := range r.Errors {
		p.Prose(2, render.Warn, "", text)
	}
	detail(p, "", groundLine(r))
	names(p, "Not shown to the models: ", r.Grounding.Skipped)
	Next(p, r.Next)
}

func panelVerdict(p *render.Page, r *panel.Result) render.Styled {
	counted := 0
	for _, e := range r.Experts {
		if !e.Abstained {
			counted++
		}
	}
	evidence := fmt.Sprintf("%d of %s had evidence", counted, render.Count(len(r.Experts), "expert"))
	switch cmp.Or(r.Verdict, r.Status) {
	case panel.DryRun:
		return p.In(render.Strong, "Dry run: nothing was sent")
	case panel.Blocked:
		return p.In(render.Bad, "✗ Blocked: the change adds a credential, so nothing was sent")
	case panel.Running:
		return p.In(render.Warn, "… Running: the %s has not finished yet", r.Kind)
	case panel.Incomplete:
		return p.In(render.Warn, "? Incomplete: the %s did not finish", r.Kind)
	case panel.Clean:
		if r.Refutation != nil {
			evidence += ", and the adversarial check found no fault"
		}
		return p.In(render.Good, "✓ Clean: %s", evidence)
	case panel.Concern:
		return p.In(render.Bad, "✗ Concern: the panel found something that should stop you; %s", evidence)
	case panel.Split:
		return p.In(render.Bad, "✗ Split: the experts differ on something that matters; %s", evidence)
	case panel.Refuted:
		return p.In(render.Bad, "✗ Refuted: the adversarial check found a fault in a clean result")
	case panel.NoQuorum:
		return p.In(render.Warn, "? No quorum: %s", evidence)
	case panel.Unclear:
		return p.In(render.Warn, "? Unclear: the question is not settled; %s", evidence)
	case panel.Approved:
		return p.In(render.Good, "✓ Approved")
	case panel.Unapproved:
		return p.In(render.Bad, "✗ Not approved: the rounds ran out")
	}
	return p.In(render.Strong, "Done")
}

func groundLine(r *panel.Result) string {
	var parts []string
	add := func(when bool, text string) {
		if when {
			parts = append(parts, text)
		}
	}
	g, calls := r.Grounding, 0
	for _, s := range r.Seats {
		calls += s.Calls
	}
	add(g.Change != "", g.Change+", "+render.Count(len(g.Files), "file"))
	add(g.Change == "" && g.Tree != "", "the code at HEAD")
	add(g.Change == "" && g.Tree == "", "no repository")
	add(len(g.Images) > 0, render.Count(len(g.Images), "image"))
	add(r.Task != "", "task "+r.Task)
	add(r.ID != "", "session "+r.ID)
	add(calls > 0, render.Count(calls, "call"))
	return strings.Join(parts, " · ")
}

func speaker(v panel.Voice) string {
	name := v.Role + " (" + v.Model + ")"
	if v.Model == "" || v.Role == panel.KindAsk {
		name = cmp.Or(v.Model, v.Role)
	}
	if v.Blind {
		name += ", without the images"
	}
	return name
}

func heading(p *render.Page, format string, args ...any) {
	p.Gap()
	p.Line("%s", p.In(render.Strong, format, args...))
}

func sideBySide(p *render.Page, answers []panel.Answer, lead string) {
	var columns []render.Column
	for _, a := range answers {
		column := render.Column{Heading: lead + speaker(a.Voice), Text: a.Text}
		if a.Error != "" {
			column.Text, column.Style = "No answer.", render.Warn
		}
		columns = append(columns, column)
	}
	p.Columns(columns)
}

func plannedCalls(p *render.Page, planned []panel.Planned) {
	if len(planned) == 0 {
		return
	}
	rows := [][]string{{"round", "purpose", "role", "model", "to", "bytes", "tokens"}}
	for _, c := range planned {
		rows = append(rows, []string{strconv.Itoa(c.Round), c.Purpose, c.Role, c.Model, c.Route.Destination + " (" + c.Route.Billing + ")", strconv.Itoa(c.Bytes), strconv.Itoa(c.Tokens)})
	}
	p.Table(rows)
	p.Line("In all, about %d input tokens (an estimate), if it ends as soon as it can.", panel.TotalTokens(planned))
}

// Sessions writes the saved sessions.
func Sessions(p *render.Page, list *panel.Sessions) {
	if len(list.Sessions) == 0 {
		p.Line("No sessions. One is saved by each ask, quorum, brainstorm and plan.")
		return
	}
	rows := [][]string{{"id", "time", "kind", "status", "task", "topic"}}
	for _, s := range list.Sessions {
		if s.Status == panel.Damaged || s.Status == panel.Newer {
			rows = append(rows, []string{s.ID, "", "", s.Status})
			continue
		}
		rows = append(rows, []string{s.ID, when(s.Time), s.Kind, cmp.Or(s.Verdict, s.Status), s.Task, render.Clip(strings.Join(strings.Fields(s.Topic), " "), 70)})
	}
	p.Table(rows)
}

func taskPanels(p *render.Page, panels []notes.Panel) {
	if len(panels) == 0 {
		return
	}
	heading(p, "Panels, which earn no coverage")
	rows := [][]string{{"session", "time", "kind", "status", "diff", "models"}}
	for _, s := range panels {
		rows = append(rows, []string{s.Session, when(s.Time), s.Panel, cmp.Or(s.Verdict, s.Status), render.Short(s.Diff), strings.Join(s.Models, ", ")})
	}
	p.Table(rows)
}
