package view

import (
	"fmt"

	"gitreview/gate"
	"gitreview/internal/render"
	"gitreview/internal/ship"
)

// Waived writes what waive recorded.
func Waived(p *render.Page, w *ship.Waived) {
	Findings(p, w.Blockers, true)
	if len(w.Waivers) == 0 {
		p.Line("Nothing to waive: the %s lack no review", w.Label)
	}
	waivers(p, w.Waivers)
	if len(w.Blockers) > 0 {
		p.Line("%s", p.In(render.Bad, "✗ Not passed: %s, which no waiver closes", render.Count(len(w.Blockers), "open blocker")))
		Next(p, "fix the blockers; if one is wrong: git review dismiss "+w.Blockers[0].ID+` --reason "..."`)
	}
}

// waivers writes a line for each time that someone waived files.
func waivers(p *render.Page, list []gate.Waiver) {
	var occasions []gate.Waiver
	files := map[gate.Waiver][]gate.Path{}
	for _, w := range list {
		path := w.Path
		if w.Step = (gate.Step{}); files[w] == nil {
			occasions = append(occasions, w)
		}
		files[w] = append(files[w], path)
	}
	for _, w := range occasions {
		p.Prose(2, render.Warn, "Waived: ", fmt.Sprintf("%s, unreviewed, by %s on %.10s: %s", render.Line(render.Some(files[w], mostFiles)), w.By, w.Time, w.Reason))
	}
}
