package view

import (
	"gitreview/internal/checkpoint"
	"gitreview/internal/render"
)

// Made writes a checkpoint's review, and then what became of it.
func Made(p *render.Page, m *checkpoint.Made, all bool) {
	reviewBody(p, m.Report, all)
	if c := m.Checkpoint; c != nil {
		p.Gap()
		p.Line("%s %s %s", p.In(render.Strong, "Checkpoint %d", c.N), p.In(render.Code, "%s", render.Short(c.Commit)), c.Subject)
		Next(p, m.Next)
	}
}

// Checkpoints writes a task's checkpoints.
func Checkpoints(p *render.Page, l *checkpoint.Listed) {
	if len(l.Checkpoints) == 0 {
		p.Line("Task %s has no checkpoint on this branch", l.Task)
	}
	for _, c := range l.Checkpoints {
		p.Line("%d  %s  %s", c.N, p.In(render.Code, "%s", render.Short(c.Commit)), c.Subject)
	}
}

// Undone writes which checkpoint was taken back.
func Undone(p *render.Page, u *checkpoint.Undone) {
	p.Line("Took back checkpoint %d (%s %s). Its changes are staged, and no file was touched.", u.Checkpoint.N, render.Short(u.Checkpoint.Commit), u.Checkpoint.Subject)
}

// Squashed writes the folded commit, or why the gate refused it.
func Squashed(p *render.Page, s *checkpoint.Squashed) {
	if Gate(p, s.Gate, s.Commit == ""); s.Commit != "" {
		p.Line("Folded %s into %s %s", render.Count(s.Folded, "checkpoint"), p.In(render.Code, "%s", render.Short(s.Commit)), s.Subject)
		Next(p, s.Next)
	}
}

// Restored writes what was put back, what was left alone, and how to undo it.
func Restored(p *render.Page, r *checkpoint.Restored) {
	verb := "Restored"
	if r.DryRun {
		verb = "Would restore"
	}
	p.Line("%s", p.In(render.Strong, "%s %s to checkpoint %d (%s)", verb, render.Count(len(r.Files), "file"), r.Checkpoint.N, render.Short(r.Checkpoint.Commit)))
	for _, path := range r.Files {
		p.Line("  %s", path)
	}
	if len(r.Reverts) > 0 {
		p.Gap()
		p.Prose(0, render.Warn, "", "That also takes out what later commits, such as a merge, did to "+render.Line(render.Some(r.Reverts, 5))+". Look at git diff HEAD before you commit.")
	}
	if len(r.Others) > 0 {
		p.Gap()
		p.Line("Changed too, and left alone (name them after -- to restore them):")
	}
	for _, path := range r.Others[:min(len(r.Others), mostFiles)] {
		p.Line("  %s", path)
	}
	if more(p, len(r.Others)); r.Saved != "" {
		p.Gap()
		p.Line("What was overwritten is saved as %s, byte for byte, for at least %d days. To get it back:", r.Saved, checkpoint.SavedDays)
		p.Line("  %s", r.Recover)
		if r.RecoverIndex != "" {
			p.Line("  %s", r.RecoverIndex)
		}
	}
	for _, old := range r.Expired {
		p.Line("Deleted %s, which was over %d days old. To keep it, before git gc runs: git branch saved-%.6s %[3]s", old.Ref, checkpoint.SavedDays, old.Commit)
	}
}
