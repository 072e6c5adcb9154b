package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"gitreview/backends"
	"gitreview/internal/modelmock"
	"gitreview/internal/scripted"
)

// TestAPI runs testdata/api once for each SDK, with $API naming its built-in provider.
func TestAPI(t *testing.T) {
	for _, api := range []string{"openai", "anthropic"} {
		t.Run(api, func(t *testing.T) {
			runScripts(t, "api", func(env *testscript.Env) error {
				url, prefix := startMock(env).URL, strings.ToUpper(api)
				env.Setenv("API", api)
				env.Setenv(prefix+"_BASE_URL", url)
				env.Setenv(prefix+"_API_KEY", "plain-words-for-a-key")
				return os.WriteFile(env.Getenv("CONFIG"), []byte("retries = 1\n"), 0o600)
			})
		})
	}
}

// server is a script's mock of the model APIs.
type server struct {
	*modelmock.Server
	mu    sync.Mutex
	seen  map[string]time.Time // each model's latest request
	lines []string
}

// startMock serves the stand-in model until the script ends, at $MOCK.
func startMock(env *testscript.Env) *server {
	s := &server{seen: map[string]time.Time{}}
	s.Server = modelmock.Start(deferrer{env}, s.reply)
	env.Setenv("MOCK", s.URL)
	env.Values[mockKey{}] = s
	return s
}

type mockKey struct{}

type deferrer struct{ *testscript.Env }

func (d deferrer) Cleanup(f func()) { d.Defer(f) }

// reply fails in the way that the model's name says; after "once-", only the first time.
func (s *server) reply(r modelmock.Request) modelmock.Reply {
	key := cmp.Or(r.Header.Get("X-Api-Key"), strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "), "no-key")
	s.mu.Lock()
	last, again := s.seen[r.Model]
	s.seen[r.Model] = time.Now()
	s.lines = append(s.lines, fmt.Sprintln(r.Model, key, "paused:", again && time.Since(last) >= time.Second))
	s.mu.Unlock()

	req := backends.Request{Purpose: "review", Prompt: r.Text}
	for _, heading := range regexp.MustCompile(`(?m)^### (\S+)`).FindAllStringSubmatch(r.Text, -1) {
		req.Files = append(req.Files, heading[1])
	}
	answer, _ := json.Marshal(scripted.Answer(req))
	good := modelmock.Reply{Text: string(answer), Usage: &modelmock.Usage{Input: len(r.Text) / 4, Cached: 100, Output: 20}}
	trait, once := strings.CutPrefix(r.Model, "once-")
	failure, fails := map[string]modelmock.Reply{
		"401":     {Status: http.StatusUnauthorized, Message: "Incorrect API key provided: " + key},
		"429":     {Status: http.StatusTooManyRequests, RetryAfter: time.Second},
		"weekly":  {Status: http.StatusTooManyRequests, RetryAfter: 72 * time.Hour},
		"quota":   {Code: modelmock.CodeQuota},
		"500":     {Status: http.StatusInternalServerError},
		"cut":     {Text: good.Text, Cut: true},
		"length":  {Text: good.Text, Length: true},
		"hang":    {Hang: true},
		"garbage": {Garbage: true},
		"notice":  {Text: "This model is currently unavailable.", Usage: good.Usage},
		"empty":   {Usage: good.Usage},
		"swapped": {Text: good.Text, Served: "cheaper"},
	}[trait]
	if !fails || once && again {
		return good
	}
	return failure
}

// requests checks how many requests the mock has had since the last check, and leaves them in $WORK/requests.
func requests(ts *testscript.TestScript, _ bool, args []string) {
	s := ts.Value(mockKey{}).(*server)
	s.mu.Lock()
	lines := s.lines
	s.lines = nil
	s.mu.Unlock()
	text := strings.Join(lines, "")
	ts.Check(os.WriteFile(filepath.Join(ts.Getenv("WORK"), "requests"), []byte(text), 0o600))
	if len(args) > 0 && strconv.Itoa(len(lines)) != args[0] {
		ts.Fatalf("%d requests, want %s:\n%s", len(lines), args[0], text)
	}
}
