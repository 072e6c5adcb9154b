package board

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"gitreview/backends"
	"gitreview/internal/config"
)

// world is a machine whose providers are scripted. Those that it does not know are not installed.
type world struct {
	t      *testing.T
	user   *config.User
	routes map[string]backends.Route
	keys   map[string]string
	script func(ctx context.Context, call string, req backends.Request) (backends.Answer, error)

	mu     sync.Mutex
	calls  []string // MODEL, or MODEL@ACCOUNT
	events []Event
}

// newWorld has the exec provider x, and lists these models.
func newWorld(t *testing.T, models ...string) *world {
	for _, name := range []string{"HOME", "XDG_STATE_HOME", "XDG_CONFIG_HOME"} {
		t.Setenv(name, t.TempDir())
	}
	t.Setenv(noCooldownEnv, "")
	w := &world{t: t, user: config.Default(), keys: map[string]string{}}
	w.user.Models = models
	w.user.Providers = map[string]config.Provider{"x": {Kind: "exec", Command: []string{"x"}}}
	w.routes = map[string]backends.Route{"x": {Destination: "x", Billing: backends.Free, Local: true}}
	w.fail(nil)
	return w
}

// fail makes the named calls fail, and the others answer.
func (w *world) fail(failures map[string]*backends.Failure) {
	w.script = func(_ context.Context, call string, _ backends.Request) (backends.Answer, error) {
		if f := failures[call]; f != nil {
			return backends.Answer{}, f
		}
		return backends.Answer{Text: "ok"}, nil
	}
}

func (w *world) adjust(change func(*config.Provider)) {
	p := w.user.Providers["x"]
	change(&p)
	w.user.Providers["x"] = p
}

// board begins a run, and forgets the calls and events of the last.
func (w *world) board(o Options) *Board {
	w.t.Helper()
	w.mu.Lock()
	w.calls, w.events = nil, nil
	w.mu.Unlock()
	o.User = w.user
	o.Events = func(e Event) {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.events = append(w.events, e)
	}
	b, err := New(o)
	if err != nil {
		w.t.Fatal(err)
	}
	for _, p := range b.providers {
		p.opened.Do(func() {
			p.Key = w.keys[p.Name]
			for _, dir := range p.accountDirs() {
				p.accounts = append(p.accounts, &account{dir: dir, backend: scripted{w, p.Name, dir}})
			}
		})
	}
	return b
}

func (w *world) wantCalls(want string) {
	w.t.Helper()
	w.mu.Lock()
	defer w.mu.Unlock()
	if got := strings.Join(w.calls, " "); got != want {
		w.t.Errorf("calls = %q, want %q", got, want)
	}
}

func (w *world) said(kind EventKind) string {
	w.mu.Lock()
	defer w.mu.Unlock()
	var text strings.Builder
	for _, e := range w.events {
		if e.Kind == kind {
			text.WriteString(e.Text + "\n")
		}
	}
	return text.String()
}

type scripted struct {
	w                 *world
	provider, account string
}

func (s scripted) Ask(ctx context.Context, req backends.Request) (backends.Answer, error) {
	call := strings.TrimSuffix(strings.TrimSuffix(s.provider+":"+req.Model, ":")+"@"+s.account, "@")
	s.w.mu.Lock()
	s.w.calls = append(s.w.calls, call)
	s.w.mu.Unlock()
	return s.w.script(ctx, call, req)
}

func (s scripted) Probe(context.Context) backends.Status {
	if _, ok := s.w.routes[s.provider]; !ok {
		return backends.Status{Detail: "not installed", Remedy: "install it"}
	}
	return backends.Status{Ready: true}
}

func (s scripted) Route(context.Context) backends.Route { return s.w.routes[s.provider] }

// asking is work that puts one prompt to its chair.
func asking(prompt string, accept func(string) error) func(context.Context, *Chair) error {
	return func(ctx context.Context, c *Chair) error {
		_, err := c.Ask(ctx, backends.Request{Purpose: "review", Prompt: prompt}, accept)
		return err
	}
}

// review deals the security role alone, and fills it.
func review(ctx context.Context, b *Board, work func(context.Context, *Chair) error) error {
	seats, err := b.Deal(ctx, []string{"security"}, 1)
	if err != nil {
		return err
	}
	return b.Fill(ctx, seats[0], work)
}

func (w *world) review(o Options) error {
	return review(w.t.Context(), w.board(o), asking("hello", nil))
}

func layout(seats []Seat) string {
	var list []string
	for _, s := range seats {
		list = append(list, fmt.Sprintf("%s=%s", s.Role, s.Model.Name))
	}
	return strings.Join(list, " ")
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// contains checks the text of an error, or of anything else.
func contains(t *testing.T, got any, parts ...string) {
	t.Helper()
	text := fmt.Sprint(got)
	if slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(text, part) }) {
		t.Errorf("got %q, want all of %q", text, parts)
	}
}

func input(tokens int64) *backends.Usage { return &backends.Usage{Input: &tokens} }
