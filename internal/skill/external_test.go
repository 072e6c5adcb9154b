//go:build external

package skill

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gitreview/backends/agent/agenttest"
	"gitreview/internal/modelmock"
	"gitreview/internal/proc"
)

func TestMain(m *testing.M) { os.Exit(agenttest.Isolated(m).Run()) }

func run(t *testing.T, dir string, argv ...string) string {
	t.Helper()
	var out strings.Builder
	if err := proc.Supervise(t.Context(), proc.Command{Argv: argv, Dir: dir, Env: proc.Set(os.Environ(), "PWD="+dir), Stdout: &out, Stderr: &out}); err != nil {
		t.Fatalf("%s: %v\n%s", argv, err, &out)
	}
	return out.String()
}

// use points an agent at a mock, and returns what gives all that it has sent there.
func use(t *testing.T, kind string) (cli agenttest.CLI, sent func() string) {
	cli = agenttest.CLIs()[slices.IndexFunc(agenttest.CLIs(), func(c agenttest.CLI) bool { return c.Kind == kind })]
	mock := modelmock.Start(t, modelmock.Sequence(modelmock.Reply{Text: "done"}))
	cli.Use(t, mock.URL)
	t.Setenv("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1")
	t.Setenv("OPENCODE_DISABLE_MODELS_FETCH", "1")
	return cli, func() (all string) {
		for _, r := range mock.Requests() {
			all += string(r.Body)
		}
		return all
	}
}

func TestRealAgentsFindTheSkill(t *testing.T) {
	flags := map[string][]string{
		"claude": {"-p"}, "codex": {"exec", "--skip-git-repo-check", "-c", "analytics.enabled=false"}, "opencode": {"run", "--pure", "--title", "t"}, "pi": {"-p", "--offline"},
	}
	for _, agent := range Agents() {
		for _, where := range []string{"home", "project"} {
			t.Run(agent+"/"+where, func(t *testing.T) {
				cli, sent := use(t, agent)
				dir := t.TempDir()
				run(t, dir, "git", "init", "-q")
				if _, err := Install([]string{agent}, map[string]string{"project": dir}[where]); err != nil {
					t.Fatal(err)
				}
				run(t, dir, slices.Concat([]string{cli.Program}, flags[agent], []string{"--model", cli.Model, "hello"})...)
				if all := sent(); !strings.Contains(all, "Get a change reviewed by other models") && !strings.Contains(all, "git-review/SKILL.md") {
					t.Error("the model was not told of the skill")
				}
			})
		}
	}
}

func TestRealPlugin(t *testing.T) {
	_, sent := use(t, "claude")
	top, err := filepath.Abs(filepath.Join("..", ".."))
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	for _, path := range []string{top, filepath.Join(top, "internal", "skill", "plugin")} {
		if out := run(t, dir, "claude", "plugin", "validate", path); !strings.Contains(out, "Validation passed") {
			t.Error(out)
		}
	}
	run(t, dir, "claude", "plugin", "marketplace", "add", top)
	run(t, dir, "claude", "plugin", "install", "git-review@git-review")
	for command, text := range map[string]string{"review": "Have the change reviewed", "plan": "Get a critiqued plan", "loop": "It commits what is staged"} {
		run(t, dir, "claude", "-p", "/git-review:"+command+" words-for-"+command)
		if !strings.Contains(sent(), text) || !strings.Contains(sent(), ": words-for-"+command) {
			t.Errorf("/git-review:%s did not reach the model", command)
		}
	}
}
