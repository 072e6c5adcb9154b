package api

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"slices"
	"strings"

	"gitreview/backends"
)

// The bounds of the tool loop.
const (
	maxRounds = 12
	maxCalls  = 16       // in one round
	maxResult = 32 << 10 // bytes from one call
	minResult = 1 << 10  // with less room than this, a call is not worth making
)

//go:embed prompts/closing.md
var closingPrompt string

const notRun = "[not run: no room]"

func (b *backend) Ask(ctx context.Context, req backends.Request) (backends.Answer, error) {
	c, err := b.begin(req)
	if err != nil {
		return backends.Answer{}, err
	}
	last, err := b.converse(ctx, c)
	answer := backends.Answer{Served: last.served, Usage: c.usage}
	if err != nil {
		return answer, cmp.Or(ctx.Err(), err)
	}
	text := last.text
	if len(b.Key) >= unmistakableKey {
		text = maskKey(text, b.Key)
	}
	switch {
	case strings.TrimSpace(backends.StripThinking(text)) == "":
		return answer, backends.Invalid.Failf("the model gave an empty answer")
	case c.Schema != nil:
		answer.Text = backends.Unwrap(text)
	case strings.HasPrefix(strings.TrimSpace(text), "<"): // prose may well quote a closing tag
		answer.Text = backends.StripThinking(text)
	default:
		answer.Text = text
	}
	return answer, nil
}

func (b *backend) begin(req backends.Request) (*conversation, error) {
	req.Model = cmp.Or(req.Model, b.DefaultModel)
	if b.Key == "" && b.wantsKey() {
		return nil, backends.Auth.Failf("%s has no key; %s", b.Name, b.keyRemedy())
	}
	if b.local() && slices.ContainsFunc(b.quirks.CloudModels, func(suffix string) bool { return strings.HasSuffix(req.Model, suffix) }) {
		return nil, backends.Unavailable.Failf("%s would send the code off this machine; to allow that, set local = false under [providers.%s]", req.Model, b.Name)
	}
	images, err := loadImages(req.Images)
	if err != nil {
		return nil, err
	}
	c := &conversation{Request: req, images: images}
	c.off = b.lessons.recall(req.Model) | b.unused(c)
	return c, nil
}

// converse runs the model's tool calls until it answers.
func (b *backend) converse(ctx context.Context, c *conversation) (reply, error) {
	for {
		r, err := b.negotiate(ctx, c)
		if failure, ok := errors.AsType[*rejection](err); ok {
			if failure.kind() == backends.TooLong && len(c.rounds) > 0 && !c.closing {
				c.dropResults()
				continue
			}
			return r, b.explain(failure, c)
		}
		if err == nil {
			err = r.finished()
		}
		switch {
		case err != nil || len(r.calls) == 0:
			return r, err
		case !c.offersTools():
			return r, backends.Invalid.Failf("the model went on calling tools and gave no answer")
		case c.cutShort(r):
			return r, backends.Invalid.Failf("the server read only %d tokens of a much longer prompt; set context_tokens under [providers.%s] to its real context size", *r.usage.Input, b.Name)
		}
		if c.Spent != nil {
			if err := c.Spent(*cmp.Or(r.usage, &backends.Usage{})); err != nil {
				return r, err
			}
		}
		if c.closing {
			c.off |= toolChoice // the server ignored it, so the tools themselves must go
			continue
		}
		b.runCalls(ctx, c, r)
	}
}

// runCalls adds a round to the conversation, and closes it if there is no room for another.
func (b *backend) runCalls(ctx context.Context, c *conversation, r reply) {
	results := make([]string, len(r.calls))
	c.rounds = append(c.rounds, round{r, results})
	for i, call := range r.calls {
		results[i] = notRun
		if room := min(c.room(b.ContextTokens), maxResult); room >= minResult && i < maxCalls {
			results[i] = runTool(ctx, c.Request, call, room)
		}
	}
	if len(c.rounds) == maxRounds || c.room(b.ContextTokens) < minResult {
		c.close()
	}
}

// dropResults takes back the last round's results, for a server whose context is smaller than we knew.
func (c *conversation) dropResults() {
	results := c.rounds[len(c.rounds)-1].results
	for i := range results {
		results[i] = notRun
	}
	c.close()
}

func (c *conversation) close() {
	results := c.rounds[len(c.rounds)-1].results
	results[len(results)-1] += "\n" + closingPrompt
	c.closing = true
}

// send makes one request, in the API that this model is served on.
func (b *backend) send(ctx context.Context, c *conversation) (reply, error) {
	x := &exchange{backend: b, trace: c.Trace}
	switch {
	case b.speaksMessages(c.Model):
		return x.messages(ctx, c)
	case c.uses(chatAPI):
		return x.chat(ctx, c)
	}
	return x.responses(ctx, c)
}

func (b *backend) speaksMessages(model string) bool {
	return b.Kind == "anthropic" || slices.ContainsFunc(b.quirks.MessagesModels, func(prefix string) bool { return strings.HasPrefix(model, prefix) })
}

// finished returns nil only for a reply that the model ended by itself. No API's words collide with another's.
func (r reply) finished() error {
	switch strings.ToLower(r.stop) {
	case "stop", "end_turn", "completed", "stop_sequence", "eos", "eos_token", "tool_calls", "tool_use", "function_call":
		return nil
	case "":
		return backends.Transient.Failf("the reply broke off before its end")
	case "length", "model_length", "max_tokens", "max_output_tokens", "model_context_window_exceeded":
		return backends.TooLong.Failf("the model stopped at its length limit; lower the effort or chunk_tokens")
	case "error", "network_error", "abort", "failed", "insufficient_system_resource":
		return backends.Transient.Failf("the server failed in the middle of the answer")
	case "refusal", "content_filter", "sensitive", "safety":
		return backends.Invalid.Failf("the model refused to answer")
	}
	return backends.Invalid.Failf("the model stopped early, with the reason %.24q", r.stop)
}

func errOversize() error {
	return backends.TooLong.Failf("the answer is over the limit of %d MiB", backends.MaxAnswer>>20)
}
