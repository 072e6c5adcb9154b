package registry

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gitreview/backends"
	"gitreview/backends/backendtest"
	"gitreview/internal/config"
	"gitreview/internal/fault"
	"gitreview/internal/modelmock"
)

func isolate(t *testing.T) {
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	for _, r := range rows() {
		for _, name := range r.BaseURLEnv {
			t.Setenv(name, "")
		}
	}
}

func builtin(t *testing.T, name string) backends.Provider {
	for _, p := range Builtin() {
		if p.Name == name {
			return p
		}
	}
	t.Fatalf("%s is not built in", name)
	return backends.Provider{}
}

func open(t *testing.T, p backends.Provider) backends.Backend {
	b, err := New(p)
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func TestBuiltin(t *testing.T) {
	isolate(t)
	var agents, apis []string
	for _, p := range Builtin() {
		open(t, p)
		if IsAgent(p.Kind) && p.DefaultModel == "" && apis == nil {
			agents = append(agents, p.Name)
		} else {
			apis = append(apis, p.Name)
		}
	}
	const want = "[claude codex gemini-cli opencode omp pi] [anthropic openai gemini openrouter zai commandcode ollama]"
	if got := fmt.Sprint(agents, apis); got != want {
		t.Errorf("got %s", got)
	}
	if Canonical("oc") != "opencode" || Canonical("mine") != "mine" || IsAgent("exec") {
		t.Error("oc is opencode, other names stay, and exec is no agent")
	}
}

func TestEveryAPIProviderKeepsTheContract(t *testing.T) {
	isolate(t)
	for _, r := range rows() {
		if IsAgent(r.Kind) {
			continue
		}
		t.Run(r.Name, func(t *testing.T) {
			backendtest.Run(t, backendtest.Subject{Served: true, RetryAfter: true, New: func(t *testing.T, url string) backends.Backend {
				t.Setenv(r.BaseURLEnv[0], url)
				p := builtin(t, r.Name)
				p.Key = backendtest.Key
				return open(t, p)
			}})
		})
	}
}

func TestWhereRequestsGo(t *testing.T) {
	isolate(t)
	for _, c := range []struct{ name, kind, path, model, source, wantPath, wantHeader string }{
		{"mine", "openai", "/v1/chat/completions/", "m", "", "/v1/chat/completions", "Authorization"},
		{"openai", "openai", "/v1", "m", "", "/v1/chat/completions", "Authorization"},
		{"mine", "gemini", "", "m", "", "/v1beta/openai/chat/completions", "Authorization"},
		{"mine", "gemini", "/v1beta", "m", "", "/v1beta/openai/chat/completions", "Authorization"},
		{"mine", "gemini", "/proxy", "m", "", "/proxy/chat/completions", "Authorization"},
		{"mine", "anthropic", "/v1/", "m", "", "/v1/messages", "X-Api-Key"},
		{"anthropic", "anthropic", "/gateway", "m", "$ANTHROPIC_AUTH_TOKEN", "/gateway/v1/messages", "Authorization"},
		{"commandcode", "openai", "/provider/v1", "claude-x", "", "/provider/v1/messages", "Authorization"},
	} {
		mock := modelmock.Start(t, modelmock.Sequence(modelmock.Reply{Text: backendtest.Good}))
		p := backends.Provider{Name: c.name, Kind: c.kind, BaseURL: mock.URL + c.path, Key: backendtest.Key, KeySource: c.source}
		if _, err := open(t, p).Ask(t.Context(), backendtest.Request(c.model)); err != nil {
			t.Fatalf("%+v: %v", c, err)
		}
		if seen := mock.Requests()[0]; seen.Path != c.wantPath || !strings.HasSuffix(seen.Header.Get(c.wantHeader), backendtest.Key) {
			t.Errorf("%+v: went to %s with %v", c, seen.Path, seen.Header)
		}
	}
}

func TestAddressVariables(t *testing.T) {
	isolate(t)
	for host, want := range map[string]string{
		"": "http://127.0.0.1:11434/v1", "0.0.0.0": "http://127.0.0.1:11434/v1", ":99": "http://127.0.0.1:99/v1", "[::1]": "http://[::1]:11434/v1",
		"box": "http://box:11434/v1", "box:99/": "http://box:99/v1", "https://box/": "https://box/v1", "http://box:99/v1": "http://box:99/v1",
	} {
		t.Setenv("OLLAMA_HOST", host)
		if got := builtin(t, "ollama").BaseURL; got != want {
			t.Errorf("%q gave %s; want %s", host, got, want)
		}
	}
	if err := os.MkdirAll(config.Dir(), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(config.Dir(), ".env"), []byte("ANTHROPIC_BASE_URL=https://gateway.example"), 0o600); err != nil {
		t.Fatal(err)
	}
	own, table := open(t, builtin(t, "anthropic")), open(t, backends.Provider{Name: "mine", Kind: "anthropic"})
	if got := own.Route(t.Context()).Destination + " " + table.Route(t.Context()).Destination; got != "gateway.example api.anthropic.com" {
		t.Errorf("the built-in provider and a table go to %s", got)
	}
}

func TestRoutes(t *testing.T) {
	isolate(t)
	table := func(url string, local *bool) backends.Provider {
		return backends.Provider{Name: "mine", Kind: "openai", BaseURL: url, Local: local}
	}
	for _, c := range []struct {
		p    backends.Provider
		want string
	}{
		{builtin(t, "openai"), "{api.openai.com billed false true}"},
		{builtin(t, "zai"), "{api.z.ai subscription false true}"},
		{builtin(t, "ollama"), "{127.0.0.1:11434 not billed true true}"},
		{table("https://api.z.ai/api/paas/v4", nil), "{api.z.ai billed false true}"},
		{table("http://[::1]:80", nil), "{[::1]:80 not billed true true}"},
		{table("http://LocalHost", new(false)), "{LocalHost billing unknown false true}"},
		{table("http://localhost.example", nil), "{localhost.example billing unknown false true}"},
		{table("http://box", new(true)), "{box not billed true true}"},
	} {
		if got := fmt.Sprint(open(t, c.p).Route(t.Context())); got != c.want {
			t.Errorf("got %s; want %s", got, c.want)
		}
	}
}

func TestHostedProviderIsReadyWithAKey(t *testing.T) {
	p := backends.Provider{Name: "mine", Kind: "gemini"}
	without := open(t, p).Probe(t.Context())
	p.Key = backendtest.Key
	if with := open(t, p).Probe(t.Context()); without.Ready || !strings.Contains(without.Remedy, "set-key mine") || !with.Ready {
		t.Errorf("without a key %+v, with one %+v", without, with)
	}
}

func TestIncompleteTables(t *testing.T) {
	for want, p := range map[string]backends.Provider{
		"no kind":               {},
		`did you mean "openai"`: {Kind: "opneai"},
		"no command":            {Kind: "exec"},
		"set base_url":          {Kind: "openai"},
		"no http or https":      {Kind: "anthropic", BaseURL: "box:8080"},
	} {
		p.Name = "mine"
		if _, err := New(p); err == nil || fault.KindOf(err) != fault.Usage || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v; want %q", p, err, want)
		}
	}
}
