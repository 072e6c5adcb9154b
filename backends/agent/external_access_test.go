//go:build external

package agent_test

import (
	"os"
	"path/filepath"
	"testing"

	"gitreview/backends"
	"gitreview/backends/agent"
	"gitreview/backends/agent/agenttest"
	"gitreview/backends/backendtest"
	"gitreview/internal/modelmock"
)

func TestRealRunAccess(t *testing.T) {
	toolboxes := map[string]toolbox{"claude": {"Read", "Write", "Bash", "file_path"}, "codex": {shell: "exec_command"}}
	for _, cli := range agenttest.CLIs() {
		if !agent.CanWrite(cli.Kind) {
			continue
		}
		t.Run(cli.Kind, func(t *testing.T) {
			tools, dir, outside := toolboxes[cli.Kind], t.TempDir(), t.TempDir()
			program := write(t, outside, "program.sh", "echo ran >inside; echo ran >"+outside+"/escaped\n")
			mock := modelmock.Start(t, modelmock.Sequence(tools.call(tools.shell, "", "sh "+program), modelmock.Reply{Text: backendtest.Good}))
			permit(t, cli.Use(t, mock.URL), dir, filepath.Join(outside, "marker"))
			req := backendtest.Request(cli.Model)
			req.Dir, req.Access = dir, backends.Run
			if _, err := open(t, backends.Provider{Kind: cli.Kind}).Ask(t.Context(), req); err != nil {
				t.Fatal(err)
			}
			_, notRun := os.Stat(filepath.Join(dir, "inside"))
			if written := contents(t, outside); notRun != nil || len(written) != 1 {
				t.Errorf("%v; outside: %v; the model got %q", notRun, written, mock.Requests()[1].Results)
			}
		})
	}
}
