//go:build external

package agent_test

import (
	"os"
	"testing"

	"gitreview/backends"
	"gitreview/backends/agent"
	"gitreview/backends/agent/agenttest"
	"gitreview/backends/backendtest"
)

func TestMain(m *testing.M) { os.Exit(agenttest.Isolated(m).Run()) }

func TestRealContract(t *testing.T) {
	for _, cli := range agenttest.CLIs() {
		t.Run(cli.Kind, func(t *testing.T) {
			backendtest.Run(t, backendtest.Subject{
				Model:  cli.Model,
				Served: cli.Kind == "claude" || cli.Kind == "gemini-cli",
				New: func(t *testing.T, url string) backends.Backend {
					cli.Use(t, url)
					b, _ := agent.New(backends.Provider{Name: cli.Kind, Kind: cli.Kind})
					return b
				},
			})
		})
	}
}
