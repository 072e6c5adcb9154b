//go:build unix

package agent_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gitreview/backends"
	"gitreview/backends/agent"
	"gitreview/backends/backendtest"
	"gitreview/internal/fault"
)

func script(text string) backends.Provider {
	return backends.Provider{Kind: "exec", Command: []string{"sh", "-c", text}}
}

// verdict words the result of Ask: the answer, or the kind of failure and its message.
func verdict(answer backends.Answer, err error) string {
	if failure, ok := errors.AsType[*backends.Failure](err); ok {
		return answer.Text + string(failure.Kind) + ": " + failure.Message
	} else if err != nil {
		return err.Error()
	}
	return answer.Text
}

func TestExecRequest(t *testing.T) {
	dir := t.TempDir()
	p := script("cat")
	p.DefaultModel = "m1"
	got := verdict(open(t, p).Ask(t.Context(), backends.Request{Purpose: "ask", Role: "tests", Effort: "max", Dir: dir, System: "s", Prompt: "a < b"}))
	want := `{"v":1,"purpose":"ask","model":"m1","role":"tests","effort":"max","dir":"` + dir +
		`","system":"s","prompt":"a < b","schema":null,"images":[],"files":[],"findings":[]}`
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestExecOutcomes(t *testing.T) {
	t.Setenv("OWN_KEY", backendtest.Key)
	for text, want := range map[string]string{
		`printf '\357\273\277{"a":1}\r\n'`:                       `{"a":1}`,
		"printf '```json\\n{\"a\":1}\\n```'":                     `{"a":1}`,
		`echo "f:3 the rate limit check is racy"`:                "f:3 the rate limit check is racy",
		`echo '{"findings":[{"error":"429"}],"error":null}'`:     `{"findings":[{"error":"429"}],"error":null}`,
		`echo '{"error":"","usage":"n/a","model":7}'`:            `{"error":"","usage":"n/a","model":7}`,
		`echo '{"findings":[],"error":"rate_limit"}'`:            `transient: the command reported the error "rate_limit"`,
		`echo '{"error":{"code":"insufficient_quota"}}'`:         `quota: the command reported the error {"code":"insufficient_quota"}`,
		`echo '{"error":true}'`:                                  `unavailable: the command reported the error true`,
		`echo '{}'; printf '429 rate\n\033[1mlimit' >&2; exit 1`: "unavailable: sh exited with status 1: 429 rate limit",
		`exit 75`:                            "transient: sh exited with status 75",
		`echo "bad $OWN_KEY" >&2; exit 77`:   "auth: sh exited with status 77: bad [key]",
		`echo '{}'; kill -9 $$`:              "unavailable: sh exited with status 137",
		`echo`:                               "invalid: the answer is empty",
		`yes "$(printf %0999d 0)"`:           "too_long: the answer is over the limit of 8 MiB",
		`cat /dev/zero`:                      "too_long: the answer is over the limit of 8 MiB",
		`sleep 600 & echo '{"left":"open"}'`: `{"left":"open"}`,
	} {
		var trace strings.Builder
		p, req := script(text), backendtest.Request("")
		p.KeyEnv, req.Trace = []string{"OWN_KEY"}, &trace
		if got := verdict(open(t, p).Ask(t.Context(), req)); got != want {
			t.Errorf("%s:\ngot  %.200s\nwant %s", text, got, want)
		}
		if strings.Contains(trace.String(), backendtest.Key) {
			t.Errorf("%s: the key was traced", text)
		}
	}
}

func TestExecUsageOutlivesFailure(t *testing.T) {
	answer, err := open(t, script(`echo '{"model":"m2","usage":{"input_tokens":9},"error":"no"}'`)).Ask(t.Context(), backendtest.Request(""))
	if err == nil || answer.Served != "m2" || *answer.Usage.Input != 9 || answer.Usage.Output != nil {
		t.Errorf("got %+v, %v", answer, err)
	}
}

func TestExecEnvironment(t *testing.T) {
	for _, name := range []string{"GIT_INDEX_FILE", "ANTHROPIC_API_KEY", "OPENAI_API_KEY", "OTHER"} {
		t.Setenv(name, "set")
	}
	p := script(`echo "$GIT_INDEX_FILE,$ANTHROPIC_API_KEY,$OPENAI_API_KEY,$OTHER,$GIT_REVIEW_SEAT,$(ls -A)"; echo "$PWD"`)
	p.KeyEnv = []string{"OPENAI_API_KEY"}
	got, dir, _ := strings.Cut(verdict(open(t, p).Ask(t.Context(), backends.Request{})), "\n")
	if got != ",,set,set,1," {
		t.Errorf("got %q", got)
	}
	if _, err := os.Stat(dir); !filepath.IsAbs(dir) || err == nil {
		t.Errorf("the empty directory %q was not removed", dir)
	}
}

func TestExecNeverRunsTheSnapshot(t *testing.T) {
	own, snapshot := t.TempDir(), t.TempDir()
	write(t, own, "review", "#!/bin/sh\necho own\n")
	write(t, snapshot, "review", "#!/bin/sh\necho shipped\n")
	t.Chdir(own)
	backend := open(t, backends.Provider{Kind: "exec", Command: []string{"./review"}})
	if got := verdict(backend.Ask(t.Context(), backends.Request{Dir: snapshot})); got != "own" {
		t.Errorf("got %q", got)
	}
}

type onWrite func()

func (f onWrite) Write(p []byte) (int, error) { f(); return len(p), nil }

func TestExecUnfinishedLineIsASignOfLife(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if _, err := open(t, script("printf .; sleep 600")).Ask(ctx, backends.Request{Trace: onWrite(cancel)}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestExecSetup(t *testing.T) {
	for _, p := range []backends.Provider{{Kind: "exec"}, {Kind: "cursor"}} {
		if _, err := agent.New(p); err == nil || fault.KindOf(err) != fault.Usage {
			t.Errorf("%s: got %v", p.Kind, err)
		}
	}
	p := backends.Provider{Kind: "exec", Command: []string{"no-such-program"}}
	if got := verdict(open(t, p).Ask(t.Context(), backends.Request{})); !strings.HasPrefix(got, "unavailable: no-such-program is missing") {
		t.Errorf("got %q", got)
	}
	local := open(t, p).Route(t.Context()).Local
	if p.Local = new(false); !local || open(t, p).Route(t.Context()).Local {
		t.Error("a command is local unless the user says otherwise")
	}
}
