//go:build unix

package agent_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"gitreview/backends"
	"gitreview/backends/agent"
	"gitreview/backends/backendtest"
)

// standIn returns a provider whose program runs body for a review and side for any other command. It leaves
// the review's args, env and stdin in home. The test's environment holds nothing else but PATH.
func standIn(t *testing.T, kind, body, side string) (p backends.Provider, home string) {
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); name != "PATH" && name != "TMPDIR" {
			t.Setenv(name, "")
			os.Unsetenv(name)
		}
	}
	home = t.TempDir()
	t.Setenv("HOME", home)
	program := write(t, home, "stand-in", `#!/bin/sh
case $1 in auth|login|features|debug|models) `+side+`; exit;; esac
echo "$*" >~/args; env >~/env; cat >~/stdin
`+body)
	return backends.Provider{Kind: kind, Command: []string{program}}, home
}

const unknownCommand = `echo "what is $1?" >&2; exit 2`

func replay(kind, name string) string {
	path, _ := filepath.Abs(filepath.Join("../../testdata/cli", kind, name+".jsonl"))
	return "cat '" + path + "'"
}

func eachKind(t *testing.T, test func(t *testing.T, kind string)) {
	for _, kind := range slices.DeleteFunc(agent.Kinds(), func(kind string) bool { return kind == "exec" }) {
		t.Run(kind, func(t *testing.T) { test(t, kind) })
	}
}

func TestRecordedAnswer(t *testing.T) {
	eachKind(t, func(t *testing.T, kind string) {
		p, home := standIn(t, kind, "echo 'a warning'; echo ERROR >&2; "+replay(kind, "answer")+` | awk '{printf "%s\r\n", $0}'`, unknownCommand)
		req := backendtest.Request("m1")
		answer, err := open(t, p).Ask(t.Context(), req)
		if err != nil || answer.Text != backendtest.Good {
			t.Fatalf("got %q, %v", answer.Text, err)
		}
		if usage, _ := json.Marshal(answer.Usage); !strings.HasPrefix(string(usage), `{"input_tokens":1000,"cached_tokens":900,"output_tokens":20,`) {
			t.Errorf("usage is %s", usage)
		}
		if args := read(t, home, "args"); !strings.Contains(read(t, home, "stdin"), req.Prompt) || strings.Contains(args, req.Prompt) || !strings.Contains(args, " m1") {
			t.Errorf("want the prompt on stdin and the model in %s", args)
		}
	})
}

func TestRecordedFailures(t *testing.T) {
	eachKind(t, func(t *testing.T, kind string) {
		for body, want := range map[string]string{
			replay(kind, "401"):                               "auth: ",
			replay(kind, "quota"):                             "quota: ",
			replay(kind, "length"):                            "too_long: ",
			replay(kind, "answer") + " | sed '$d'":            "transient: ",
			replay(kind, "answer") + "; exit 3":               "unavailable: ",
			"echo 'No issues found.'":                         "transient: ",
			"echo 'error: No API key found' >&2; exit 1":      "auth: ",
			"echo \"error: unknown option '-x'\" >&2; exit 2": "; update it with `npm install",
		} {
			if body == replay("gemini-cli", "length") { // it reports none
				continue
			}
			p, _ := standIn(t, kind, body, unknownCommand)
			if got := verdict(open(t, p).Ask(t.Context(), backendtest.Request(""))); !strings.Contains(got, want) || strings.Contains(got, "summary") {
				t.Errorf("%s:\ngot  %s\nwant %s", body, got, want)
			}
		}
	})
}

