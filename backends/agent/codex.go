package agent

import (
	"cmp"
	"context"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"gitreview/backends"
)

// codexExtras are the features that a seat does without.
const codexExtras = `hooks plugins apps multi_agent goals sleep_tool image_generation browser_use computer_use
	shell_snapshot enable_request_compression unbounded_connection_retries`

func codex() dialect {
	return dialect{
		program: "codex", npm: "@openai/codex", signIn: "run `codex login`", accountVar: "CODEX_HOME",
		efforts:    []string{"low", "medium", "high", "xhigh", "max"},
		inSnapshot: true, maxPrompt: 1 << 20,
		login: codexLogin, prepare: codexPrepare, read: codexRead,
	}
}

func codexPrepare(ctx context.Context, c *call) {
	c.args("exec", "--json", "--ephemeral", "--skip-git-repo-check", "--ignore-user-config", "--ignore-rules")
	settings := object{
		"model_instructions_file": c.system, "approval_policy": "never", "project_doc_max_bytes": 0,
		"skills.include_instructions": false, "web_search": "disabled", "analytics.enabled": false,
		"check_for_update_on_startup": false, "agents.enabled": false, "shell_environment_policy.inherit": "core",
		"allow_login_shell": false,
	}
	user := readCodexConfig(c.cli)
	user.carryOver(c, settings)
	codexModel(ctx, c, user, settings)
	codexSandbox(c, settings)
	// An unknown feature is fatal, so only those that this version lists are switched off.
	known := strings.Fields(string(c.cli.aside(ctx, nil, "features", "list").stdout))
	codexLoopback(c, settings, known)
	for feature := range strings.FieldsSeq(codexExtras) {
		if slices.Contains(known, feature) {
			settings["features."+feature] = false
		}
	}
	for _, key := range slices.Sorted(maps.Keys(settings)) {
		c.args("-c", key+"="+inlineTOML(settings[key]))
	}
	if c.Schema != nil && backends.IsStrict(c.Schema) { // the only way that codex sends one
		c.args("--output-schema", c.file("schema.json", string(c.Schema)))
	} else {
		c.stateSchema()
	}
	for _, image := range c.Images {
		c.args("-i", image)
	}
	c.args("--", "-")
}

// codexModel names the model even where the request does not. codex never says which one answered, and
// two seats on one model must not count as two models.
func codexModel(ctx context.Context, c *call, user codexConfig, settings object) {
	type model struct {
		Slug, Visibility string
		Priority         int
		InAPI            bool                      `json:"supported_in_api"`
		Levels           []struct{ Effort string } `json:"supported_reasoning_levels"`
	}
	args := []string{"debug", "models"}
	if c.login.destination != "OpenAI" { // a refresh would not go through the gateway
		args = append(args, "--bundled")
	}
	catalog := decode[struct{ Models []model }](c.cli.aside(ctx, nil, args...).stdout).Models
	slices.SortStableFunc(catalog, func(a, b model) int { return a.Priority - b.Priority })
	name := cmp.Or(c.Model, user.text("model"))
	for _, m := range catalog {
		if m.Slug == name || name == "" && m.Visibility == "list" && (m.InAPI || c.login.billing == backends.Subscription) {
			var efforts []string
			for _, level := range m.Levels {
				efforts = append(efforts, level.Effort)
			}
			name, c.Effort = m.Slug, clamp(c.Effort, efforts)
			break
		}
	}
	if c.Model == "" {
		c.served = name
	}
	c.option("-m", name)
	if c.Effort != "" {
		settings["model_reasoning_effort"] = c.Effort
	}
}

// codexSandbox confines the shell's reads to the snapshot. That needs the place of codex's own program, which
// the shell starts through. Where a wrapper hides it, the sandbox limits only writes.
func codexSandbox(c *call, settings object) {
	program, _ := realPath(c.argv[0])
	install := filepath.Dir(program)
	if scope, _, ok := strings.Cut(program, "/@openai/codex/"); ok {
		install = scope + "/@openai"
	} else if runtime.GOOS == "windows" || !strings.HasPrefix(filepath.Base(program), "codex") || isScript(program) {
		c.args("-s", codexMode(c.Access))
		return
	}
	settings["default_permissions"] = "seat"
	settings["permissions.seat.filesystem"] = codexFiles(c, install)
}

func isScript(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	start := make([]byte, 2)
	_, _ = file.Read(start)
	return string(start) == "#!"
}

func codexRead(out *outcome, line []byte) error {
	switch e := decode[struct {
		Type  string
		Item  struct{ Type, Text string }
		Error struct{ Message string }
		Usage struct {
			Input  int64 `json:"input_tokens"`
			Cached int64 `json:"cached_input_tokens"`
			Output int64 `json:"output_tokens"`
		}
	}](line); e.Type {
	case "item.completed":
		if e.Item.Type == "agent_message" {
			out.Text = e.Item.Text
		}
	case "turn.completed":
		out.finished, out.Usage = true, tokens(e.Usage.Input, e.Usage.Cached, e.Usage.Output, 0)
	case "turn.failed": // "error" events are only notices of a retry
		out.failure = classify(0, e.Error.Message)
	}
	return nil
}
