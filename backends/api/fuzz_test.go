package api

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

func FuzzChatEvents(f *testing.F) {
	f.Add(`{"choices":[{"delta":{"content":"a","reasoning_details":[{"type":"reasoning.text","text":"t"}]}}]}
{"choices":[{"delta":{"tool_calls":[{"index":0,"function":{"name":"read","arguments":"{"},"extra_content":{"a":1}}]},"finish_reason":"tool_calls"}],"usage":{"prompt_tokens":1}}`)
	f.Fuzz(func(t *testing.T, stream string) {
		var m chatMessage
		for event := range strings.Lines(stream) {
			if json.Valid([]byte(event)) {
				_, _ = m.take(gjson.Parse(event))
			}
		}
		for _, call := range m.finish(1).calls {
			if call.id == "" {
				t.Errorf("no result could be sent for %+v", call)
			}
		}
	})
}

func FuzzRejection(f *testing.F) {
	f.Add(`[{"error":{"code":429,"message":"try again in 3s or at 2027-01-05 10:00 UTC","details":[{"retryDelay":"9s"}]}}]`, "120")
	f.Add(`{"error":{"resets_at":99999999999999,"metadata":{"raw":"x"}}}`, "Wed, 21 Oct 2099 07:28:00 GMT")
	f.Fuzz(func(t *testing.T, body, wait string) {
		r := (&exchange{backend: &backend{}}).reject(0, http.Header{"Retry-After": {wait}}, []byte(body))
		if r.retryAfter < 0 || r.retryAfter > farthestReset || r.kind() == "" || strings.ContainsAny(r.Error(), "\r\n") {
			t.Errorf("%+v", r)
		}
	})
}