func TestLogins(t *testing.T) {
	const (
		claudePlan = `echo '{"loggedIn":true,"authMethod":"claude.ai"}'`
		claudeNone = `echo '{"loggedIn": false}'; exit 1`
	)
	keys := []string{"ANTHROPIC_API_KEY", "CODEX_API_KEY", "GEMINI_API_KEY", "OPENAI_API_KEY"}
	for _, c := range []struct{ kind, model, side, file, content, billing, sees string }{
		{kind: "claude", side: claudePlan, billing: backends.Subscription},
		{kind: "claude", side: claudeNone, billing: backends.Billed, sees: "ANTHROPIC_API_KEY"},
		{kind: "codex", side: `echo Logged in using ChatGPT >&2`, billing: backends.Subscription},
		{kind: "codex", side: `echo Logged in using an API key >&2`, billing: backends.Billed},
		{kind: "codex", side: `echo Not logged in >&2; exit 1`, billing: backends.Billed, sees: "CODEX_API_KEY"},
		{kind: "gemini-cli", side: "true", billing: backends.Billed, sees: "GEMINI_API_KEY"},
		{kind: "gemini-cli", side: "true", billing: backends.Subscription,
			file: ".gemini/settings.json", content: "{ // mine\n\"security\":{\"auth\":{\"selectedType\": \"oauth-personal\"}}}"},
		{kind: "pi", model: "google/m", side: "true", billing: backends.Billed, sees: "GEMINI_API_KEY"},
		{kind: "pi", model: "anthropic/m", side: "true", billing: backends.Subscription, file: ".pi/agent/auth.json", content: `{"anthropic":{"type":"oauth"}}`},
		{kind: "pi", side: "true", billing: backends.UnknownCost, file: ".pi/agent/auth.json", content: `{"anthropic":{"type":"oauth"}}`},
		{kind: "omp", model: "anthropic/m", side: `echo '{"models":[{"provider":"anthropic"}]}'`, billing: backends.UnknownCost},
		{kind: "opencode", model: "own/m", side: "true", billing: backends.UnknownCost, sees: "OPENAI_API_KEY",
			file: ".config/opencode/opencode.json", content: `{"provider":{"own":{"options":{"baseURL":"x","apiKey":"{env:OPENAI_API_KEY}"}}}}`},
	} {
		t.Run(c.kind, func(t *testing.T) {
			p, home := standIn(t, c.kind, replay(c.kind, "answer"), c.side)
			for _, key := range keys {
				t.Setenv(key, backendtest.Key)
			}
			if p.DefaultModel = c.model; c.file != "" {
				write(t, home, c.file, c.content)
			}
			backend := open(t, p)
			if status, route := backend.Probe(t.Context()), backend.Route(t.Context()); !status.Ready || route.Billing != c.billing || route.Local {
				t.Errorf("got %+v, %+v; want %s", status, route, c.billing)
			}
			if _, err := backend.Ask(t.Context(), backendtest.Request("")); err != nil {
				t.Fatal(err)
			}
			env := read(t, home, "env")
			if seen := slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return !strings.Contains(env, key+"=") }); strings.Join(seen, " ") != c.sees {
				t.Errorf("it saw %q; want %q", seen, c.sees)
			}
		})
	}
}

func TestProbe(t *testing.T) {
	for _, kind := range []string{"claude", "codex"} {
		for side, ready := range map[string]bool{unknownCommand: true, "exit 1": false, "echo Not logged in; exit 1": false, "exit 127": false} {
			p, home := standIn(t, kind, "", "echo >>~/asked; ls -A >>~/asked; "+side)
			backend := open(t, p)
			if status := backend.Probe(t.Context()); status.Ready != ready || (status.Remedy == "") != ready {
				t.Errorf("%s, %s: got %+v", kind, side, status)
			}
			if backend.Route(t.Context()); read(t, home, "asked") != "\n" {
				t.Errorf("%s: want one question, in an empty directory", kind)
			}
		}
	}
	t.Setenv("PATH", t.TempDir())
	if status := open(t, backends.Provider{Kind: "codex"}).Probe(t.Context()); status.Ready || status.Remedy != "npm install -g @openai/codex" {
		t.Errorf("got %+v", status)
	}
}

