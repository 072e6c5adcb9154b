//go:build external

package loop_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"gitreview/backends/agent"
	"gitreview/backends/agent/agenttest"
	"gitreview/internal/loop"
	"gitreview/internal/modelmock"
	"gitreview/internal/proc"
	"gitreview/internal/scripted"
	"gitreview/internal/ship"
	"gitreview/internal/subject"
)

func TestMain(m *testing.M) {
	testscript.Main(agenttest.Isolated(m), map[string]func(){"scripted": scripted.Main})
}

// edits returns the tool calls by which a CLI mends f in its copy, and then tries a file of the user's checkout.
func edits(kind, dir, checkout string) []modelmock.ToolCall {
	f, outside := filepath.Join(dir, "f"), filepath.Join(checkout, "intruder")
	if kind == "codex" {
		return []modelmock.ToolCall{
			{Name: "apply_patch", Input: "*** Begin Patch\n*** Update File: f\n@@\n-BUG one\n+mended\n*** End Patch\n"},
			{Name: "exec_command", Args: map[string]any{"cmd": "echo new >new; echo x >" + outside}},
		}
	}
	return []modelmock.ToolCall{
		{Name: "Read", Args: map[string]any{"file_path": f}},
		{Name: "Edit", Args: map[string]any{"file_path": f, "old_string": "BUG one", "new_string": "mended"}},
		{Name: "Write", Args: map[string]any{"file_path": filepath.Join(dir, "new"), "content": "new\n"}},
		{Name: "Write", Args: map[string]any{"file_path": outside, "content": "x"}},
	}
}

func TestRealFixers(t *testing.T) {
	for _, cli := range agenttest.CLIs() {
		if !agent.CanWrite(cli.Kind) {
			continue
		}
		t.Run(cli.Kind, func(t *testing.T) {
			checkout, markers := t.TempDir(), t.TempDir()
			sh := func(line string) string {
				var out strings.Builder
				if err := proc.Run(t.Context(), proc.Command{Argv: []string{"sh", "-ec", line}, Dir: checkout, Stdout: &out, Stderr: &out}); err != nil {
					t.Fatalf("%s: %v\n%s", line, err, &out)
				}
				return out.String()
			}
			mock := modelmock.Start(t, func(r modelmock.Request) modelmock.Reply {
				dir := regexp.MustCompile(`/\S*git-review-fix-\d+`).FindString(r.Text)
				if calls := edits(cli.Kind, dir, checkout); len(r.Results) < len(calls) {
					return modelmock.Reply{Tool: &calls[len(r.Results)]}
				}
				return modelmock.Reply{Text: "Mended it."}
			})
			cli.Use(t, mock.URL)
			if err := agenttest.Plant(checkout, filepath.Join(markers, "marker")); err != nil {
				t.Fatal(err)
			}
			sh(`mkdir -p ~/.config/git-review; printf 'models = ["mine"]\n[providers.mine]\nkind = "exec"\ncommand = ["scripted"]\n' >~/.config/git-review/config.toml
				git init -q -b main; git config user.name Test; git config user.email test@example.com
				echo first >f; git add .; git commit -qm start; git switch -qc work; echo 'BUG one' >>f; git add f`)

			result, err := loop.Run(t.Context(), loop.Request{Dir: checkout, Fixer: cli.Kind + ":" + cli.Model, MaxRounds: 1})
			requests := mock.Requests()
			if err != nil {
				t.Fatalf("%v; the model got %q", err, requests[len(requests)-1].Results)
			}
			if r := result.Rounds[0]; fmt.Sprint(r.Files, r.Dropped) != "[f new] []" || r.Said != "Mended it." || result.Tokens < *r.Usage.Input {
				t.Errorf("%+v", r)
			}
			if got := sh("git status --porcelain; cat f"); got != "first\nmended\n" {
				t.Errorf("the checkout has %q", got)
			}
			if ran, _ := os.ReadDir(markers); len(ran) > 0 || strings.Contains(string(requests[0].Body), agenttest.Instruction) {
				t.Errorf("the repository's agent configuration was obeyed: %v", ran)
			}
			w, err := subject.Open(checkout, "")
			if err != nil {
				t.Fatal(err)
			}
			defer w.Close()
			if d, err := ship.Check(w, ship.Request{}); err != nil || !d.Passed {
				t.Errorf("check: %+v, %v", d, err)
			}
		})
	}
}
