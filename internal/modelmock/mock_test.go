package modelmock_test

import (
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"gitreview/internal/modelmock"
)

// The providers' tests put the streams before real SDKs and CLIs. These cover the parsing, and whole replies.

func post(t *testing.T, url, body string) (int, string) {
	resp, err := http.Post(url, "application/json", strings.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	defer resp.Body.Close()
	text, err := io.ReadAll(resp.Body)
	if err != nil {
		t.Fatal(err)
	}
	return resp.StatusCode, string(text)
}

func TestEveryAPIReadsAlike(t *testing.T) {
	for api, c := range map[modelmock.API]struct{ path, body, reply string }{
		modelmock.Anthropic: {"/v1/messages", `{"model":"m","system":[{"type":"text","text":"sys"}],"tools":[{"name":"read"}],"messages":[
			{"role":"user","content":[{"type":"text","text":"ask"},{"type":"image"},{"type":"tool_result","content":"got"}]}]}`, `"stop_reason":"end_turn"`},
		modelmock.Responses: {"/v1/responses", `{"model":"m","instructions":"sys","tools":[{"type":"function","name":"read"}],"input":[
			{"role":"user","content":[{"type":"input_text","text":"ask"},{"type":"input_image"}]},{"type":"function_call_output","output":"got"}]}`, `"status":"completed"`},
		modelmock.Chat: {"/v1/chat/completions", `{"model":"m","tools":[{"type":"function","function":{"name":"read"}}],"messages":[{"role":"system","content":"sys"},
			{"role":"user","content":[{"type":"text","text":"ask"},{"type":"image_url"}]},{"role":"tool","content":"got"}]}`, `"finish_reason":"stop"`},
		modelmock.Gemini: {"/v1beta/models/m:generateContent", `{"systemInstruction":{"parts":[{"text":"sys"}]},"tools":[{"functionDeclarations":[{"name":"read"}]}],
			"contents":[{"parts":[{"text":"ask"},{"inlineData":{}},{"functionResponse":{"response":{"output":"got"}}}]}]}`, `"finishReason":"STOP"`},
	} {
		mock := modelmock.Start(t, modelmock.Sequence(modelmock.Reply{Status: http.StatusTooManyRequests}, modelmock.Reply{Text: "fine"}))
		if status, _ := post(t, mock.URL+c.path, c.body); status != http.StatusTooManyRequests {
			t.Errorf("%s: status %d", api, status)
		}
		if _, text := post(t, mock.URL+c.path, c.body); !strings.Contains(text, c.reply) || !strings.Contains(text, `"fine"`) || !strings.Contains(text, `:"m"`) {
			t.Errorf("%s: replied %s", api, text)
		}
		r := mock.Requests()[0]
		if r.API != api || r.Model != "m" || r.Text != "sys\nask" || r.Images != 1 || !r.Offers("read") || !slices.Equal(r.Results, []string{"got"}) {
			t.Errorf("%s: read %s %q, %q, %d images, tools %q, results %q", api, r.API, r.Model, r.Text, r.Images, r.Tools, r.Results)
		}
	}
}

func TestStructuredOutputCarriesOnlyJSON(t *testing.T) {
	mock := modelmock.Start(t, modelmock.Sequence(modelmock.Reply{Text: `{"a":1}`}, modelmock.Reply{Text: "prose"}))
	for _, want := range []string{`"input":{"a":1}`, `"text":"prose"`} {
		if _, text := post(t, mock.URL+"/v1/messages", `{"tools":[{"name":"StructuredOutput"}]}`); !strings.Contains(text, want) {
			t.Errorf("want %s in %s", want, text)
		}
	}
}
