package api

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"gitreview/backends"
	"gitreview/backends/backendtest"
	"gitreview/internal/modelmock"
)

const (
	key  = backendtest.Key
	good = backendtest.Good
)

func open(t *testing.T, api modelmock.API, url string) *backend {
	t.Helper()
	p := backends.Provider{Name: "mine", Kind: "openai", BaseURL: url + "/v1", Key: key}
	if api == modelmock.Anthropic {
		p.Kind = "anthropic"
	}
	b, err := New(p, Quirks{Responses: api == modelmock.Responses})
	if err != nil {
		t.Fatal(err)
	}
	return b.(*backend)
}

func eachAPI(t *testing.T, test func(t *testing.T, api modelmock.API)) {
	for _, api := range []modelmock.API{modelmock.Chat, modelmock.Responses, modelmock.Anthropic} {
		t.Run(string(api), func(t *testing.T) { test(t, api) })
	}
}

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

// canned serves one body, whatever is asked.
func canned(t *testing.T, status int, body string) string {
	return serve(t, func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	})
}

func answering(t *testing.T) *modelmock.Server {
	return modelmock.Start(t, modelmock.Sequence(modelmock.Reply{Text: good}))
}

func mustAnswer(t *testing.T, b *backend, req backends.Request) backends.Answer {
	t.Helper()
	answer, err := b.Ask(t.Context(), req)
	if err != nil || answer.Text != good {
		t.Fatalf("got %q, %v; want %q", answer.Text, err, good)
	}
	return answer
}

func mustFail(t *testing.T, b *backend, req backends.Request, kind backends.FailureKind) backends.Failure {
	t.Helper()
	answer, err := b.Ask(t.Context(), req)
	failure, ok := errors.AsType[*backends.Failure](err)
	if !ok || failure.Kind != kind || answer.Text != "" {
		t.Fatalf("got %q, %#v; want a failure of kind %s", answer.Text, err, kind)
	}
	return *failure
}

// hasFields checks a request's body against gjson paths and their values. An empty value means absent.
func hasFields(t *testing.T, body []byte, want map[string]string) {
	t.Helper()
	for path, value := range want {
		if got := gjson.GetBytes(body, path).String(); got != value {
			t.Errorf("%s is %q; want %q", path, got, value)
		}
	}
}

func TestContract(t *testing.T) {
	eachAPI(t, func(t *testing.T, api modelmock.API) {
		backendtest.Run(t, backendtest.Subject{
			New:   func(t *testing.T, url string) backends.Backend { return open(t, api, url) },
			Model: "m1", Served: true, RetryAfter: true,
		})
	})
}

func TestRequestUsesNativeFeatures(t *testing.T) {
	const schema = `{"type":"object","properties":{"why":{"type":"string"},"answer":{"type":"string"}},"required":["why","answer"],"additionalProperties":false}`
	want := map[modelmock.API]map[string]string{
		modelmock.Chat: {
			"reasoning_effort": "xhigh", "stream_options.include_usage": "true", "messages.0.content": "You review code.",
			"response_format.json_schema.schema": schema, "response_format.json_schema.strict": "true",
			"messages.1.content.0.text": "the diff ", "messages.1.content.0.cache_control.type": "ephemeral",
			"messages.1.content.1.text": "the lens", "messages.1.content.1.cache_control": "",
		},
		modelmock.Responses: {
			"reasoning.effort": "xhigh", "store": "false", "instructions": "You review code.",
			"text.format.schema": schema, "text.format.strict": "true", "input.0.content.0.text": "the diff ",
			"input.0.content.0.prompt_cache_breakpoint.mode": "explicit", "input.0.content.1.prompt_cache_breakpoint": "",
		},
		modelmock.Anthropic: {
			"output_config.effort": "xhigh", "thinking.type": "adaptive", "system.0.text": "You review code.",
			"output_config.format.schema": schema, "messages.0.content.0.text": "the diff ",
			"messages.0.content.0.cache_control.type": "ephemeral", "messages.0.content.1.cache_control": "",
		},
	}
	picture := filepath.Join(t.TempDir(), "misnamed.png")
	if err := os.WriteFile(picture, []byte("GIF89a\x01\x00\x01\x00"), 0o600); err != nil {
		t.Fatal(err)
	}
	eachAPI(t, func(t *testing.T, api modelmock.API) {
		mock := answering(t)
		b := open(t, api, mock.URL)
		b.quirks.ShowsSchema, b.quirks.CacheControl, b.DefaultModel = true, true, "usual"
		req := backendtest.Request("")
		req.Prompt, req.Shared, req.Effort, req.Schema, req.Images = "the diff the lens", 9, "xhigh", []byte(schema), []string{picture}
		mustAnswer(t, b, req)
		seen := mock.Requests()[0]
		hasFields(t, seen.Body, want[api])
		if seen.API != api || seen.Model != "usual" || !seen.Stream || seen.Tools != nil || seen.Images != 1 || !bytes.Contains(seen.Body, []byte("image/gif")) {
			t.Errorf("the request was %s", seen.Body)
		}
		req.Images = []string{"api_test.go"}
		mustFail(t, b, req, backends.Unavailable)
	})
}

