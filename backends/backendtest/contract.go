// Package backendtest holds the contract that every provider keeps, as a test suite.
package backendtest

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"gitreview/backends"
	"gitreview/internal/modelmock"
)

// Key is the API key that a backend under test must be given.
const Key = "dummy-key-5f0c1b7e9a3d4c68"

// Schema is the answer's schema in the suite's requests, and Good an answer that fits it.
const (
	Schema = `{"type":"object","properties":{"summary":{"type":"string"}},"required":["summary"],"additionalProperties":false}`
	Good   = `{"summary":"nothing to report"}`
)

// Subject is a provider under test.
type Subject struct {
	// New returns the backend, pointed at a mock (http://127.0.0.1:PORT, without /v1) and holding Key.
	New func(t *testing.T, url string) backends.Backend
	// Model is the model to ask for.
	Model string
	// Served is set if the provider tells which model answered.
	Served bool
	// RetryAfter is set if the provider passes on a Retry-After header.
	RetryAfter bool
	// Kinds replaces the kind that a case expects, by its name, for a provider that hides the difference.
	Kinds map[string]backends.FailureKind
	// HidesLength is set if the provider reports a length stop as a success. The cut text is then the caller's to reject.
	HidesLength bool
	// Parallel is set if New may be called from parallel tests.
	Parallel bool
}

// Request returns a small request for a structured answer.
func Request(model string) backends.Request {
	return backends.Request{
		V: 1, Purpose: "review", Model: model, Role: "correctness", Effort: "medium",
		System: "You review code.", Prompt: "Is this change right? Größe: 1 < 2", Schema: json.RawMessage(Schema),
	}
}

// Run checks the whole contract.
func Run(t *testing.T, s Subject) {
	run := func(name string, test func(*testing.T)) {
		t.Run(name, func(t *testing.T) {
			if s.Parallel {
				t.Parallel()
			}
			test(t)
		})
	}
	run("answer", s.answer)
	run("talk of rate limits", s.talk)
	run("prose", s.prose)
	run("hang", s.hang)
	for _, c := range failures() {
		if c.reply.Length && s.HidesLength {
			run(c.name, s.hiddenLength)
		} else {
			run(c.name, func(t *testing.T) { s.fails(t, c) })
		}
	}
}

type failureCase struct {
	name  string
	reply modelmock.Reply
	kind  backends.FailureKind
	says  string
}

func failures() []failureCase {
	huge := fmt.Sprintf(`{"summary":%q}`, strings.Repeat("long ", backends.MaxAnswer/5+1))
	return []failureCase{
		{name: "401", reply: modelmock.Reply{Status: http.StatusUnauthorized, Message: "Incorrect API key provided: " + Key}, kind: backends.Auth},
		{name: "429", reply: modelmock.Reply{Status: http.StatusTooManyRequests, RetryAfter: time.Second}, kind: backends.Transient},
		{name: "quota", reply: modelmock.Reply{Code: modelmock.CodeQuota}, kind: backends.Quota},
		{name: "500", reply: modelmock.Reply{Status: http.StatusInternalServerError}, kind: backends.Transient},
		{name: "too long", reply: modelmock.Reply{Code: modelmock.CodeTooLong}, kind: backends.TooLong},
		{name: "cut", reply: modelmock.Reply{Text: Good, Cut: true}, kind: backends.Transient},
		{name: "length", reply: modelmock.Reply{Text: Good, Length: true}, kind: backends.TooLong},
		// A body that belongs to no API comes from something in between, and looks like a stream cut before its first event.
		{name: "garbage", reply: modelmock.Reply{Garbage: true}, kind: backends.Transient},
		{name: "oversize", reply: modelmock.Reply{Text: huge}, kind: backends.TooLong, says: "8 MiB"},
	}
}

func (s Subject) ask(t *testing.T, req backends.Request, reply modelmock.Reply) (backends.Answer, []modelmock.Request, error) {
	mock := modelmock.Start(t, modelmock.Sequence(reply))
	answer, err := s.New(t, mock.URL).Ask(t.Context(), req)
	return answer, mock.Requests(), err
}

