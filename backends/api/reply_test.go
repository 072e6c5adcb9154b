package api

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"testing/iotest"

	"gitreview/backends"
	"gitreview/backends/backendtest"
	"gitreview/internal/modelmock"
)

// stream frames events, naming each by its type if it has one. @ stands for the good answer, as a JSON string.
func stream(events ...string) string {
	var out strings.Builder
	for _, event := range events {
		var typed struct{ Type string }
		if json.Unmarshal([]byte(event), &typed) == nil && typed.Type != "" {
			fmt.Fprintf(&out, "event: %s\n", typed.Type)
		}
		fmt.Fprintf(&out, "data: %s\n\n", strings.ReplaceAll(event, "@", strconv.Quote(good)))
	}
	return out.String()
}

const (
	chatText     = `{"choices":[{"delta":{"content":@}}]}`
	chatStop     = `{"choices":[{"delta":{},"finish_reason":"stop"}]}`
	messageStart = `{"type":"message_start","message":{"model":"m1","content":[],"usage":{"input_tokens":5,"cache_creation_input_tokens":2}}}`
	messageText  = `{"type":"content_block_start","index":0,"content_block":{"type":"text","text":@}}`
)

func TestServerThatIgnoresStream(t *testing.T) {
	eachAPI(t, func(t *testing.T, api modelmock.API) {
		mock := modelmock.New(modelmock.Sequence(modelmock.Reply{Text: "<think>hm</think>```json\n" + good + "\n```", NoUsage: true}))
		url := serve(t, func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			r.Body = io.NopCloser(bytes.NewReader(bytes.Replace(body, []byte(`"stream":true`), []byte(`"stream":false`), 1)))
			fmt.Fprint(w, "\n \n") // a sign of life, and the wrong Content-Type with it
			mock.ServeHTTP(w, r)
		})
		if answer := mustAnswer(t, open(t, api, url), backendtest.Request("m1")); answer.Usage != nil || answer.Served != "m1" || mock.Requests()[0].Stream {
			t.Errorf("got %+v", answer)
		}
	})
}

func TestHabitsOfCompatibleServers(t *testing.T) {
	for name, c := range map[string]struct{ body, usage string }{
		"no last blank line": {strings.TrimSpace(stream(chatText, chatStop)), "null"},
		"CRLF and comments":  {": busy\r\n\r\n" + strings.ReplaceAll(stream(chatText, chatStop), "\n", "\r\n"), "null"},
		"null error":         {stream(`{"error":null,"choices":[]}`, chatText, chatStop), "null"},
		"parts":              {stream(`{"choices":[{"delta":{"content":[{"type":"thinking","thinking":[]},{"type":"text","text":@}]}}]}`, chatStop), "null"},
		"counts nothing":     {stream(chatText, chatStop, `{"usage":{"prompt_tokens":0,"completion_tokens":0}}`), "null"},
		"cost, and reasoning only in the total": {
			stream(chatText, chatStop, `{"usage":{"prompt_tokens":10,"completion_tokens":2,"total_tokens":19,"cost":0.25}}`),
			`{"input_tokens":10,"cached_tokens":null,"output_tokens":9,"cost_usd":0.25}`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			answer := mustAnswer(t, open(t, modelmock.Chat, canned(t, http.StatusOK, c.body)), backendtest.Request("m1"))
			if usage, _ := json.Marshal(answer.Usage); string(usage) != c.usage {
				t.Errorf("usage is %s; want %s", usage, c.usage)
			}
		})
	}
}

