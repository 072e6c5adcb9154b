package api

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"gitreview/backends"
	"gitreview/backends/backendtest"
	"gitreview/internal/modelmock"
)

func reading(path string) modelmock.Reply {
	return modelmock.Reply{Tool: &modelmock.ToolCall{Name: "read", Args: map[string]any{"path": path}}}
}

func requestWithTree(t *testing.T) backends.Request {
	req := backendtest.Request("m1")
	req.Dir = plant(t, map[string]string{"a.go": "package a\n", "big": strings.Repeat("0123456789abcdef\n", 20_000)})
	return req
}

func TestToolLoop(t *testing.T) {
	eachAPI(t, func(t *testing.T, api modelmock.API) {
		call, usage := reading("a.go"), &modelmock.Usage{Input: 100, Cached: 10, Output: 5}
		call.Usage = usage
		mock := modelmock.Start(t, modelmock.Sequence(call, call, modelmock.Reply{Text: good, Usage: usage}, call))
		var spent int64
		var stop error
		b, req := open(t, api, mock.URL), requestWithTree(t)
		req.Spent = func(u backends.Usage) error {
			spent += *u.Input
			return stop
		}
		u := mustAnswer(t, b, req).Usage
		if got := fmt.Sprintln(spent, *u.Input, *u.Cached, *u.Output); got != "200 300 30 15\n" {
			t.Errorf("spent, input, cached and output are %s", got)
		}
		if results := mock.Requests()[2].Results; len(results) != 2 || results[1] != "1\tpackage a\n" {
			t.Errorf("the model got %q", results)
		}
		stop = errors.New("over budget")
		if answer, err := b.Ask(t.Context(), req); !errors.Is(err, stop) || answer.Usage == nil || len(mock.Requests()) != 4 {
			t.Errorf("got %+v, %v after %d requests", answer, err, len(mock.Requests()))
		}
	})
}

func TestToolLoopEnds(t *testing.T) {
	eachAPI(t, func(t *testing.T, api modelmock.API) {
		for name, stops := range map[string]func(modelmock.Request) bool{
			"when told": func(r modelmock.Request) bool {
				return strings.Contains(gjson.GetBytes(r.Body, "tool_choice").Raw, "none")
			},
			"without tools": func(r modelmock.Request) bool { return !r.Offers("read") },
			"never":         func(modelmock.Request) bool { return false },
		} {
			mock := modelmock.Start(t, func(r modelmock.Request) modelmock.Reply {
				if stops(r) {
					return modelmock.Reply{Text: good}
				}
				return reading("a.go")
			})
			if b := open(t, api, mock.URL); name == "never" {
				mustFail(t, b, requestWithTree(t), backends.Invalid)
			} else {
				mustAnswer(t, b, requestWithTree(t))
			}
			if n := len(mock.Requests()); n <= maxRounds || n > maxRounds+2 {
				t.Errorf("%s: %d requests", name, n)
			}
		}
	})
}

// greedy reads a big file for as long as it may, on a server that takes so many tokens, of two bytes each.
func greedy(tokens int) modelmock.Script {
	return func(r modelmock.Request) modelmock.Reply {
		used := len(r.Text+strings.Join(r.Results, "")) / 2
		reply := reading("big")
		switch {
		case used > tokens:
			return modelmock.Reply{Code: modelmock.CodeTooLong}
		case !r.Offers("read") || gjson.GetBytes(r.Body, "tool_choice").Exists():
			reply = modelmock.Reply{Text: good}
		}
		reply.Usage = &modelmock.Usage{Input: used, Output: 10}
		return reply
	}
}

func TestToolResultsFitTheContext(t *testing.T) {
	eachAPI(t, func(t *testing.T, api modelmock.API) {
		for _, tokens := range []int{1_000, 4_000, 30_000} {
			script := greedy(tokens * 3 / 4)
			mock := modelmock.Start(t, func(r modelmock.Request) modelmock.Reply {
				reply := script(r)
				if reply.Code != "" {
					t.Errorf("a request left no room for the answer in %d tokens", tokens)
				}
				return reply
			})
			b := open(t, api, mock.URL)
			b.ContextTokens = tokens
			mustAnswer(t, b, requestWithTree(t))
			if offered := mock.Requests()[0].Offers("read"); offered != (tokens > 1_000) {
				t.Errorf("with %d tokens, tools on offer: %v", tokens, offered)
			}
		}
	})
}

