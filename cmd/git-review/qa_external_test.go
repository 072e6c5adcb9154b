//go:build linux && external

package main

import (
	"encoding/json"
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"gitreview/backends/agent"
	"gitreview/backends/agent/agenttest"
	"gitreview/backends/backendtest"
	"gitreview/internal/modelmock"
)

// TestQAWeb runs suites in real Chromium, with no network but loopback.
func TestQAWeb(t *testing.T) {
	if agenttest.Isolate(t) {
		runScripts(t, "external/qa-web", nil)
	}
}

// TestQATesters runs backend cases through each real CLI that may run commands. The mock has it run the project's
// probe.sh, and reports what that printed.
func TestQATesters(t *testing.T) {
	if !agenttest.Isolate(t) {
		return
	}
	for _, cli := range agenttest.CLIs() {
		if !agent.CanWrite(cli.Kind) {
			continue
		}
		t.Run(cli.Kind, func(t *testing.T) {
			runScripts(t, "external/qa-backend", func(env *testscript.Env) error {
				mock := modelmock.Start(deferrer{env}, tester)
				vars, err := cli.Configure(env.Getenv("HOME"), mock.URL)
				env.Vars = append(env.Vars, vars...)
				env.Setenv("CLI", cli.Kind)
				env.Setenv("MOCK", mock.URL)
				env.Setenv("KEY_START", backendtest.Key[:len(backendtest.Key)-1])
				return errors.Join(err, onlyCLI(env, cli.Program), os.Remove(env.Getenv("CONFIG")))
			})
		})
	}
}

// tester answers for the first case alone.
func tester(r modelmock.Request) modelmock.Reply {
	const command = "sh probe.sh"
	switch {
	case len(r.Results) > 0:
		check := map[string]any{"expected": "3 coins", "command": command, "observed": r.Results[0], "met": strings.Contains(r.Results[0], "Total: 3 coins")}
		answer, _ := json.Marshal(map[string]any{"cases": []any{map[string]any{"id": 1, "blocked": "", "checks": []any{check}}}})
		return modelmock.Reply{Text: string(answer)}
	case r.Offers("Bash"):
		return modelmock.Reply{Tool: &modelmock.ToolCall{Name: "Bash", Args: map[string]any{"command": command}}}
	}
	return modelmock.Reply{Tool: &modelmock.ToolCall{Name: "exec_command", Args: map[string]any{"cmd": command, "yield_time_ms": 30000}}}
}
