package view

import (
	"fmt"

	"gitreview/internal/panel"
	"gitreview/internal/render"
)

func quorum(p *render.Page, r *panel.Result) {
	for _, e := range r.Experts {
		position := e.Position
		switch {
		case e.Error != "":
			position = "no answer"
		case e.Abstained && e.Position != panel.Abstain:
			position = "counts as abstaining, since no citation holds"
		}
		heading(p, "%s: %s", speaker(e.Voice), position)
		detail(p, "", e.Answer)
		citations(p, e.Citations)
	}
	if m := r.Moderator; m != nil {
		heading(p, "%s", speaker(m.Voice))
		detail(p, "", m.Summary)
		points(p, "Agreement", m.Agreement)
		points(p, "Disagreement", m.Disagreement)
		points(p, "Abstentions", m.Abstentions)
	}
	if f := r.Refutation; f != nil {
		heading(p, "Adversarial check by %s: %s", f.Model, f.Verdict)
		detail(p, "", f.Reason)
		citations(p, f.Citations)
	}
}

func citations(p *render.Page, list []panel.Citation) {
	for _, c := range list {
		where := fmt.Sprintf("%s:%d", c.File, c.LineStart)
		if c.LineEnd > c.LineStart {
			where += fmt.Sprintf("-%d", c.LineEnd)
		}
		switch {
		case c.Removed:
			p.Line("  %s %s: removed by the change", p.In(render.Warn, "-"), c.File)
			p.Prose(6, render.Faint, "", c.Quote)
		case c.Verified:
			p.Line("  %s %s", p.In(render.Good, "✓"), where)
			p.Prose(6, render.Code, "", c.Quote)
		default:
			p.Line("  %s %s: %s", p.In(render.Bad, "✗"), where, c.Problem)
		}
	}
}

func points(p *render.Page, title string, list []string) {
	if len(list) == 0 {
		p.Line("  %s none", p.In(render.Strong, "%s:", title))
		return
	}
	p.Line("  %s", p.In(render.Strong, "%s:", title))
	for _, point := range list {
		p.Prose(4, render.Plain, "- ", point)
	}
}

func brainstorm(p *render.Page, r *panel.Result) {
	for _, round := range r.Rounds {
		sideBySide(p, round.Answers, fmt.Sprintf("Round %d: ", round.N))
		if d := round.Decision; d != nil {
			heading(p, "Round %d: %s: %s", round.N, speaker(d.Voice), d.Decision)
			detail(p, "", d.Reason)
			detail(p, "Focus: ", d.Focus)
		}
	}
	if s := r.Synthesis; s != nil {
		heading(p, "Synthesis by %s", s.Model)
		points(p, "Best ideas", s.Ideas)
		points(p, "Trade-offs", s.Tradeoffs)
		points(p, "Open questions", s.OpenQuestions)
		p.Line("  %s", p.In(render.Strong, "Recommendation:"))
		p.Prose(4, render.Plain, "", s.Recommendation)
	}
}

func versions(p *render.Page, list []panel.Version, every bool) {
	for i, v := range list {
		if every || i == len(list)-1 {
			heading(p, "Version %d, by %s", v.N, speaker(v.Voice))
			detail(p, "", v.Text)
		}
		c := v.Critique
		if c == nil {
			continue
		}
		verdict := "needs revision"
		if c.Approves() {
			verdict = "approved"
		}
		heading(p, "Critique of version %d, by %s: %s, at %s stakes", v.N, speaker(c.Voice), verdict, c.Stakes)
		detail(p, "", c.Summary)
		for _, issue := range c.Issues {
			p.Prose(2, render.Plain, issue.Severity+": ", issue.Problem+"\nFix: "+issue.Fix)
		}
	}
}