func TestContextSmallerThanKnown(t *testing.T) {
	mock := modelmock.Start(t, greedy(20_000))
	mustAnswer(t, open(t, modelmock.Chat, mock.URL), requestWithTree(t))
	if seen := mock.Requests(); len(seen) != 4 || !strings.HasPrefix(seen[3].Results[1], notRun) {
		t.Errorf("%d requests", len(seen))
	}
}

func TestRoundsDoNotHideACutPrompt(t *testing.T) {
	call := reading("a.go")
	call.Usage = &modelmock.Usage{Input: 4096}
	mock := modelmock.Start(t, modelmock.Sequence(call, call, modelmock.Reply{Text: good}))
	req := requestWithTree(t)
	req.Prompt = strings.Repeat("word ", 20_000)
	mustFail(t, open(t, modelmock.Chat, mock.URL), req, backends.Invalid)
}

// secondRequest returns what is sent after this first reply.
func secondRequest(t *testing.T, api modelmock.API, first string) []byte {
	mock, asked := answering(t), false
	url := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if asked {
			mock.ServeHTTP(w, r)
			return
		}
		asked = true
		_, _ = io.WriteString(w, first)
	})
	mustAnswer(t, open(t, api, url), requestWithTree(t))
	return mock.Requests()[0].Body
}

func TestSignedReasoningGoesBack(t *testing.T) {
	delta := func(fields string) string { return `{"choices":[{"delta":{` + fields + `}}]}` }
	hasFields(t, secondRequest(t, modelmock.Chat, stream(
		delta(`"reasoning_content":"h","reasoning_details":[{"type":"reasoning.text","text":"h","signature":""}]`),
		delta(`"reasoning_content":"m","reasoning_details":[{"type":"reasoning.text","text":"m","signature":"s1"}]`),
		delta(`"tool_calls":[{"index":0,"id":"a","function":{"name":"read","arguments":"{\"path\":"},"extra_content":{"google":"s2"}}]`),
		delta(`"tool_calls":[{"index":1,"id":"b","function":{"name":"read","arguments":"{oops"}}]`),
		delta(`"tool_calls":[{"index":0,"function":{"arguments":"\"a.go\"}"}}]`),
		delta(`"tool_calls":[{"function":{"name":"list","arguments":{}}}]`),
		chatStop,
	)), map[string]string{
		"messages.2.reasoning_content": "hm", "messages.2.reasoning_details": `[{"signature":"s1","text":"hm","type":"reasoning.text"}]`,
		"messages.2.tool_calls.#.id": `["a","b","call00002"]`, "messages.2.tool_calls.0.extra_content.google": "s2",
		"messages.2.tool_calls.1.function.arguments": "{}", "messages.3.content": "1\tpackage a\n",
		"messages.4.content": "error: the arguments are not JSON", "messages.5.content": "a.go\nbig\n", "messages.5.tool_call_id": "call00002",
	})
	hasFields(t, secondRequest(t, modelmock.Responses,
		`{"status":"completed","output":[{"type":"reasoning","encrypted_content":"s1"},{"type":"function_call","call_id":"a","name":"list","arguments":"{}"}]}`,
	), map[string]string{"input.1.encrypted_content": "s1", "input.2.name": "list", "input.3.call_id": "a", "input.3.output": "a.go\nbig\n"})
	hasFields(t, secondRequest(t, modelmock.Anthropic, stream(messageStart,
		`{"type":"content_block_start","index":0,"content_block":{"type":"thinking","thinking":""}}`,
		`{"type":"content_block_delta","index":0,"delta":{"type":"signature_delta","signature":"s1"}}`,
		`{"type":"content_block_start","index":1,"content_block":{"type":"text","text":""}}`,
		`{"type":"content_block_start","index":2,"content_block":{"type":"tool_use","id":"a","name":"read","input":{}}}`,
		`{"type":"content_block_delta","index":2,"delta":{"type":"input_json_delta","partial_json":"{\"path\":\"a.go\"}"}}`,
		`{"type":"message_delta","delta":{"stop_reason":"tool_use"}}`, `{"type":"message_stop"}`,
	)), map[string]string{
		"messages.1.role": "assistant", "messages.1.content.0.signature": "s1", "messages.1.content.1.input.path": "a.go",
		"messages.2.content.0.tool_use_id": "a", "messages.2.content.0.cache_control.type": "ephemeral", "tools.0.input_schema.required.0": "path",
	})
}