func (s Subject) answer(t *testing.T) {
	var trace bytes.Buffer
	req := Request(s.Model)
	req.Trace = &trace
	reply := modelmock.Reply{Text: Good, Served: "served-1", Usage: &modelmock.Usage{Input: 1000, Cached: 900, Output: 20}}
	answer, seen, err := s.ask(t, req, reply)
	if err != nil || answer.Text != Good {
		t.Fatalf("got %q, %v; want %q", answer.Text, err, Good)
	}
	if len(seen) != 1 {
		t.Fatalf("one answer took %d requests", len(seen))
	}
	for _, text := range []string{req.System, req.Prompt} {
		if !strings.Contains(seen[0].Text, text) {
			t.Errorf("the model was not sent %q", text)
		}
	}
	if !bytes.Contains(seen[0].Body, []byte("summary")) {
		t.Error("the model was not sent the schema")
	}
	if !strings.Contains(fmt.Sprint(seen[0].Header), Key) {
		t.Error("the key was not sent")
	}
	if usage, _ := json.Marshal(answer.Usage); !bytes.HasPrefix(usage, []byte(`{"input_tokens":1000,"cached_tokens":900,"output_tokens":20,`)) {
		t.Errorf("usage is %s; want 1000 in, 900 of them cached, and 20 out", usage)
	}
	if s.Served && answer.Served != reply.Served {
		t.Errorf("served by %q; want %q", answer.Served, reply.Served)
	}
	if trace.Len() == 0 {
		t.Error("nothing was traced, so the call showed no sign of life")
	}
}

func (s Subject) talk(t *testing.T) {
	const text = `{"summary":"Error: 429 rate limit, insufficient_quota and status 401 are all handled; the usage limit check is racy"}`
	if answer, _, err := s.ask(t, Request(s.Model), modelmock.Reply{Text: text}); err != nil || answer.Text != text {
		t.Errorf("got %q, %v; want %q", answer.Text, err, text)
	}
}

// prose checks that text comes back as it is: wanted where there is no schema, the caller's to reject where there is one.
func (s Subject) prose(t *testing.T) {
	const text = "Cannot open the diff. No issues found."
	for _, schema := range []json.RawMessage{nil, json.RawMessage(Schema)} {
		req := Request(s.Model)
		req.Schema = schema
		if answer, _, err := s.ask(t, req, modelmock.Reply{Text: text}); err != nil || answer.Text != text {
			t.Errorf("with schema %s: got %q, %v; want %q", schema, answer.Text, err, text)
		}
	}
}

func (s Subject) hiddenLength(t *testing.T) {
	cut := Good[:len(Good)-len(`"}`)]
	if answer, _, err := s.ask(t, Request(s.Model), modelmock.Reply{Text: cut, Length: true}); err != nil || answer.Text != cut {
		t.Errorf("got %q, %v; want %q, not mended", answer.Text, err, cut)
	}
}

// hang cancels a call that the server never answers. A backend that ignores that runs into the test's time limit.
func (s Subject) hang(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	mock := modelmock.Start(t, func(modelmock.Request) modelmock.Reply {
		cancel()
		return modelmock.Reply{Hang: true}
	})
	if _, err := s.New(t, mock.URL).Ask(ctx, Request(s.Model)); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v; want context.Canceled", err)
	}
}

func (s Subject) fails(t *testing.T, c failureCase) {
	var trace bytes.Buffer
	req := Request(s.Model)
	req.Trace = &trace
	answer, seen, err := s.ask(t, req, c.reply)
	t.Logf("after %d requests: %.300v", len(seen), err)
	failure, ok := errors.AsType[*backends.Failure](err)
	if !ok {
		t.Fatalf("got %.80q and no failure", answer.Text)
	}
	if want := cmp.Or(s.Kinds[c.name], c.kind); failure.Kind != want {
		t.Errorf("the failure is %s; want %s", failure.Kind, want)
	}
	if answer.Text != "" {
		t.Errorf("a failure came with the answer %.80q", answer.Text)
	}
	if strings.Contains(failure.Message+trace.String(), Key) {
		t.Error("the key is in the message or the trace")
	}
	if failure.Message == "" || strings.Contains(failure.Message, "\n") || !strings.Contains(failure.Message, c.says) {
		t.Errorf("the message is %q; want one line that says %q", failure.Message, c.says)
	}
	if s.RetryAfter && failure.RetryAfter != c.reply.RetryAfter {
		t.Errorf("retry after %v; want %v", failure.RetryAfter, c.reply.RetryAfter)
	}
}
