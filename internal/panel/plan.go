package panel

import (
	"context"
	"slices"
)

// Version is one draft of a plan, and what the critic made of it.
type Version struct {
	N int `json:"version"`
	Answer
	Critique *Critique `json:"critique,omitempty"`
}

// Critique is the critic's answer.
type Critique struct {
	Voice
	Stakes  string  `json:"stakes"`
	Issues  []Issue `json:"issues"`
	Summary string  `json:"summary"`
	Verdict string  `json:"verdict"` // approved or needs_revision, as the critic gave it
}

// Issue is a fault in a plan.
type Issue struct {
	Severity string `json:"severity"` // minor or blocking
	Problem  string `json:"problem"`
	Fix      string `json:"fix"`
}

// Approves is false for an approval that comes with a blocking issue.
func (c *Critique) Approves() bool {
	return c.Verdict == Approved && !slices.ContainsFunc(c.Issues, func(i Issue) bool { return i.Severity != "minor" })
}

// User is the role of a version that the user wrote.
const User = "user"

func (r *run) plan(ctx context.Context) bool {
	p, critic := r.result, ""
	if r.moderator != nil {
		critic = r.moderator.ID
	}
	for n := 1; n <= r.MaxRounds; n++ {
		draft := &Answer{Voice{Role: User}, r.Draft}
		if n > 1 {
			draft = hear[Answer](ctx, r, call{purpose: "revise", role: "planner", round: n, avoid: critic})
		} else if r.Draft == "" {
			draft = hear[Answer](ctx, r, call{purpose: "draft", role: "planner", round: n, avoid: critic})
		}
		if draft == nil {
			return false
		}
		p.Versions, p.Plan = append(p.Versions, Version{N: n, Answer: *draft}), draft.Text
		c := hear[Critique](ctx, r, call{purpose: "critique", role: "critic", round: n, place: 1, own: r.Seating.Moderator, avoid: draft.ModelID})
		if c == nil {
			return false
		}
		if p.Versions[n-1].Critique, critic = c, c.ModelID; critic == draft.ModelID && r.mode == asking {
			r.notice(c.Model + " criticises its own plan, in a fresh call; a second model would be a better check")
		}
		if c.Approves() {
			p.Verdict = Approved
			return true
		}
	}
	p.Verdict = Unapproved
	return true
}