func TestCodexCommandLine(t *testing.T) {
	const catalog = `{"models":[{"slug":"old","priority":2,"visibility":"list"},{"slug":"secret","priority":0,"visibility":"hide"},
		{"slug":"best","priority":1,"visibility":"list","supported_reasoning_levels":[{"effort":"low"},{"effort":"high"}],"supported_in_api":true}]}`
	p, home := standIn(t, "codex", replay("codex", "answer"), `case $1 in debug) echo '`+catalog+`';; features) echo hooks stable true;; esac`)
	p.Account = "~/work"
	write(t, home, "work/config.toml", "model_provider = 'g'\n[model_providers.g]\nbase_url = 'http://u:pw@gateway/v1'\nexperimental_bearer_token = 'own-token'")
	backend, req := open(t, p), backendtest.Request("")
	req.Effort, req.Schema = "max", json.RawMessage(`{"type":"object","properties":{"optional":{}}}`)
	answer, err := backend.Ask(t.Context(), req)
	if route := backend.Route(t.Context()); err != nil || answer.Served != "best" || route.Destination != "gateway, through codex" {
		t.Errorf("got %+v, %v, %+v", answer, err, route)
	}
	args := read(t, home, "args")
	for text, want := range map[string]bool{
		"-m best": true, `model_reasoning_effort="high"`: true, "-s read-only": true, "features.hooks=false": true,
		"features.plugins": false, "own-token": false, "--output-schema": false,
	} {
		if strings.Contains(args, text) != want {
			t.Errorf("%q in the arguments: want %v; got %s", text, want, args)
		}
	}
	if !strings.Contains(read(t, home, "stdin"), `"optional"`) || !strings.Contains(read(t, home, "env"), "CODEX_HOME="+home+"/work\n") {
		t.Error("want the schema in the prompt, and the account in the environment")
	}

	req.Prompt = strings.Repeat("x", 1<<20)
	if got := verdict(backend.Ask(t.Context(), req)); !strings.HasPrefix(got, "too_long: the prompt has") {
		t.Errorf("got %s", got)
	}
	write(t, home, "work/config.toml", "model_provider = ")
	if got := verdict(backend.Ask(t.Context(), backendtest.Request(""))); !strings.Contains(got, "config.toml") {
		t.Errorf("with its gateway unreadable: got %s", got)
	}
}

func TestClaudeLimitLastsUntilItsReset(t *testing.T) {
	events := fmt.Sprintf(`{"type":"rate_limit_event","rate_limit_info":{"status":"rejected","resetsAt":%d}}
{"type":"result","subtype":"success","is_error":true,"api_error_status":429,"result":"Limit reached"}`, time.Now().Add(5*time.Hour).Unix())
	p, _ := standIn(t, "claude", "echo '"+events+"'; exit 1", unknownCommand)
	_, err := open(t, p).Ask(t.Context(), backendtest.Request(""))
	if failure, _ := errors.AsType[*backends.Failure](err); failure.Kind != backends.Quota || failure.RetryAfter.Round(time.Hour) != 5*time.Hour {
		t.Errorf("got %#v", failure)
	}
}

func TestSpentStopsAToolLoop(t *testing.T) {
	p, _ := standIn(t, "pi", replay("pi", "answer")+` | sed 's/"stop"/"toolUse"/' | grep toolUse && sleep 600`, unknownCommand)
	req, over := backendtest.Request(""), errors.New("over budget")
	req.Spent = func(backends.Usage) error { return over }
	if answer, err := open(t, p).Ask(t.Context(), req); !errors.Is(err, over) || *answer.Usage.Input != 1000 {
		t.Errorf("got %+v, %v", answer, err)
	}
}

func TestGeminiMustOpenItsImages(t *testing.T) {
	p, home := standIn(t, "gemini-cli", replay("gemini-cli", "answer"), unknownCommand)
	req := backendtest.Request("")
	req.Images = []string{write(t, home, "shot.png", "pixels")}
	if got := verdict(open(t, p).Ask(t.Context(), req)); got != "invalid: gemini: the model answered without opening every image" {
		t.Errorf("got %s", got)
	}
}
