// Package loop owns the review-fix loop: review, checkpoint, hand the open blockers to a fixer, and review what it
// changed, until none is left. The fixer works in a copy, and no other work in the checkout is touched.
package loop

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"gitreview/gate"
	"gitreview/internal/board"
	"gitreview/internal/checkpoint"
	"gitreview/internal/fault"
	"gitreview/internal/render"
	"gitreview/internal/review"
	"gitreview/internal/subject"
)

// Request is a loop as the user asked for it.
type Request struct {
	Dir, Task string
	Review    review.Request // its paths narrow the first checkpoint, or else the blockers to start from
	Message   string         // of the first checkpoint

	Fixer     string // claude or codex, with or without :MODEL
	Command   string // a shell line, in place of Fixer
	Verify    string // a shell line; may be empty
	MaxRounds int
}

// DefaultRounds is how many times the fixer is asked, unless the user says otherwise.
const DefaultRounds = 5

type loop struct {
	Request
	*Result
	budget int64
	boards int // how many there have been

	trees    []string   // every content so far, kept or not
	history  [][]string // the blockers after each review
	rejected *Rejected  // the last round's fix, if it failed verification
	passed   string     // the last tree that passed verification
	aside    []string   // the blockers that were open outside the user's paths
}

// Run runs the loop. If there is a result it is returned even with an error, which is nil only for a clean end.
func Run(ctx context.Context, req Request) (*Result, error) {
	l := &loop{Request: req, Result: &Result{V: 1, Rounds: []*Round{}, Blockers: []gate.Finding{}}}
	if err := l.step(func(w *subject.Workspace) error { return l.prepare(ctx, w) }); err != nil {
		return nil, err
	}
	err := l.step(func(w *subject.Workspace) error { return l.begin(ctx, w) })
	if l.Start == nil && err != nil && !errors.As(err, new(*stop)) {
		return nil, err
	}
	if err == nil {
		err = l.step(forgetKept)
	}
	for err == nil && len(l.Blockers) > 0 {
		if err = l.mayGoOn(); err == nil {
			err = l.step(func(w *subject.Workspace) error { return l.round(ctx, w) })
		}
	}
	if err == nil && l.Request.Verify != "" {
		err = l.step(func(w *subject.Workspace) error { return l.verifyEnd(ctx, w) })
	}
	if err != nil && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	return l.Result, l.conclude(err)
}

// step runs in a workspace of its own, since each step moves HEAD, with what is left of the budget.
func (l *loop) step(run func(*subject.Workspace) error) error {
	w, err := subject.Open(l.Dir, l.Request.Task)
	if err != nil {
		return err
	}
	defer w.Close()
	l.budget = cmp.Or(l.budget, w.User.MaxTokens)
	l.spend(w, board.Spending{})
	return run(w)
}

// spend counts tokens, and leaves the workspace the rest of the budget.
func (l *loop) spend(w *subject.Workspace, s board.Spending) {
	l.Tokens += s.Tokens
	w.User.MaxTokens = max(l.budget-l.Tokens, 0)
}

// prepare checks all that the user gave, before anything is spent.
func (l *loop) prepare(ctx context.Context, w *subject.Workspace) (err error) {
	switch {
	case l.Fixer == "" && l.Command == "":
		return fault.Usage.Errorf("no fixer is named, and nothing else may write; give --fixer claude, --fixer codex or --fixer-command CMD")
	case l.Fixer != "" && l.Command != "":
		return fault.Usage.Errorf("--fixer and --fixer-command each name a fixer; give one")
	case l.MaxRounds < 1:
		return fault.Usage.Errorf("--max-rounds is %d; make it 1 or more", l.MaxRounds)
	}
	if _, err := w.Repo.WorkTree(); err != nil {
		return err
	}
	if l.Result.Task, err = w.Task(); err == nil && l.Fixer != "" {
		_, _, err = l.seatFixer(ctx, w)
	}
	return err
}

// review runs one review within the budget, and takes in its blockers if it counts.
func (l *loop) review(w *subject.Workspace, run func(review.Request) (*checkpoint.Made, error)) (*checkpoint.Made, error) {
	req, short := l.Review, false
	req.Events = l.events()
	req.Confirm = func(int64) bool { short = true; return false }
	if len(l.Rounds) > 0 {
		req.Scope.Paths, req.Fresh, req.PreCommit = nil, false, false
	}
	made, err := run(req)
	if made != nil {
		l.spend(w, made.Spending)
		short = made.Spending.Short
		if err == nil || len(l.Rounds) == 0 {
			l.Blockers, l.history = made.Blockers(), append(l.history, ids(made.Blockers()))
		}
	}
	if err != nil && short {
		return made, l.overBudget()
	}
	return made, err
}

// mayGoOn says why the fixer is not to be asked again.
func (l *loop) mayGoOn() error {
	n := len(l.history) - 1
	same := func(ids []string) bool { return slices.Equal(ids, l.history[n]) }
	switch {
	case slices.ContainsFunc(l.Blockers, func(f gate.Finding) bool { return f.Credential }):
		return stopped(Blocked, "a credential is among the blockers, and a fixer would be shown it; remove it yourself")
	case len(l.mine()) == 0:
		return stopped(Blocked, "%s open outside those paths, in %s; name that file too, or mend it by hand", render.Count(len(l.Blockers), "blocker"), render.Line(string(l.Blockers[0].File)))
	case n > 1 && !same(l.history[n-1]) && slices.ContainsFunc(l.history[:n-1], same):
		return stopped(Cycle, "the same blockers are back, so the fixes undo each other; mend them by hand, or dismiss the one that is wrong")
	case len(l.Rounds) >= l.MaxRounds && l.rejected != nil:
		return stopped(OutOfRounds, "the last round's fix failed --verify; check that the command can pass, then run this again or raise --max-rounds")
	case len(l.Rounds) >= l.MaxRounds:
		return stopped(OutOfRounds, "%s still open after %s; run this again, or raise --max-rounds", render.Count(len(l.Blockers), "blocker"), render.Count(len(l.Rounds), "round"))
	case l.Tokens >= l.budget:
		return l.overBudget()
	}
	return nil
}

// mine returns the open blockers that this loop is to mend.
func (l *loop) mine() []gate.Finding {
	return gate.Select(l.Blockers, func(f gate.Finding) bool { return !slices.Contains(l.aside, f.ID) })
}

func (l *loop) overBudget() error {
	return stopped(OverBudget, "the loop has spent about %d input tokens, and its next call would pass max_tokens (%d); run it again, or raise that in your config.toml", l.Tokens, l.budget)
}

// events returns the receiver of one board's news. Each board numbers its chairs from 1, and one display shows them all.
func (l *loop) events() func(board.Event) {
	if l.Review.Events == nil {
		return nil
	}
	offset := l.boards * chairsApart
	l.boards++
	return func(e board.Event) {
		if e.Chair > 0 {
			e.Chair += offset
		}
		l.Review.Events(e)
	}
}

const chairsApart = 1 << 16

func (l *loop) notice(format string, args ...any) {
	if l.Review.Events != nil {
		l.Review.Events(board.Event{Kind: board.Notice, Text: fmt.Sprintf(format, args...)})
	}
}

func ids(findings []gate.Finding) []string {
	list := []string{}
	for _, f := range findings {
		list = append(list, f.ID)
	}
	slices.Sort(list)
	return list
}
