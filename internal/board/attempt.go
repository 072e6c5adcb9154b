package board

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"gitreview/backends"
	"gitreview/internal/calllog"
	"gitreview/lenses"
)

// A report of under 1/cutFactor of the estimated input means that the server dropped the rest.
// Below cutFloor tokens no context window is that small, unless the user says so.
const (
	cutFactor = 4
	cutFloor  = 16_000
)

// attempt makes one call: in a slot, on an account that is not cooling down, within the budget and on the record.
func (c *Chair) attempt(ctx context.Context, req backends.Request, accept func(string) error) (backends.Answer, error) {
	b, m := c.board, c.Model
	estimate := Tokens(len(req.System) + len(req.Prompt))
	if limit := m.provider.table.ContextTokens; limit > 0 && estimate > limit {
		return backends.Answer{}, backends.TooLong.Failf("a prompt of about %d tokens does not fit context_tokens = %d", estimate, limit)
	}
	release, err := m.provider.slots.acquire(ctx, func() { c.emit(Waiting, "") }, b.warn)
	if err != nil {
		return backends.Answer{}, err
	}
	defer release()
	account, cooling := b.cooldowns.account(m)
	if account == nil {
		return backends.Answer{}, cooling.refusal()
	}
	tab, err := b.budget.open(estimate)
	if err != nil {
		return backends.Answer{}, err
	}

	b.announce(m, account.route(ctx))
	began := time.Now()
	transcript := c.beginTranscript(began, req)
	c.emit(Asking, "")
	req.Spent = tab.report
	answer, err := c.call(ctx, account.backend, req, transcript)
	tab.close(answer.Usage, err == nil)
	if err == nil {
		err = c.vet(answer, estimate, accept)
	}
	if failure, ok := errors.AsType[*backends.Failure](err); ok {
		failure.Message = c.mask(failure.Message)
		b.warn(b.cooldowns.start(m, account, failure))
	} else if err == nil {
		b.cooldowns.end(m, account)
	}
	c.record(began, req, answer, err, transcript)
	return answer, err
}

// call runs the backend under the idle limit. Its error is a copy of the failure, to be masked, or why the run ended.
func (c *Chair) call(ctx context.Context, backend backends.Backend, req backends.Request, transcript *calllog.Writer) (backends.Answer, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	limit := c.board.opts.User.IdleTimeout.Duration
	idle := time.AfterFunc(limit, func() {
		cancel(backends.Unavailable.Failf("silent for %s (idle_timeout)", limit))
	})
	defer idle.Stop()
	req.Trace = trace(func(bytes int) {
		idle.Reset(limit)
		transcript.Received(bytes)
	})

	answer, err := backend.Ask(ctx, req)
	if err == nil { // paid for, so it is kept even if the run is ending
		answer.Text = c.board.hideKeys(answer.Text)
		return answer, nil
	}
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	failure, ok := errors.AsType[*backends.Failure](err)
	switch {
	case !ok && (ctx.Err() != nil || errors.Is(err, ErrBudget)):
		return answer, err
	case !ok:
		return answer, backends.Unavailable.Failf("%v", err)
	case failure.Kind == backends.Invalid && ctx.Err() == nil:
		return answer, rejection{new(*failure)}
	}
	return answer, new(*failure)
}

// trace is told the size of each write.
type trace func(bytes int)

func (t trace) Write(p []byte) (int, error) {
	t(len(p))
	return len(p), nil
}

// vet refuses an answer from the wrong model or to a part of the prompt, and then puts it to accept.
func (c *Chair) vet(answer backends.Answer, estimate int, accept func(string) error) error {
	if !sameModel(c.Model.asked, answer.Served) {
		return backends.Invalid.Failf("asked for %s, but %s answered; name the model as its provider does", c.Model.asked, answer.Served)
	}
	if u := answer.Usage; u != nil && u.Input != nil && *u.Input > 0 && *u.Input < int64(estimate/cutFactor) &&
		(estimate > cutFloor || c.Model.provider.table.ContextTokens > 0) {
		return backends.Invalid.Failf("read only %d of about %d input tokens, so the prompt was cut; set providers.%s.context_tokens to the server's real context size",
			*u.Input, estimate, c.Model.Provider)
	}
	if strings.TrimSpace(answer.Text) == "" {
		return rejection{backends.Invalid.Failf("the answer is empty")}
	}
	if accept != nil {
		if err := cmp.Or(accept(answer.Text), lenses.Unambiguous(answer.Text)); err != nil {
			return rejection{backends.Invalid.Failf("%v", err)}
		}
	}
	return nil
}
