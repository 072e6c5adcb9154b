package board

import (
	"context"
	"fmt"
	"sync"

	"gitreview/backends"
	"gitreview/internal/fault"
)

// ErrBudget is in the error of a call that the run's token budget refused or ended.
var ErrBudget = fault.Undecided.Errorf("the token budget is spent")

// cachedShare is how many cached tokens count as one. An agent rereads its whole context on every round, at about that price.
const cachedShare = 10

// budget counts a run's input tokens.
type budget struct {
	mu    sync.Mutex
	limit int64
	spent int64 // reported, or estimated where a provider reports nothing
	held  int64 // estimated for running calls, and not yet reported
	short bool  // a call was refused or ended

	over context.Context // done once more than the limit is spent
	end  context.CancelCauseFunc
}

func newBudget(limit int64) *budget {
	over, end := context.WithCancelCause(context.Background())
	return &budget{limit: limit, over: over, end: end}
}

// Allow raises this run's budget to so many input tokens, for a user who has agreed to go past max_tokens.
func (b *Board) Allow(tokens int64) {
	b.budget.mu.Lock()
	defer b.budget.mu.Unlock()
	b.budget.limit = max(b.budget.limit, tokens)
}

// Spending is how a run stands against its budget.
type Spending struct {
	Tokens int64 // as max_tokens counts them
	Short  bool  // the budget refused or ended a call
}

// Spending returns what the run has spent so far.
func (b *Board) Spending() Spending {
	b.budget.mu.Lock()
	defer b.budget.mu.Unlock()
	return Spending{b.budget.spent, b.budget.short}
}

// Afford holds a run's estimate to max_tokens, unless confirm, which may be nil, agrees to more.
func (b *Board) Afford(tokens int64, confirm func(tokens int64) bool) error {
	switch limit := b.opts.User.MaxTokens; {
	case tokens <= limit:
	case confirm != nil && confirm(tokens):
		b.Allow(2 * tokens) // repairs and later stages come on top
	default:
		return fault.Usage.Errorf("this would send about %d tokens, over max_tokens (%d); review fewer paths, or raise max_tokens in your config.toml", tokens, limit)
	}
	return nil
}

// watch returns a context that also ends when the budget is overspent.
func (b *budget) watch(ctx context.Context) (context.Context, func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	stop := context.AfterFunc(b.over, func() { cancel(context.Cause(b.over)) })
	return ctx, func() {
		stop()
		cancel(nil)
	}
}

func (b *budget) refusal(tokens int64) error {
	b.short = true
	return fmt.Errorf("%w: this run needs at least %d input tokens, and max_tokens is %d; raise it in config.toml, or send less", ErrBudget, tokens, b.limit)
}

// tab is one call's share of the budget.
type tab struct {
	budget *budget
	held   int64
	spent  int64
}

// open sets a call's estimate aside, so that calls made at once cannot each count on the same tokens.
func (b *budget) open(estimate int) (*tab, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if need := b.spent + b.held + int64(estimate); need > b.limit {
		return nil, b.refusal(need)
	}
	b.held += int64(estimate)
	return &tab{budget: b, held: int64(estimate)}, nil
}

// report charges one round of a running call.
func (t *tab) report(round backends.Usage) error {
	t.budget.mu.Lock()
	defer t.budget.mu.Unlock()
	t.charge(weigh(&round))
	return context.Cause(t.budget.over)
}

// close charges what the rounds have not. An answer with no usage is charged its estimate.
func (t *tab) close(total *backends.Usage, answered bool) {
	t.budget.mu.Lock()
	defer t.budget.mu.Unlock()
	t.charge(max(0, weigh(total)-t.spent))
	if t.spent == 0 && answered {
		t.charge(t.held)
	}
	t.budget.held -= t.held
}

func (t *tab) charge(tokens int64) {
	b, freed := t.budget, min(tokens, t.held)
	t.held, t.spent = t.held-freed, t.spent+tokens
	b.held, b.spent = b.held-freed, b.spent+tokens
	if b.spent > b.limit {
		b.end(b.refusal(b.spent))
	}
}

func weigh(u *backends.Usage) int64 {
	if u == nil || u.Input == nil || *u.Input < 0 {
		return 0
	}
	var cached int64
	if u.Cached != nil {
		cached = min(max(*u.Cached, 0), *u.Input)
	}
	return *u.Input - cached + cached/cachedShare
}
