package view

import (
	"fmt"
	"strings"

	"gitreview/internal/render"
	"gitreview/internal/visual"
)

// Visual writes the verdict on a screenshot, then its reasons, then what it rests on.
func Visual(p *render.Page, r *visual.Report) {
	style := map[string]render.Style{visual.Keep: render.Good, visual.Rollback: render.Bad, visual.Repair: render.Bad, visual.HumanReview: render.Warn}
	meaning := map[string]string{
		visual.Keep: "nothing stands against this image", visual.Rollback: "this must not ship", visual.Repair: "mend this, and take the image again",
		visual.HumanReview: "this could not be decided, and is not a pass", visual.DryRun: "nothing was sent, and nothing is decided",
	}
	p.Line("%s: %s", p.In(style[r.Verdict], "%s", r.Verdict), meaning[r.Verdict])
	for _, reason := range r.Reasons {
		p.Prose(2, style[reason.Verdict], render.Line(reason.Source)+": ", reason.Text)
	}
	detail(p, "Image: ", fmt.Sprintf("%dx%d %s", r.Image.Width, r.Image.Height, r.Image.Format))
	if r.Before != nil {
		detail(p, "Before: ", fmt.Sprintf("%dx%d %s; %s", r.Before.Width, r.Before.Height, r.Before.Format, visual.Changes(r.Difference)))
	}
	detail(p, "Difference drawn in: ", r.DiffImage)
	detail(p, "Checks: ", strings.Join(r.Checks, ", "))
	switch {
	case r.Witness != nil:
		witness(p, r.Witness)
	case r.Plan != nil:
		detail(p, "Would send: ", fmt.Sprintf("%s and %d bytes of text to %s → %s (%s)",
			render.Count(len(r.Plan.Images), "image"), r.Plan.Bytes, r.Plan.Model, r.Plan.Route.Destination, r.Plan.Route.Billing))
	default:
		detail(p, "", "No model looked.")
	}
	for _, text := range r.Notices {
		detail(p, "Note: ", text)
	}
}

func witness(p *render.Page, w *visual.Witness) {
	when := ""
	if w.Reused {
		when = " in an earlier run"
	}
	detail(p, fmt.Sprintf("Seen by %s%s, with confidence %.2f: ", render.Line(w.Model), when, *w.Confidence), w.Description)
	for _, d := range w.Defects {
		if d.Severity == "minor" {
			detail(p, "Minor: ", d.What+" ("+d.Where+")")
		}
	}
}

// VisualChecks writes a project's checks, with all that trust in each one covers.
func VisualChecks(p *render.Page, s *visual.Standing) {
	if len(s.Checks) == 0 {
		p.Line("There are no checks; write one as .review/visual/NAME.toml.")
	}
	for _, c := range s.Checks {
		state := map[string]string{"data": "runs no command, and needs no trust"}[c.State]
		if state == "" {
			state = c.State
		}
		p.Line("%s, from %s: %s", p.In(render.Strong, "%s", c.Name), c.Source, state)
		var words []string
		for _, word := range c.Command {
			words = append(words, render.Arg(word))
		}
		detail(p, "", c.Description)
		detail(p, "Runs: ", strings.Join(words, " "))
		detail(p, "Pinned with: ", strings.Join(c.Scripts, ", "))
		detail(p, "", c.Error)
	}
}
