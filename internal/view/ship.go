package view

import (
	"fmt"
	"strings"

	"gitreview/gate"
	"gitreview/internal/commitgate"
	"gitreview/internal/render"
	"gitreview/internal/ship"
)

const mostFiles = 30

// Check writes the ship decision.
func Check(p *render.Page, d *ship.Decision) {
	Findings(p, d.Blockers, true)
	Closed(p, "Dismissed", d.Dismissed)
	if len(d.Uncovered) > 0 {
		p.Line("%s", p.In(render.Bad, "Not reviewed"))
		for _, f := range d.Uncovered[:min(len(d.Uncovered), mostFiles)] {
			p.Line("  %s  %s", p.In(render.Code, "%s", f.Path), lacks(f.Roles, f.Models, f.NeedModels))
		}
		more(p, len(d.Uncovered))
		p.Gap()
	}
	CheckVerdict(p, d)
	Next(p, d.Next)
}

// CheckVerdict writes the decision on one line, and under it what it rests on.
func CheckVerdict(p *render.Page, d *ship.Decision) {
	if d.Passed {
		p.Line("%s", p.In(render.Good, "✓ Passed: task %s may ship", d.Task))
	} else {
		p.Line("%s", p.In(render.Bad, "✗ Not passed: %s", strings.Join(d.Reasons, "; ")))
	}
	detail(p, "", fmt.Sprintf("base %s (%s) · %s, %s · %s", d.BaseName, render.Short(d.Base),
		render.Count(d.Commits, "commit"), render.Count(d.Files, "file"), render.Count(d.Iterations, "iteration")))
	detail(p, "", "policy from "+d.Policy)
	if d.Signed {
		detail(p, "", "only records signed by a key in the base's .review/allowed_signers count")
	}
	waivers(p, d.Waivers)
	if seen := seenBy(d.Roles, d.Models); seen != "" {
		detail(p, "", "seen by "+seen)
	}
	for _, f := range d.Skipped {
		detail(p, "Skipped: ", fmt.Sprintf("%s (%s)", render.Line(string(f.Path)), f.Reason))
	}
	if self := d.SelfReported; self != nil {
		names(p, "Covered only by self-reported review: ", self.Files)
		names(p, "Fixed only by a self-reported word: ", self.Fixed)
	}
	for _, prompt := range d.Prompts {
		detail(p, "Reviewed with --prompt: ", prompt)
	}
	for _, b := range d.Bypasses {
		detail(p, "Bypass: ", fmt.Sprintf("%s went past the gate on %.10s with %s", b.By, b.Time, render.Line(render.Some(b.Paths, 3))))
	}
	names(p, "Uncommitted edits, which this does not judge: ", d.Uncommitted)
	for _, text := range d.Notices {
		detail(p, "Note: ", text)
	}
}

func more(p *render.Page, files int) {
	if files > mostFiles {
		p.Line("  and %d more", files-mostFiles)
	}
}

func lacks(roles []string, models, needModels int) string {
	var parts []string
	if len(roles) > 0 {
		parts = append(parts, strings.Join(roles, ", "))
	}
	if needModels > max(models, 1) || len(parts) == 0 {
		parts = append(parts, fmt.Sprintf("%s (it has %d)", render.Count(needModels, "model"), models))
	}
	return "needs " + strings.Join(parts, "; ")
}

// Status writes where the staged change stands.
func Status(p *render.Page, s *ship.Status) {
	Findings(p, s.Findings, false)
	switch {
	case len(s.Files) == 0:
		p.Line("%s", p.In(render.Strong, "Nothing is staged"))
	case s.Passed:
		p.Line("%s", p.In(render.Good, "✓ The staged change may be committed"))
	default:
		p.Line("%s", p.In(render.Bad, "✗ The staged change does not meet the gate"))
	}
	for _, f := range s.Files[:min(len(s.Files), mostFiles)] {
		about := f.Reason + strings.Join(f.Roles, ", ")
		if f.State == gate.Missing {
			about = "needs another model"
		}
		if len(f.Lacking) > 0 {
			about = "needs " + strings.Join(f.Lacking, ", ")
		}
		p.Line("  %-9s %s  %s", f.State, p.In(render.Code, "%s", f.Path), p.In(render.Faint, "%s", about))
	}
	more(p, len(s.Files))
	detail(p, "", fmt.Sprintf("task %s · %s · policy from %s", s.Task, render.Count(s.Iterations, "iteration"), s.Policy))
	if s.Gate.Live {
		detail(p, "", "the gate is live in this worktree")
	} else {
		p.Prose(2, render.Warn, "", "the gate is not live in this worktree: "+s.Gate.Detail)
	}
	for _, text := range s.Notices {
		detail(p, "Note: ", text)
	}
	Next(p, s.Next)
}

// Log writes each commit with its coverage.
func Log(p *render.Page, log *ship.Log) {
	if len(log.Commits) == 0 {
		p.Line("No commits in %s", log.Range)
	}
	for _, c := range log.Commits {
		mark, about := p.In(render.Good, "✓"), []string{c.State}
		if seen := seenBy(c.Roles, c.Models); c.State == ship.NotCovered {
			var paths []gate.Path
			for _, f := range c.Uncovered {
				paths = append(paths, f.Path)
			}
			mark, about[0] = p.In(render.Warn, "?"), "uncovered: "+render.Some(paths, 3)
		} else if c.State == ship.WithWaiver {
			mark, about[0] = p.In(render.Warn, "!"), "waived, and not reviewed: "+render.Some(c.Waived, 3)
		} else if seen != "" {
			about[0] += ": " + seen
		}
		if len(c.Blockers) > 0 {
			mark, about = p.In(render.Bad, "✗"), append(about, "blockers open at this commit: "+render.Some(c.Blockers, 3))
		}
		if c.Bypassed {
			about = append(about, "bypassed the gate")
		}
		if c.Checkpoint != "" {
			about = append(about, "checkpoint of "+c.Checkpoint)
		}
		p.Line("%s %s %s", mark, p.In(render.Code, "%s", render.Short(c.Commit)), c.Subject)
		p.Line("  %s", p.In(render.Faint, "%s", strings.Join(about, " · ")))
	}
}

// Gate writes what the commit gate has to say after its first line.
func Gate(p *render.Page, out commitgate.Outcome, refused bool) {
	for _, text := range out.Notes {
		p.Line("git review: %s", text)
	}
	if out.Review != nil {
		reviewBody(p, out.Review, false)
		return
	}
	if !refused {
		return
	}
	missing := out.Verdict.In(gate.Missing)
	for _, f := range missing[:min(len(missing), mostFiles)] {
		p.Line("  %s  %s", p.In(render.Code, "%s", f.Path), lacks(f.Lacking, f.Cover.Width, f.Need.MinModels))
	}
	more(p, len(missing))
	for _, f := range out.Verdict.Blockers() {
		Finding(p, f)
	}
}
