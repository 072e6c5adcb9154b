package api

import (
	"context"
	"net/http"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/packages/param"
	"github.com/openai/openai-go/v3/shared"

	"gitreview/backends"
)

// chat makes one request of the Chat Completions API.
func (x *exchange) chat(ctx context.Context, c *conversation) (reply, error) {
	var res *http.Response
	service := openai.NewChatCompletionService(x.openAIOptions(c, &res)...)
	if _, err := service.New(ctx, chatParams(c, x.quirks)); err != nil {
		return reply{}, x.broken(err)
	}
	defer res.Body.Close()
	var message chatMessage
	err := x.readEvents(res, message.take)
	return message.finish(len(c.rounds)), err
}

func chatParams(c *conversation, quirks Quirks) openai.ChatCompletionNewParams {
	params := openai.ChatCompletionNewParams{Model: c.Model, ReasoningEffort: shared.ReasoningEffort(c.effort())}
	if system := c.system(quirks); system != "" {
		params.Messages = append(params.Messages, openai.SystemMessage(system))
	}
	params.Messages = append(params.Messages, chatPrompt(c, quirks))
	for _, r := range c.rounds {
		params.Messages = append(params.Messages, param.Override[openai.ChatCompletionMessageParamUnion](r.replay))
		for i, call := range r.calls {
			params.Messages = append(params.Messages, openai.ToolMessage(r.results[i], call.id))
		}
	}
	if c.uses(streaming) && c.uses(streamUsage) {
		params.StreamOptions.IncludeUsage = openai.Bool(true)
	}
	if c.uses(schema) {
		params.ResponseFormat.OfJSONSchema = &shared.ResponseFormatJSONSchemaParam{JSONSchema: shared.ResponseFormatJSONSchemaJSONSchemaParam{
			Name: schemaName, Schema: c.Schema, Strict: openai.Bool(backends.IsStrict(c.Schema)),
		}}
	}
	if c.offersTools() {
		for _, t := range toolSpecs() {
			params.Tools = append(params.Tools, openai.ChatCompletionFunctionTool(shared.FunctionDefinitionParam{
				Name: t.Name, Description: openai.String(t.Description), Parameters: t.Parameters,
			}))
		}
		if c.closing {
			params.ToolChoice.OfAuto = openai.String("none")
		}
	}
	return params
}

// chatPrompt is a plain string where it can be, since the simplest servers take nothing else.
func chatPrompt(c *conversation, quirks Quirks) openai.ChatCompletionMessageParamUnion {
	parts := []part{{text: c.Prompt}}
	if quirks.CacheControl {
		parts = c.parts()
	}
	if !parts[0].shared && len(c.images) == 0 {
		return openai.UserMessage(c.Prompt)
	}
	var content []openai.ChatCompletionContentPartUnionParam
	for _, p := range parts {
		text := openai.TextContentPart(p.text)
		if p.shared {
			text.OfText.SetExtraFields(map[string]any{"cache_control": map[string]string{"type": "ephemeral"}})
		}
		content = append(content, text)
	}
	for _, image := range c.images {
		content = append(content, openai.ImageContentPart(openai.ChatCompletionContentPartImageImageURLParam{URL: image.url()}))
	}
	return openai.UserMessage(content)
}
