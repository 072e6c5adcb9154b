package board

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"gitreview/backends"
	"gitreview/internal/proc"
)

//go:embed repair.md
var repairPrompt string

const (
	firstBackoff = 500 * time.Millisecond
	maxBackoff   = 8 * time.Second
	longWait     = time.Minute // a provider that asks for more is left to cool down
	maxReason    = 2000        // bytes of a rejection that go into the repair prompt
)

// Reply is an accepted answer.
type Reply struct {
	Text    string
	ModelID string          // from the served model where that is reported, else Model.ID
	Usage   *backends.Usage // of every attempt that it took
}

// rejection is an Invalid failure that the model may be able to mend.
type rejection struct{ *backends.Failure }

func (r rejection) Unwrap() error { return r.Failure }

// Ask gets one answer that accept takes; a nil accept takes any. It retries, changes account and asks for one repair
// as need be. The error is a *backends.Failure if this model cannot answer, ErrBudget, or the cause of ctx's end.
// A TooLong failure comes at once, so that the caller can send less. Several Asks may run at once.
func (c *Chair) Ask(ctx context.Context, req backends.Request, accept func(text string) error) (Reply, error) {
	c.sit(req.Purpose)
	req.V, req.Model, req.Role, req.Effort, req.Mask = 1, c.Model.asked, c.Role, c.Effort, c.board.opts.Mask
	ctx, stop := c.board.budget.watch(ctx)
	defer stop()

	var reply Reply
	for retries, rotations, repaired := 0, 0, false; ; {
		answer, err := c.attempt(ctx, req, accept)
		reply.Usage = reply.Usage.Add(answer.Usage)
		if err == nil {
			reply.Text, reply.ModelID = answer.Text, cmp.Or(identity(answer.Served), c.Model.ID)
			return reply, nil
		}
		failure, ok := errors.AsType[*backends.Failure](err)
		if !ok {
			return reply, err
		}
		_, rejected := errors.AsType[rejection](err)
		switch wait := backoff(retries, failure.RetryAfter); {
		case rejected && !repaired:
			repaired = true
			reason := strings.ToValidUTF8(failure.Message[:min(len(failure.Message), maxReason)], "")
			req.Prompt += strings.Replace(repairPrompt, "{reason}", reason, 1)
			c.emit(Repairing, reason)
		case coolsDown(failure):
			rotations++ // bounded, since a short cooldown may be over before the other accounts have failed
			if next, _ := c.board.cooldowns.account(c.Model); next == nil || rotations >= len(c.Model.provider.accounts) {
				return reply, failure
			}
			c.emit(Retrying, failure.Message+"; trying the next account")
		case failure.Kind == backends.Transient && retries < c.board.opts.User.Retries && hasTime(ctx, wait):
			retries++
			c.emit(Retrying, fmt.Sprintf("%s; retry %d of %d in %s", failure, retries, c.board.opts.User.Retries, wait.Round(100*time.Millisecond)))
			if err := proc.Sleep(ctx, wait); err != nil {
				return reply, err
			}
		default:
			return reply, failure
		}
	}
}

// backoff doubles, give or take a quarter so that seats do not return together, and never undercuts the provider's own figure.
func backoff(retries int, asked time.Duration) time.Duration {
	wait := min(firstBackoff<<min(retries, 8), maxBackoff)
	return max(asked, wait*3/4+rand.N(wait/2))
}

// hasTime is false if a wait would use up the time that a reserve could have had.
func hasTime(ctx context.Context, wait time.Duration) bool {
	deadline, limited := ctx.Deadline()
	return !limited || time.Until(deadline) > wait
}
