package review

import (
	"gitreview/backends"
	"gitreview/gate"
	"gitreview/internal/board"
)

// Planned is what one seat would be sent.
type Planned struct {
	Model string         `json:"model"`
	Role  string         `json:"role"`
	Route backends.Route `json:"route"`
	Parts []PlannedPart  `json:"parts"`
	Error string         `json:"error,omitempty"`
}

// PlannedPart is one call.
type PlannedPart struct {
	Files  []string `json:"files"`
	Bytes  int      `json:"bytes"`
	Tokens int      `json:"estimated_tokens"`
}

func (r *run) planned() (plan []Planned) {
	for _, j := range r.jobs {
		seat := Planned{Model: j.Model.Name, Role: j.Role, Route: j.Model.Route, Parts: []PlannedPart{}}
		if room, err := r.room(j, j.Model); err != nil {
			seat.Error = err.Error()
		} else {
			for _, p := range r.newSitting(j, nil).remaining(j.Model, room) {
				frame, _ := j.brief.review(p.items())
				size := frame.Prompt().Size() + p.size()
				seat.Parts = append(seat.Parts, PlannedPart{p.files(), size, board.Tokens(size)})
			}
		}
		plan = append(plan, seat)
	}
	return plan
}

// TotalTokens estimates the input of a plan.
func TotalTokens(plan []Planned) (tokens int64) {
	for _, seat := range plan {
		for _, p := range seat.Parts {
			tokens += int64(p.Tokens)
		}
	}
	return tokens
}

func (r *run) dryRun() (*Report, error) {
	r.report.Plan = r.planned()
	r.describe(r.before)
	r.report.Status, r.report.Next = DryRun, "run it without --dry-run"
	r.report.Findings = gate.Select(r.report.Findings, func(f gate.Finding) bool { return f.State == gate.Open })
	return r.report, r.Judge.Err()
}
