package api

import (
	"net/http"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"gitreview/backends"
	"gitreview/backends/backendtest"
	"gitreview/internal/modelmock"
)

func TestServerWithoutAFeature(t *testing.T) {
	const chat, responses, messages = modelmock.Chat, modelmock.Responses, modelmock.Anthropic
	for _, c := range []struct {
		api            modelmock.API
		status         int
		refuses, says  string // a gjson path in the request, and the complaint about it
		keeps, keepsAs string
	}{
		{chat, 400, "stream_options", "Unknown field stream_options", "stream", "true"},
		{chat, 400, "reasoning_effort", "Unrecognized argument: reasoning_effort", "tools.#", "3"},
		{chat, 400, `[reasoning_effort].#(=="max")`, "reasoning_effort does not take 'max'", "reasoning_effort", "high"},
		{chat, 422, "response_format", "response_format must be text", "reasoning_effort", "max"},
		{chat, 400, "response_format", "Function calling with a response mime type is unsupported", "tools.#", "3"},
		{chat, 400, "tools", "qwen3-thinking does not support tools", "reasoning_effort", "max"},
		{chat, 500, "tools", "tools param requires --jinja flag", "response_format.type", "json_schema"},
		{chat, 404, "tools", "No endpoints found that support tool use", "stream", "true"},
		{chat, 400, `[stream].#(==true)`, "stream is not supported", "stream_options", ""},
		{chat, 400, "response_format", "Bad request", "tools.#", "3"},
		{chat, 400, "tools", "Bad request", "stream", "true"},
		{chat, 400, "messages", "Function tools with reasoning_effort are not supported; use /v1/responses", "reasoning.effort", "max"},
		{responses, 400, "reasoning.summary", "You must be verified to generate reasoning summaries", "reasoning.effort", "max"},
		{responses, 400, "prompt_cache_key", "prompt_cache_breakpoint is not supported", "input.0.content.#", "1"},
		{responses, 400, "reasoning", "Unsupported parameter: reasoning.effort", "include", ""},
		{messages, 400, "thinking", "adaptive thinking is not supported on this model", "output_config.effort", "max"},
		{messages, 400, "output_config", "output_config: Extra inputs are not permitted", "thinking.type", "adaptive"},
		{messages, 400, "[max_tokens].#(>8192)", "max_tokens: 32000 > 8192", "max_tokens", "8192"},
	} {
		t.Run(c.refuses+" "+c.says, func(t *testing.T) {
			mock := modelmock.Start(t, func(r modelmock.Request) modelmock.Reply {
				if gjson.GetBytes(r.Body, c.refuses).Exists() {
					return modelmock.Reply{Status: c.status, Message: c.says}
				}
				return modelmock.Reply{Text: good}
			})
			b, req := open(t, c.api, mock.URL), backendtest.Request("qwen3-thinking")
			b.quirks.ShowsSchema = true
			req.Dir, req.Effort, req.Shared = t.TempDir(), "max", 8
			mustAnswer(t, b, req)
			first := len(mock.Requests())
			mustAnswer(t, b, req)
			seen := mock.Requests()
			if first < 2 || len(seen) != first+1 {
				t.Fatalf("the first answer took %d requests and the second %d", first, len(seen)-first)
			}
			last := seen[first]
			hasFields(t, last.Body, map[string]string{c.keeps: c.keepsAs})
			if native := strings.Contains(string(last.Body), `"json_schema"`); native == strings.Contains(last.Text, backendtest.Schema) {
				t.Errorf("the schema must be either native or in the prompt: %s", last.Body)
			}
		})
	}
}

func TestUnrelatedErrorTeachesNothing(t *testing.T) {
	bad := modelmock.Reply{Status: http.StatusBadRequest}
	mock := modelmock.Start(t, modelmock.Sequence(bad, bad, bad, modelmock.Reply{Text: good}))
	b, req := open(t, modelmock.Chat, mock.URL), backendtest.Request("m1")
	req.Dir = t.TempDir()
	mustFail(t, b, req, backends.Unavailable)
	mustAnswer(t, b, req)
	if seen := mock.Requests(); len(seen) != 4 || string(seen[0].Body) != string(seen[3].Body) {
		t.Errorf("after %d requests, the last was %s", len(seen), seen[len(seen)-1].Body)
	}
}

func TestSDKsDoNotRetry(t *testing.T) {
	eachAPI(t, func(t *testing.T, api modelmock.API) {
		mock := modelmock.Start(t, modelmock.Sequence(modelmock.Reply{Status: http.StatusInternalServerError, Message: "the tool server failed"}))
		req := backendtest.Request("m1")
		req.Dir = t.TempDir()
		mustFail(t, open(t, api, mock.URL), req, backends.Transient)
		if n := len(mock.Requests()); n != 1 {
			t.Errorf("%d requests", n)
		}
	})
}
