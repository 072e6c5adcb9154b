package api

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"sync"
)

// feature is a set of things that a request can do without.
type feature uint16

const (
	chatAPI feature = 1 << iota // without it, the Responses API
	streamUsage
	cache
	toolChoice
	longOutput
	thinking // asking for reasoning, and for a summary of it as a sign of life
	extremeEffort
	effort
	schema
	tools
	streaming
)

// features lists each with its name and the words by which a server's complaint points to it.
// The first match goes, so that of two in conflict the less useful one is listed first.
var features = []struct {
	feature
	name  string
	words []string
}{
	{chatAPI, "chat", []string{"v1/responses"}},
	{streamUsage, "stream_options", []string{"stream_options", "stream options", "include_usage"}},
	{cache, "cache", []string{"cache"}},
	{toolChoice, "tool_choice", []string{"tool_choice", "tool choice"}},
	{longOutput, "long_output", []string{"max_tokens"}},
	{thinking, "thinking", []string{"thinking", "summar"}},
	{extremeEffort, "extreme_effort", []string{"effort", "think"}},
	{effort, "effort", []string{"effort", "reasoning", "think", "output_config"}},
	{schema, "schema", []string{"schema", "format", "structured", "grammar", "mime type", "json mode", "output_config"}},
	{tools, "tools", []string{"tool", "function"}},
	{streaming, "streaming", []string{"stream"}},
}

// unused returns the features that a request has no use for, or that the server is known to lack.
func (b *backend) unused(c *conversation) (off feature) {
	for _, f := range features {
		if slices.Contains(b.quirks.Lacks, f.name) {
			off |= f.feature
		}
	}
	if b.quirks.Responses {
		off |= chatAPI
	}
	if c.Schema == nil {
		off |= schema
	}
	if c.Effort == "" {
		off |= effort | thinking
	}
	if c.Dir == "" || c.room(b.ContextTokens) < minResult {
		off |= tools
	}
	return off
}

// sent returns the features that the next request carries.
func (b *backend) sent(c *conversation) feature {
	on := cache | effort | schema | tools
	switch {
	case b.speaksMessages(c.Model):
		on |= thinking | longOutput
	case !c.uses(chatAPI):
		on |= thinking | streaming
	default:
		on |= streamUsage | streaming
		if len(c.rounds) == 0 {
			on |= chatAPI
		}
		if !b.quirks.CacheControl {
			on &^= cache
		}
	}
	if c.closing {
		on |= toolChoice
	}
	if slices.Contains([]string{"minimal", "xhigh", "max"}, c.effort()) {
		on |= extremeEffort
	}
	return on &^ c.off
}

// negotiate sends a request, and again with less each time that the server objects to a feature.
// It remembers what it gave up only if that helped, so that an unrelated error costs later calls nothing.
func (b *backend) negotiate(ctx context.Context, c *conversation) (reply, error) {
	var dropped feature
	for {
		r, err := b.send(ctx, c)
		c.usage = c.usage.Add(r.usage)
		if err == nil {
			b.lessons.learn(c.Model, dropped)
		}
		objection, ok := errors.AsType[*rejection](err)
		if !ok {
			return r, err
		}
		culprit := objection.culprit(c, b.sent(c))
		if culprit == 0 {
			return r, err
		}
		c.off |= culprit
		dropped |= culprit
	}
}

// culprit returns which of the features sent to try without, or none if that will not help.
func (r *rejection) culprit(c *conversation, sent feature) feature {
	text := r.clues
	if len(c.Model) > len("tool") {
		text = strings.ReplaceAll(text, strings.ToLower(c.Model), "") // a model may be called qwen3-thinking
	}
	malformed := r.status == http.StatusBadRequest || r.status == http.StatusUnprocessableEntity
	unsupported := containsAny(text, "support", "requires", "cannot use", "not implemented")
	switch {
	case r.diagnosis() != "":
		return 0
	case malformed:
	case !unsupported || !slices.Contains([]int{http.StatusNotFound, http.StatusInternalServerError, http.StatusNotImplemented}, r.status):
		return 0
	}
	if len(c.images) > 0 && containsAny(text, "image", "vision", "multimodal") {
		return 0
	}
	for _, f := range features {
		if sent&f.feature != 0 && containsAny(text, f.words...) {
			return f.feature
		}
	}
	if !malformed || len(c.rounds) > 0 || strings.Contains(text, "model") {
		return 0
	}
	// The server does not say what it dislikes. Tools are worth the most, so they go last.
	if extras := sent & (streamUsage | cache | thinking | effort | schema); extras != 0 {
		return extras
	}
	return sent & tools
}

func containsAny(text string, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
}

// lessons holds, by model, the features that this run has found a server to refuse.
type lessons struct {
	mu      sync.Mutex
	refused map[string]feature
}

func (l *lessons) learn(model string, f feature) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.refused == nil {
		l.refused = map[string]feature{}
	}
	l.refused[model] |= f
}

func (l *lessons) recall(model string) feature {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.refused[model]
}
