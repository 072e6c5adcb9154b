package view

import (
	"fmt"
	"strconv"
	"strings"

	"gitreview/internal/eval"
	"gitreview/internal/eval/corpus"
	"gitreview/internal/render"
	"gitreview/internal/review"
)

// Merging writes the score of merging.
func Merging(p *render.Page, m eval.Merging) {
	p.Line("precision %.3f  (%d of the %d pairs that were merged are one issue)", m.Precision, m.Correct, m.Merged)
	p.Line("recall    %.3f  (%d of the %d pairs that are one issue were merged)", m.Recall, m.Correct, m.Same)
}

// Corpus writes what a corpus holds.
func Corpus(p *render.Page, s corpus.Summary) {
	p.Line("%s: %s with %s, and %s", p.In(render.Strong, "Corpus %s", s.Corpus),
		render.Count(s.Bugs, "case"), render.Count(s.Issues, "known issue"), render.Count(s.Clean, "clean case"))
	detail(p, "", "in "+s.Dir)
	if s.Judged > 0 {
		detail(p, "", render.Count(s.Judged, "issue")+" without lines, which only eval run --judge MODEL can match")
	}
	if s.Clean == 0 {
		detail(p, "", "with no clean case, it cannot show false blockers")
	}
}

// EvalRun writes where the boards stand.
func EvalRun(p *render.Page, r *eval.Progress) {
	for _, b := range r.Boards {
		p.Line("%s: %s", p.In(render.Strong, "%s", b.Name), tally(b.Tally))
		for _, seat := range b.Plan {
			p.Line("  %s: %s → %s (%s)", seat.Role, seat.Model, seat.Route.Destination, seat.Route.Billing)
		}
	}
	switch r.Status {
	case review.DryRun:
		p.Line("%s. It would take about %d input tokens (an estimate, before second opinions and what agents read); the budget is %d.",
			p.In(render.Strong, "Dry run: nothing was sent"), r.Tokens, r.Budget)
	case review.Incomplete:
		p.Line("%s, after about %d input tokens", p.In(render.Warn, "? Incomplete"), r.Tokens)
	default:
		p.Line("%s, after about %d input tokens; git review eval report compares the boards", p.In(render.Strong, "Complete"), r.Tokens)
	}
}

func tally(t eval.Tally) string {
	text := strconv.Itoa(t.Done) + " done"
	for i, n := range []int{t.Failed, t.Pending, t.Unjudged, t.Resumed} {
		if n > 0 {
			text += fmt.Sprintf(", %d %s", n, []string{"failed", "not run", "waiting for a judge", "resumed"}[i])
		}
	}
	return text
}

// EvalReport writes each board's figures, and the differences between boards.
func EvalReport(p *render.Page, r *eval.Report) {
	Corpus(p, r.Summary)
	heading := []string{"", "recall", "noticed", "false blockers", "seconds a case", "tokens a case"}
	rows, numbers := [][]string{heading}, map[string]string{}
	p.Gap()
	for i, b := range r.Boards {
		numbers[b.ID] = "#" + strconv.Itoa(i+1)
		rows = append(rows, measures(numbers[b.ID], b.Measures, "%"))
		p.Line("%s %s  %s", numbers[b.ID], p.In(render.Strong, "%s", b.Name), p.In(render.Faint, "%s", b.ID))
		boardNotes(p, b)
	}
	for _, c := range r.Comparisons {
		rows = append(rows, measures(numbers[c.Board]+" - "+numbers[c.Against], c.Measures, "%+"))
	}
	p.Gap()
	p.Table(rows)
	p.Gap()
	p.Prose(0, render.Faint, "", "Recall counts known issues that were blocked; noticed adds those that got advice. In brackets, 95% intervals. "+
		"A difference is over the same cases, and is in doubt while its interval holds 0.")
	if !r.Complete {
		p.Line("%s", p.In(render.Warn, "? Incomplete: failed and unjudged cases count as missed, and none counts as a clean pass"))
	}
}

func boardNotes(p *render.Page, b eval.BoardReport) {
	parts := []string{tally(b.Tally)}
	if b.Stray > 0 {
		parts = append(parts, render.Count(b.Stray, "other blocker")+" on cases with bugs")
	}
	if len(b.Judges) > 0 {
		parts = append(parts, "judged by "+strings.Join(b.Judges, ", "))
	}
	if b.Estimated {
		parts = append(parts, "tokens are estimates")
	}
	p.Prose(3, render.Plain, "", strings.Join(parts, " · "))
	for _, s := range b.Cases {
		if s.State == eval.Failed {
			p.Prose(3, render.Warn, "", "first failure, "+s.Case+": "+s.Error)
			break
		}
	}
}

// measures returns a row of the table. The verb is "%", or "%+" for differences.
func measures(name string, m eval.Measures, verb string) []string {
	cell := func(e *eval.Estimate, scale float64, number, unit string) string {
		if e == nil {
			return "-"
		}
		text := fmt.Sprintf(verb+number, e.Value*scale) + unit
		if e.Low != nil {
			text += fmt.Sprintf(" ["+verb+number+", "+verb+number+"]", *e.Low*scale, *e.High*scale)
		}
		if unit != "" {
			text += " of " + strconv.Itoa(e.N)
		}
		return text
	}
	return []string{name, cell(m.Recall, 100, ".0f", "%"), cell(m.Noticed, 100, ".0f", "%"), cell(m.FalseBlockers, 100, ".0f", "%"), cell(m.Seconds, 1, ".1f", ""), cell(m.Tokens, 1, ".0f", "")}
}
