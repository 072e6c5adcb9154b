// Package panel owns what models are asked besides a review: a question, a quorum, a brainstorm and a plan.
//
// Each panel is a short script of stages. Every answer is saved as it lands, and a stage asks only for those that are
// missing, so one script serves to run a panel, to resume it, to rehearse it for its cost, and to read it back.
// No panel earns coverage.
package panel

import (
	"cmp"
	"context"
	"strings"

	"gitreview/internal/board"
	"gitreview/internal/checks"
	"gitreview/internal/fault"
	"gitreview/internal/subject"
)

// The kinds of panel.
const (
	KindAsk        = "ask"
	KindQuorum     = "quorum"
	KindBrainstorm = "brainstorm"
	KindPlan       = "plan"
)

// Limits and defaults.
const (
	MaxText          = 1 << 20 // bytes of a topic, or of a plan to start from
	MaxRounds        = 100
	DefaultRounds    = 3
	DefaultMaxRounds = 8
	DefaultPlanLimit = 20
)

// Request is a panel as the user asked for it. Only Topic is needed.
type Request struct {
	Dir    string        // "" for the working directory; it need not be in a repository
	Task   string        // "" leaves it to the environment or the branch
	Topic  string        // the question, topic or task
	Scope  subject.Scope // a change to show; the zero value shows none
	Images []string
	Prompt string // added instructions
	Seating

	Adversarial bool   // quorum: try to refute a clean result
	Rounds      int    // brainstorm: the fewest
	MaxRounds   int    // brainstorm and plan: the most
	Draft       string // plan: the user's own first version

	Fresh  bool // do not carry on an unfinished session of the same request
	DryRun bool

	// Events is told of progress, from several goroutines. Confirm is asked about a run that is over max_tokens.
	// Each may be nil.
	Events  func(board.Event)
	Confirm func(tokens int64) bool
}

// Seating is the user's choice of who answers.
type Seating struct {
	Models    []string `json:"models,omitempty"`
	Effort    []string `json:"effort,omitempty"`
	Preset    string   `json:"preset,omitempty"`
	Pool      int      `json:"pool,omitempty"`
	Moderator string   `json:"moderator,omitempty"` // in a plan, the critic
}

// Ask puts a question to every model at once. As with each panel, an error means that there is no result;
// otherwise Result.Err gives the outcome.
func Ask(ctx context.Context, req Request) (*Result, error) { return start(ctx, KindAsk, req) }

// Quorum has experts answer with evidence, checks that, and has a moderator weigh the answers.
func Quorum(ctx context.Context, req Request) (*Result, error) { return start(ctx, KindQuorum, req) }

// Brainstorm has personas build on each other's ideas for some rounds, and a moderator draw them together.
func Brainstorm(ctx context.Context, req Request) (*Result, error) {
	req.Rounds = cmp.Or(req.Rounds, min(DefaultRounds, cmp.Or(req.MaxRounds, DefaultRounds)))
	req.MaxRounds = cmp.Or(req.MaxRounds, max(req.Rounds, DefaultMaxRounds))
	return start(ctx, KindBrainstorm, req)
}

// Plan has one model draft a plan and another criticise it, until the critic approves.
func Plan(ctx context.Context, req Request) (*Result, error) {
	req.MaxRounds = cmp.Or(req.MaxRounds, DefaultPlanLimit)
	return start(ctx, KindPlan, req)
}

// setup is all that a panel is about. It is saved with the session, so that a resumed one is asked the same.
type setup struct {
	V           int       `json:"v"`
	Kind        string    `json:"kind"`
	Topic       string    `json:"topic"`
	Task        string    `json:"task"`
	Prompt      string    `json:"prompt,omitempty"`
	Language    string    `json:"language,omitempty"`
	Draft       string    `json:"draft,omitempty"`
	Adversarial bool      `json:"adversarial,omitempty"`
	Rounds      int       `json:"rounds,omitempty"`
	MaxRounds   int       `json:"max_rounds,omitempty"`
	Seating     Seating   `json:"seating"`
	Ground      grounding `json:"grounding"`

	Roll []string `json:"roll,omitempty"` // ask: the models
	Size int      `json:"size,omitempty"` // the personas in a round
}

func start(ctx context.Context, kind string, req Request) (*Result, error) {
	r := &run{req: req, setup: setup{V: 1, Kind: kind, Adversarial: req.Adversarial, Rounds: req.Rounds, MaxRounds: req.MaxRounds, Seating: req.Seating}}
	defer r.close()
	if err := cmp.Or(r.takeTexts(), r.checkRounds()); err != nil {
		return nil, err
	}
	held, err := r.ground()
	if err != nil {
		return nil, err
	}
	if len(held) > 0 {
		return r.blocked(held), nil
	}
	r.session = r.findOrBegin()
	if err := r.seatBoard(ctx); err != nil {
		return nil, err
	}
	return r.carryOut(ctx)
}

// takeTexts checks what the user wrote, and hides the credentials in it.
func (r *run) takeTexts() error {
	noun := map[string]string{KindBrainstorm: "topic", KindPlan: "task"}[r.Kind]
	noun = cmp.Or(noun, "question")
	for _, t := range []struct {
		name, given string
		into        *string
	}{{noun, r.req.Topic, &r.Topic}, {"added prompt", r.req.Prompt, &r.Prompt}, {"plan", r.req.Draft, &r.Draft}} {
		switch {
		case len(t.given) > MaxText:
			return fault.Usage.Errorf("the %s is over the limit of 1 MiB; shorten it, or give a change with --patch", t.name)
		case strings.ContainsRune(t.given, 0):
			return fault.Usage.Errorf("the %s is not text; give an image with --visual", t.name)
		}
		text := strings.TrimSpace(strings.ReplaceAll(strings.ToValidUTF8(t.given, "\uFFFD"), "\r\n", "\n"))
		if *t.into = checks.Mask("", text); *t.into != text {
			r.notice("a credential in the " + t.name + " is hidden from the models")
		}
	}
	if r.Topic == "" && r.Draft == "" {
		return fault.Usage.Errorf("there is no %s; give it as an argument, or - to read it from stdin", noun)
	}
	return nil
}

func (s *setup) checkRounds() error {
	switch {
	case min(s.Rounds, s.MaxRounds) < 0 || max(s.Rounds, s.MaxRounds) > MaxRounds:
		return fault.Usage.Errorf("the number of rounds is not from 1 to the limit of %d; change --rounds or --max-rounds", MaxRounds)
	case s.Rounds > s.MaxRounds:
		return fault.Usage.Errorf("--max-rounds %d is under --rounds %d; raise the one or lower the other", s.MaxRounds, s.Rounds)
	}
	return nil
}