func TestOnlyTheProvidersKeyIsSent(t *testing.T) {
	elsewhere := answering(t)
	for name := range strings.FieldsSeq(`OPENAI_API_KEY OPENAI_ADMIN_KEY OPENAI_ORG_ID OPENAI_PROJECT_ID ANTHROPIC_API_KEY
		ANTHROPIC_AUTH_TOKEN ANTHROPIC_PROFILE ANTHROPIC_WORKSPACE_ID ANTHROPIC_ORGANIZATION_ID ANTHROPIC_IDENTITY_TOKEN`) {
		t.Setenv(name, "ambient")
	}
	for _, vendor := range []string{"OPENAI", "ANTHROPIC"} {
		t.Setenv(vendor+"_CUSTOM_HEADERS", "X-Team: ambient")
		t.Setenv(vendor+"_BASE_URL", elsewhere.URL)
	}
	eachAPI(t, func(t *testing.T, api modelmock.API) {
		mock := answering(t)
		b := open(t, api, mock.URL)
		b.Key = ""
		mustAnswer(t, b, backendtest.Request("m1"))
		if h := mock.Requests()[0].Header; strings.Contains(fmt.Sprint(h), "ambient") || h["Authorization"] != nil || h["X-Api-Key"] != nil {
			t.Errorf("the server got %v", h)
		}
	})
}

func TestRedirectStaysOnTheServer(t *testing.T) {
	eachAPI(t, func(t *testing.T, api modelmock.API) {
		mock := answering(t)
		redirecting := func(to string) string {
			return serve(t, func(w http.ResponseWriter, r *http.Request) {
				if strings.HasPrefix(r.URL.Path, "/moved") {
					mock.ServeHTTP(w, r)
					return
				}
				http.Redirect(w, r, to+"/moved"+r.URL.Path, http.StatusTemporaryRedirect)
			})
		}
		failure := mustFail(t, open(t, api, redirecting(mock.URL)), backendtest.Request("m1"), backends.Unavailable)
		if len(mock.Requests()) > 0 || !strings.Contains(failure.Message, "redirects") {
			t.Errorf("the other server got %d requests: %v", len(mock.Requests()), failure)
		}
		mustAnswer(t, open(t, api, redirecting("")), backendtest.Request("m1"))
	})
}

func TestProbeSendsNothing(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the probe sent a request") }))
	b := open(t, modelmock.Chat, strings.Replace(server.URL, "//", "//me:password@", 1))
	if status := b.Probe(t.Context()); !status.Ready {
		t.Errorf("a running server is %+v", status)
	}
	server.Close()
	status, failure := b.Probe(t.Context()), mustFail(t, b, backendtest.Request("m1"), backends.Transient)
	if said := fmt.Sprint(status, failure, b.Route(t.Context())); status.Ready || strings.Contains(said, "password") {
		t.Errorf("of a stopped server it says %s", said)
	}
}

func TestRefusalsComeBeforeSending(t *testing.T) {
	mock := answering(t)
	b := open(t, modelmock.Chat, mock.URL)
	b.quirks.CloudModels = []string{"-cloud"}
	mustFail(t, b, backendtest.Request("big-cloud"), backends.Unavailable)
	b.Local, b.Key, b.KeyEnv = new(false), "", []string{"MY_KEY"}
	if failure := mustFail(t, b, backendtest.Request("big-cloud"), backends.Auth); !strings.Contains(failure.Message, "MY_KEY") {
		t.Errorf("%q does not name the variable", failure.Message)
	}
	if len(mock.Requests()) > 0 {
		t.Error("the code was sent")
	}
	b.Key = key
	mustAnswer(t, b, backendtest.Request("big-cloud"))
}
