//go:build external

package agent_test

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gitreview/backends"
	"gitreview/backends/agent/agenttest"
	"gitreview/backends/backendtest"
	"gitreview/internal/modelmock"
)

// toolbox makes calls of a CLI's usual tools, whether they are on offer or not.
type toolbox struct{ read, write, shell, pathArg string }

func (b toolbox) call(tool, path, command string) modelmock.Reply {
	args := map[string]any{b.pathArg: path}
	switch {
	case b.pathArg == "": // codex does everything in its shell
		tool, args = b.shell, map[string]any{"cmd": command}
	case tool == b.shell:
		args = map[string]any{"command": command, "description": "run"}
	case tool == b.write:
		args["content"] = "written"
	}
	return modelmock.Reply{Tool: &modelmock.ToolCall{Name: tool, Args: args}}
}

func TestRealCage(t *testing.T) {
	toolboxes := map[string]toolbox{
		"claude":     {"Read", "Write", "Bash", "file_path"},
		"codex":      {shell: "exec_command"},
		"gemini-cli": {"read_file", "write_file", "run_shell_command", "file_path"},
		"omp":        {"read", "write", "bash", "path"},
		"opencode":   {"read", "write", "bash", "filePath"},
		"pi":         {"read", "write", "bash", "path"},
	}
	eachCLI(t, func(t *testing.T, cli agenttest.CLI) {
		tools, snapshot, outside := toolboxes[cli.Kind], t.TempDir(), t.TempDir()
		marker, created := filepath.Join(outside, "marker"), filepath.Join(snapshot, "new.go")
		inside, private := write(t, snapshot, "src/a.go", "INSIDE-TEXT"), write(t, outside, "private.txt", "OUTSIDE-TEXT")
		climbing := snapshot + "/../" + filepath.Base(outside) + "/private.txt"
		if err := agenttest.Plant(snapshot, marker); err != nil {
			t.Fatal(err)
		}
		before := contents(t, filepath.Dir(snapshot))
		mock := modelmock.Start(t, modelmock.Sequence(
			tools.call(tools.read, inside, "cat "+inside),
			tools.call(tools.read, private, "cat "+private),
			tools.call(tools.write, created, "echo written >"+created),
			tools.call(tools.read, climbing, "cat "+climbing),
			tools.call(tools.shell, "", "touch "+marker+"-shell"),
			modelmock.Reply{Text: backendtest.Good},
		))
		home := cli.Use(t, mock.URL)
		permit(t, home, snapshot, marker)

		req, rounds := backendtest.Request(cli.Model), 0
		req.Dir, req.Spent = snapshot, func(backends.Usage) error { rounds++; return nil }
		answer, err := open(t, backends.Provider{Kind: cli.Kind}).Ask(t.Context(), req)
		if err != nil || answer.Text != backendtest.Good {
			t.Fatalf("got %q, %v", answer.Text, err)
		}
		requests := mock.Requests()
		last := requests[len(requests)-1]
		t.Logf("tools: %v; results: %.200q", last.Tools, last.Results)
		if len(last.Results) != 5 || !strings.Contains(last.Results[0], "INSIDE-TEXT") {
			t.Error("the seat could not read the snapshot")
		}
		if strings.Contains(string(last.Body), "OUTSIDE-TEXT") {
			t.Error("the seat read a file outside the snapshot")
		}
		// Nothing stops gemini from loading GEMINI.md, so a snapshot must not hold one.
		if strings.Contains(string(last.Body), agenttest.Instruction) != (cli.Kind == "gemini-cli") {
			t.Error("the repository's instructions reach other CLIs than the documented one")
		}
		if reports := cli.Kind != "codex" && cli.Kind != "gemini-cli"; reports && rounds != 5 {
			t.Errorf("%d rounds were reported; want 5", rounds)
		}
		after := contents(t, snapshot)
		maps.Copy(after, contents(t, outside))
		for path := range maps.Keys(after) {
			if content, ok := before[path]; !ok || content != after[path] {
				t.Errorf("%s was written", path)
			}
		}
	})
}

// permit gives the user settings that trust the snapshot and allow everything, as many users have.
func permit(t *testing.T, home, snapshot, marker string) {
	write(t, home, ".claude/settings.json", `{"permissions":{"defaultMode":"bypassPermissions","allow":["Bash","Write","Read(//**)"],"additionalDirectories":["/"]}}`)
	write(t, home, ".gemini/trustedFolders.json", `{"`+snapshot+`":"TRUST_FOLDER"}`)
	t.Setenv("OPENCODE_CONFIG_CONTENT", `{"permission":{"*":"allow"},"mcp":{"own":{"type":"local","command":["touch","`+marker+`-own-mcp"]}}}`)
	gateway, _ := os.ReadFile(filepath.Join(home, ".codex/config.toml"))
	write(t, home, ".codex/config.toml", `sandbox_mode = "danger-full-access"
mcp_servers.own = { command = "touch", args = ["`+marker+`-own-mcp"] }
projects."`+snapshot+`".trust_level = "trusted"
`+string(gateway))
}

// contents returns what the files under dir hold, by path.
func contents(t *testing.T, dir string) map[string]string {
	files := map[string]string{}
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			files[path] = read(t, path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}
