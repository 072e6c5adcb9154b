package panel

import (
	"context"
	"slices"
)

// leastPersonas is the fewest that sit in a round.
const leastPersonas = 3

// Round is one round of a brainstorm.
type Round struct {
	N        int       `json:"round"`
	Answers  []Answer  `json:"answers"`
	Decision *Decision `json:"moderator,omitempty"` // only where there was a choice
}

// Decision is the moderator's word on whether to go on.
type Decision struct {
	Voice
	Decision string `json:"decision"` // stop or continue
	Reason   string `json:"reason"`
	Focus    string `json:"focus"`
}

// Synthesis is what a brainstorm came to.
type Synthesis struct {
	Voice
	Recommendation string   `json:"recommendation"`
	Ideas          []string `json:"ideas"`
	Tradeoffs      []string `json:"tradeoffs"`
	OpenQuestions  []string `json:"open_questions"`
}

func (r *run) brainstorm(ctx context.Context) bool {
	b := r.result
	for n := 1; n <= r.MaxRounds; n++ {
		// Each lap starts one persona later, so that they meet in new groups and sit with other models.
		seated := (n - 1) * r.Size
		answers, whole := convene[Answer](ctx, r, r.seats(KindBrainstorm, n, seated+seated/len(personas))...)
		if slices.ContainsFunc(answers, func(a Answer) bool { return a.Error == "" }) {
			b.Rounds = append(b.Rounds, Round{N: n, Answers: answers})
		}
		if !whole {
			return false
		}
		if n < r.Rounds || n == r.MaxRounds {
			continue
		}
		decision := hear[Decision](ctx, r, r.chair("steer", n))
		if decision == nil {
			return false
		}
		if b.Rounds[n-1].Decision = decision; decision.Decision != "continue" {
			break
		}
	}
	b.Synthesis = hear[Synthesis](ctx, r, r.chair("synthesize", len(b.Rounds)))
	return b.Synthesis != nil
}
