package panel

import (
	"context"
	"slices"
)

// Expert is one answer in a quorum.
type Expert struct {
	Voice
	Position  string     `json:"position"` // clean, concern or abstain, as the expert gave it
	Answer    string     `json:"answer"`
	Citations []Citation `json:"citations"`
	Abstained bool       `json:"abstained"` // by choice, or for want of a citation that holds
}

// Abstain is the position of an expert who does not vote.
const Abstain = "abstain"

func (e *Expert) check(r *run) {
	holds := r.verify(e.Citations)
	e.Abstained = !holds || e.Position == Abstain
}

// Moderation is the moderator's reading of the experts. The result's verdict may be stricter than its own.
type Moderation struct {
	Voice
	Verdict      string   `json:"verdict"`
	Summary      string   `json:"summary"`
	Agreement    []string `json:"agreement"`
	Disagreement []string `json:"disagreement"`
	Abstentions  []string `json:"abstentions"`
}

// Refutation is the adversarial check of a clean result. It counts whether or not its citations hold.
type Refutation struct {
	Voice
	Verdict   string     `json:"verdict"` // stands, refuted or unclear
	Reason    string     `json:"reason"`
	Citations []Citation `json:"citations"`
}

// Stands is the verdict of a check that found nothing.
const Stands = "stands"

func (f *Refutation) check(r *run) { r.verify(f.Citations) }

// seats returns a round's calls, with the personas from the first onward.
func (r *run) seats(purpose string, round, first int) (calls []call) {
	for place := range r.Size {
		calls = append(calls, call{purpose: purpose, role: personas[(first+place)%len(personas)], round: round, place: place})
	}
	return calls
}

// chair returns a call for the moderator, who by default is the next model after the personas' own.
func (r *run) chair(purpose string, round int) call {
	return call{purpose: purpose, role: "moderator", round: round, place: r.Size, own: r.Seating.Moderator}
}

func (r *run) quorum(ctx context.Context) (whole bool) {
	q := r.result
	if q.Experts, whole = convene[Expert](ctx, r, r.seats(KindQuorum, 1, 0)...); !whole {
		return false
	}
	if q.Moderator = hear[Moderation](ctx, r, r.chair("moderate", 1)); q.Moderator == nil {
		return false
	}
	q.Verdict = weigh(q.Experts, q.Moderator.Verdict)
	if !r.Adversarial || q.Verdict != Clean && q.Moderator.Verdict != rehearsed {
		return true
	}
	q.Refutation = hear[Refutation](ctx, r, call{purpose: "refute", role: "challenger", round: 1, place: r.Size + 1, avoid: q.Moderator.ModelID})
	if q.Refutation == nil {
		return false
	}
	if q.Refutation.Verdict != Stands {
		q.Verdict = q.Refutation.Verdict
	}
	return true
}

// weigh holds the moderator to the evidence: there is no quorum unless most experts have some, and a concern that
// has some cannot be talked away.
func weigh(experts []Expert, moderated string) string {
	counted := slices.DeleteFunc(slices.Clone(experts), func(e Expert) bool { return e.Abstained })
	switch {
	case 2*len(counted) <= len(experts):
		return NoQuorum
	case moderated == Clean && slices.ContainsFunc(counted, func(e Expert) bool { return e.Position == Concern }):
		return Split
	}
	return moderated
}