func TestStatus200IsNotAnAnswer(t *testing.T) {
	for name, c := range map[string]struct {
		api  modelmock.API
		body string
		kind backends.FailureKind
	}{
		"no body":          {modelmock.Chat, "", backends.Transient},
		"other JSON":       {modelmock.Chat, good, backends.Transient},
		"half a document":  {modelmock.Chat, `{"choices":[{"message":{"content":"{}"}}`, backends.Transient},
		"done, unfinished": {modelmock.Chat, stream(chatText, "[DONE]"), backends.Transient},
		"damaged event":    {modelmock.Chat, stream(chatText, `{"choices":[{"del`, chatStop), backends.Transient},
		"error wins":       {modelmock.Chat, stream(chatText, chatStop, `{"error":{"code":402,"message":"pay"}}`), backends.Quota},
		"error document":   {modelmock.Chat, `{"choices":[{"message":{"content":"{}"}}],"error":"rate_limit"}`, backends.Transient},
		"only reasoning":   {modelmock.Chat, stream(`{"choices":[{"delta":{"reasoning_content":@}}]}`, chatStop), backends.Invalid},
		"only thinking":    {modelmock.Chat, stream(`{"choices":[{"delta":{"content":"<think>{}"}}]}`, chatStop), backends.Invalid},
		"refusal":          {modelmock.Chat, stream(chatText, `{"choices":[{"delta":{"refusal":"No."}}]}`, chatStop), backends.Invalid},
		"filtered":         {modelmock.Chat, stream(chatText, `{"choices":[{"finish_reason":"content_filter"}]}`), backends.Invalid},
		"unknown stop":     {modelmock.Chat, stream(chatText, `{"choices":[{"finish_reason":"RECITATION"}]}`), backends.Invalid},

		"response failed":  {modelmock.Responses, stream(`{"type":"response.failed","response":{"status":"failed","error":{"code":"insufficient_quota"}}}`), backends.Quota},
		"response error":   {modelmock.Responses, stream(`{"type":"error","code":"context_length_exceeded","message":"no"}`), backends.TooLong},
		"response refused": {modelmock.Responses, `{"status":"completed","output":[{"type":"message","content":[{"type":"refusal"}]}]}`, backends.Invalid},

		"overloaded":      {modelmock.Anthropic, stream(messageStart, messageText, `{"type":"error","error":{"type":"overloaded_error"}}`), backends.Transient},
		"message refused": {modelmock.Anthropic, stream(messageStart, messageText, `{"type":"message_delta","delta":{"stop_reason":"refusal"}}`), backends.Invalid},
		"stray delta":     {modelmock.Anthropic, stream(`{"type":"content_block_delta","index":3}`), backends.Transient},
	} {
		t.Run(name, func(t *testing.T) {
			mustFail(t, open(t, c.api, canned(t, http.StatusOK, c.body)), backendtest.Request("m1"), c.kind)
		})
	}
}

func TestProseLosesOnlyLeadingThought(t *testing.T) {
	const prose = "The parser misses:\n</think>\nat the start of a line."
	req := backendtest.Request("m1")
	req.Schema = nil
	for _, text := range []string{prose, "<think>hm</think>\n" + prose} {
		mock := modelmock.Start(t, modelmock.Sequence(modelmock.Reply{Text: text}))
		if answer, err := open(t, modelmock.Chat, mock.URL).Ask(t.Context(), req); answer.Text != prose {
			t.Errorf("got %q, %v", answer.Text, err)
		}
	}
}

func TestFailureKeepsWhatWasPaidFor(t *testing.T) {
	answer, err := open(t, modelmock.Anthropic, canned(t, http.StatusOK, stream(messageStart))).Ask(t.Context(), backendtest.Request("m1"))
	if err == nil || answer.Usage == nil || *answer.Usage.Input != 7 || answer.Usage.Cached != nil {
		t.Errorf("got %+v, %v", answer.Usage, err)
	}
}

type writerFunc func([]byte) (int, error)

func (w writerFunc) Write(p []byte) (int, error) { return w(p) }

// The server goes on only once its first bytes are in the trace, and that trace is broken.
func TestTraceIsLiveAndMayFail(t *testing.T) {
	traced := make(chan struct{}, 100)
	url := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, ": thinking\n\n")
		_ = http.NewResponseController(w).Flush()
		<-traced
		fmt.Fprint(w, stream(chatText, chatStop))
	})
	req := backendtest.Request("m1")
	req.Trace = writerFunc(func([]byte) (int, error) {
		traced <- struct{}{}
		return 0, io.ErrClosedPipe
	})
	mustAnswer(t, open(t, modelmock.Chat, url), req)
}

func TestTraceMasksAKeyInPieces(t *testing.T) {
	var trace bytes.Buffer
	text := "d" + key + key + " dummy"
	body := &tracedBody{ReadCloser: io.NopCloser(iotest.OneByteReader(strings.NewReader(text))), trace: &trace, key: key}
	read, _ := io.ReadAll(body)
	_ = body.Close()
	if string(read) != text || trace.String() != "d[key][key] dummy" {
		t.Errorf("read %q, traced %q", read, &trace)
	}
}
