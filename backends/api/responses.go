package api

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"net/http"

	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/packages/param"
	"github.com/openai/openai-go/v3/responses"
	"github.com/openai/openai-go/v3/shared"
	"github.com/tidwall/gjson"

	"gitreview/backends"
)

// responses makes one request of the Responses API, the only one on which OpenAI's models both reason and call tools.
func (x *exchange) responses(ctx context.Context, c *conversation) (reply, error) {
	var res *http.Response
	options := x.openAIOptions(c, &res)
	if c.uses(schema) {
		// The SDK's field for the schema is a map, which would lose the order in which the model writes the answer.
		format := map[string]any{"type": "json_schema", "name": schemaName, "schema": c.Schema, "strict": backends.IsStrict(c.Schema)}
		options = append(options, option.WithJSONSet("text.format", format))
	}
	service := responses.NewResponseService(options...)
	if _, err := service.New(ctx, responsesParams(c, x.quirks)); err != nil {
		return reply{}, x.broken(err)
	}
	defer res.Body.Close()
	var r reply
	err := x.readEvents(res, func(event gjson.Result) (bool, error) {
		switch event.Get("type").Str {
		case "response.completed", "response.incomplete", "response.failed":
			event = event.Get("response")
		case "":
		default:
			return r.stop != "", nil // the last event repeats all that the others said
		}
		if r = responsesReply(event); len(r.text) > backends.MaxAnswer {
			return false, errOversize()
		}
		return r.stop != "", x.errorIn(event)
	})
	return r, err
}

func responsesParams(c *conversation, quirks Quirks) responses.ResponseNewParams {
	params := responses.ResponseNewParams{Model: c.Model, Store: param.NewOpt(false)}
	params.Reasoning.Effort = shared.ReasoningEffort(c.effort())
	if c.uses(effort) {
		params.Include = []responses.ResponseIncludable{responses.ResponseIncludableReasoningEncryptedContent}
		if c.uses(thinking) {
			params.Reasoning.Summary = shared.ReasoningSummaryAuto
		}
	}
	system := c.system(quirks)
	if system != "" {
		params.Instructions = param.NewOpt(system)
	}
	var content responses.ResponseInputMessageContentListParam
	for _, p := range c.parts() {
		text := &responses.ResponseInputTextParam{Text: p.text}
		if p.shared {
			text.PromptCacheBreakpoint = responses.NewResponseInputTextPromptCacheBreakpointParam()
			digest := sha256.Sum256([]byte(system + p.text))
			params.PromptCacheKey = param.NewOpt(hex.EncodeToString(digest[:16]))
		}
		content = append(content, responses.ResponseInputContentUnionParam{OfInputText: text})
	}
	for _, image := range c.images {
		content = append(content, responses.ResponseInputContentUnionParam{OfInputImage: &responses.ResponseInputImageParam{
			ImageURL: param.NewOpt(image.url()), Detail: responses.ResponseInputImageDetailAuto,
		}})
	}
	input := responses.ResponseInputParam{responses.ResponseInputItemParamOfMessage(content, responses.EasyInputMessageRoleUser)}
	for _, r := range c.rounds {
		input = append(input, r.replay.(responses.ResponseInputParam)...)
		for i, call := range r.calls {
			result := responses.ResponseInputItemParamOfFunctionCallOutput(r.results[i])
			result.OfFunctionCallOutput.CallID = param.NewOpt(call.id)
			input = append(input, result)
		}
	}
	params.Input.OfInputItemList = input
	if c.offersTools() {
		for _, t := range toolSpecs() {
			params.Tools = append(params.Tools, responses.ToolUnionParam{OfFunction: &responses.FunctionToolParam{
				Name: t.Name, Description: param.NewOpt(t.Description), Parameters: t.Parameters, Strict: param.NewOpt(false),
			}})
		}
		if c.closing {
			params.ToolChoice.OfToolChoiceMode = param.NewOpt(responses.ToolChoiceOptionsNone)
		}
	}
	return params
}

func responsesReply(response gjson.Result) reply {
	r := reply{
		served: response.Get("model").Str,
		usage:  openAIUsage(response.Get("usage")),
		stop:   cmp.Or(response.Get("incomplete_details.reason").Str, response.Get("status").Str),
	}
	var replay responses.ResponseInputParam
	for _, item := range response.Get("output").Array() {
		kind := item.Get("type").Str
		if kind == "reasoning" && item.Get("encrypted_content").Str == "" {
			continue // nothing was stored, so the server could not look it up
		}
		replay = append(replay, param.Override[responses.ResponseInputItemUnionParam](json.RawMessage(item.Raw)))
		switch {
		case kind == "function_call":
			r.calls = append(r.calls, toolCall{item.Get("call_id").Str, item.Get("name").Str, item.Get("arguments").Str})
		case kind == "message" && item.Get("phase").Str != "commentary":
			for _, content := range item.Get("content").Array() {
				r.text += content.Get("text").Str
				if content.Get("type").Str == "refusal" {
					r.stop = "refusal"
				}
			}
		}
	}
	r.replay = replay
	return r
}
