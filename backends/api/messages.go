package api

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/anthropics/anthropic-sdk-go"
	"github.com/anthropics/anthropic-sdk-go/option"
	"github.com/anthropics/anthropic-sdk-go/packages/param"

	"gitreview/backends"
)

// shortOutput is a limit on the answer, in tokens, that older models and small servers take.
const shortOutput = 8192

// messages makes one request of Anthropic's Messages API.
func (x *exchange) messages(ctx context.Context, c *conversation) (reply, error) {
	service := anthropic.NewMessageService(x.messagesOptions(c)...)
	stream := service.NewStreaming(ctx, x.messagesParams(c))
	defer stream.Close()
	var message anthropic.Message
	var err error
	size := 0
	for err == nil && stream.Next() {
		event := stream.Current()
		if size += len(event.Delta.Text); size > backends.MaxAnswer {
			return messagesReply(message), errOversize()
		}
		err = message.Accumulate(event)
	}
	if err == nil && stream.Err() == nil && x.whole != nil {
		err = json.Unmarshal(x.whole, &message)
	}
	r := messagesReply(message)
	if event, ok := errors.AsType[*anthropic.Error](stream.Err()); ok {
		return r, x.reject(0, nil, []byte(event.RawJSON()))
	}
	// After the stop reason, a connection that breaks has cost nothing.
	if err := cmp.Or(err, stream.Err()); err != nil && r.stop == "" {
		return r, x.broken(err)
	}
	if len(r.text) > backends.MaxAnswer {
		return r, errOversize()
	}
	return r, nil
}

func (x *exchange) messagesOptions(c *conversation) []option.RequestOption {
	base := *x.base
	base.Path = strings.TrimSuffix(base.Path, "/v1") // the SDK adds it
	options := []option.RequestOption{
		option.WithBaseURL(base.String()),
		option.WithHTTPClient(x.client),
		option.WithMaxRetries(0),
		option.WithMiddleware(x.intercept),
		option.WithoutOpenTelemetry(),
	}
	switch variable := x.quirks.BearerVariable; {
	case x.Key == "":
	case x.Kind != "anthropic", variable != "" && strings.Contains(x.KeySource, variable):
		options = append(options, option.WithAuthToken(x.Key))
	default:
		options = append(options, option.WithAPIKey(x.Key))
	}
	if c.uses(schema) {
		// The SDK's field for the schema is a map, which would lose the order in which the model writes the answer.
		format := map[string]any{"type": "json_schema", "schema": withoutBounds(c.Schema)}
		options = append(options, option.WithJSONSet("output_config.format", format))
	}
	return options
}

func (x *exchange) messagesParams(c *conversation) anthropic.MessageNewParams {
	params := anthropic.MessageNewParams{Model: c.Model, MaxTokens: x.outputLimit(c), Messages: messagesHistory(c)}
	params.OutputConfig.Effort = anthropic.OutputConfigEffort(strings.Replace(c.effort(), "minimal", "low", 1))
	if c.uses(thinking) {
		params.Thinking.OfAdaptive = &anthropic.ThinkingConfigAdaptiveParam{Display: anthropic.ThinkingConfigAdaptiveDisplaySummarized}
	}
	if system := c.system(x.quirks); system != "" {
		params.System = []anthropic.TextBlockParam{{Text: system}}
		if c.uses(cache) {
			params.System[0].CacheControl = anthropic.NewCacheControlEphemeralParam()
		}
	}
	if c.offersTools() {
		for _, t := range toolSpecs() {
			params.Tools = append(params.Tools, anthropic.ToolUnionParam{OfTool: &anthropic.ToolParam{
				Name: t.Name, Description: anthropic.String(t.Description), InputSchema: param.Override[anthropic.ToolInputSchemaParam](t.Parameters),
			}})
		}
		if c.closing {
			params.ToolChoice.OfNone = new(anthropic.NewToolChoiceNoneParam())
		}
	}
	return params
}

// outputLimit is the max_tokens that this API demands. It must fit in the context beside the prompt.
func (x *exchange) outputLimit(c *conversation) int64 {
	limit := cmp.Or(x.quirks.MaxOutput, answerTokens)
	if !c.uses(longOutput) {
		limit = shortOutput
	}
	if x.ContextTokens > 0 {
		limit = min(limit, max(x.ContextTokens-c.tokens(), x.ContextTokens/8))
	}
	return int64(limit)
}

func messagesHistory(c *conversation) []anthropic.MessageParam {
	var prompt []anthropic.ContentBlockParamUnion
	for _, p := range c.parts() {
		text := anthropic.NewTextBlock(p.text)
		if p.shared {
			text.OfText.CacheControl = anthropic.NewCacheControlEphemeralParam()
		}
		prompt = append(prompt, text)
	}
	for _, image := range c.images {
		prompt = append(prompt, anthropic.NewImageBlockBase64(image.mediaType, image.base64))
	}
	history := []anthropic.MessageParam{anthropic.NewUserMessage(prompt...)}
	for n, r := range c.rounds {
		var results []anthropic.ContentBlockParamUnion
		for i, call := range r.calls {
			results = append(results, anthropic.NewToolResultBlock(call.id, r.results[i], false))
		}
		if n == len(c.rounds)-1 && c.uses(cache) && !c.closing { // for the next round to read
			results[len(results)-1].OfToolResult.CacheControl = anthropic.NewCacheControlEphemeralParam()
		}
		history = append(history, r.replay.(anthropic.Message).ToParam(), anthropic.NewUserMessage(results...))
	}
	return history
}

func messagesReply(m anthropic.Message) reply {
	r := reply{served: m.Model, stop: string(m.StopReason)}
	if u := m.Usage; u.InputTokens+u.CacheCreationInputTokens+u.CacheReadInputTokens > 0 {
		r.usage = &backends.Usage{Input: new(u.InputTokens + u.CacheCreationInputTokens + u.CacheReadInputTokens), Output: &u.OutputTokens}
		if u.JSON.CacheReadInputTokens.Valid() || u.CacheReadInputTokens > 0 {
			r.usage.Cached = &u.CacheReadInputTokens
		}
	}
	for _, block := range m.Content {
		switch block.Type {
		case "text":
			r.text += block.Text
		case "tool_use":
			r.calls = append(r.calls, toolCall{block.ID, block.Name, string(block.Input)})
		}
	}
	// The API sends blank text blocks that it will not take back.
	m.Content = slices.DeleteFunc(m.Content, func(b anthropic.ContentBlockUnion) bool { return b.Type == "text" && strings.TrimSpace(b.Text) == "" })
	m.Role = "assistant"
	r.replay = m
	return r
}
