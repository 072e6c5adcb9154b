package agent

import (
	"cmp"
	"context"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"time"

	"gitreview/backends"
	"gitreview/internal/config"
)

func opencode() dialect {
	vars := []string{"OPENCODE_DB=:memory:"}
	for part := range strings.FieldsSeq("AUTOUPDATE MODELS_FETCH PROJECT_CONFIG CLAUDE_CODE EXTERNAL_SKILLS LSP_DOWNLOAD AUTOCOMPACT") {
		vars = append(vars, "OPENCODE_DISABLE_"+part+"=1")
	}
	return dialect{
		program: "opencode", npm: "opencode-ai", signIn: "run `opencode auth login`", accountVar: "XDG_DATA_HOME",
		efforts: config.Efforts, vars: vars,
		login:   func(_ context.Context, c *cli) login { return opencodeState(c).login(c.provider.DefaultModel) },
		prepare: opencodePrepare, read: opencodeRead, readLog: opencodeReadLog,
	}
}

func opencodeState(c *cli) multi {
	dir := filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), inHome(".config")), "opencode")
	text := os.Getenv("OPENCODE_CONFIG_CONTENT") + string(slurp(os.Getenv("OPENCODE_CONFIG")))
	for _, name := range []string{"config.json", "opencode.json", "opencode.jsonc"} {
		text += string(slurp(dir, name))
	}
	return multi{decode[map[string]storedLogin](slurp(c.home(".local", "share"), "opencode", "auth.json")), text}
}

func opencodePrepare(ctx context.Context, c *call) {
	state := opencodeState(c.cli)
	c.login.keys = state.keysFor(c.Model)
	// Of the rules that match, the last wins; encode sorts "*" first.
	permission := object{"*": "deny", "read": "allow", "grep": "allow", "glob": "allow",
		"external_directory": object{"*": "deny", filepath.Join(c.Dir, "*"): "allow"}}
	settings := object{}
	maps.Copy(settings, decode[object]([]byte(os.Getenv("OPENCODE_CONFIG_CONTENT"))))
	maps.Copy(settings, object{
		"share": "disabled", "snapshot": false, "lsp": false, "formatter": false,
		// opencode expands {env:...} and {file:...} in its settings, but not in a file that they name.
		"agent": object{"git-review": object{"mode": "primary", "prompt": "{file:" + filepath.ToSlash(c.system) + "}", "permission": permission}},
	})
	if strings.Contains(state.config, `"mcp"`) { // their tools are denied, but the user's servers would still start
		servers := decode[struct{ MCP map[string]object }](c.cli.aside(ctx, nil, "debug", "config", "--pure").stdout).MCP
		for name := range servers {
			servers[name] = object{"enabled": false}
		}
		if len(servers) > 0 {
			settings["mcp"] = servers
		}
	}
	c.setenv("OPENCODE_CONFIG_CONTENT=" + encode(settings))
	c.args("run", "--pure", "--format", "json", "--dir", c.empty, "--agent", "git-review", "--title", "seat",
		"--print-logs", "--log-level", "ERROR")
	c.spool = filepath.Join(c.scratch, "events")
	c.option("-m", c.Model)
	c.option("--variant", c.Effort)
	for _, image := range c.Images {
		c.args("-f", image)
	}
	c.stateSchema()
}

type opencodeEvent struct {
	Type string
	Part struct {
		Text, Reason string
		Cost         float64
		Tokens       struct {
			Input, Output, Reasoning int64
			Cache                    struct{ Read, Write int64 }
		}
	}
	Error struct {
		Name string
		Data struct {
			Message         string
			StatusCode      int
			ResponseHeaders map[string]string
		}
	}
}

func opencodeRead(out *outcome, line []byte) error {
	switch e := decode[opencodeEvent](line); e.Type {
	case "step_start":
		out.Text, out.finished = "", false
	case "text":
		out.Text += e.Part.Text
	case "step_finish":
		t := e.Part.Tokens
		out.retries = 0
		round := tokens(t.Input+t.Cache.Read+t.Cache.Write, t.Cache.Read, t.Output+t.Reasoning, e.Part.Cost)
		if err := out.spend(round, e.Part.Reason == "tool-calls"); err != nil {
			return err
		}
		switch e.Part.Reason {
		case "stop":
			out.finished = true
		case "length":
			return lengthStop()
		case "unknown", "other": // opencode would ask again at once, for ever
			return backends.Transient.Failf("the model's reply broke off")
		}
	case "error":
		data := e.Error.Data
		out.failure = classify(data.StatusCode, cmp.Or(data.Message, e.Error.Name))
		if wait, err := time.ParseDuration(data.ResponseHeaders["retry-after"] + "s"); err == nil {
			out.failure.RetryAfter = wait
		}
		kinds := map[string]backends.FailureKind{"ContextOverflowError": backends.TooLong, "ProviderAuthError": backends.Auth}
		out.failure.Kind = cmp.Or(kinds[e.Error.Name], out.failure.Kind)
	}
	return nil
}

var opencodeStreamError = pattern(`message="stream error".* error\S*=(".*")`)

// opencodeReadLog ends a round at its second failure. opencode has no setting for retries, and shows them only in its log.
func opencodeReadLog(out *outcome, line []byte) error {
	found := opencodeStreamError().FindSubmatch(line)
	if found == nil {
		return nil
	}
	if out.retries++; out.retries < 2 {
		return nil
	}
	failure := classify(0, cmp.Or(decode[string](found[1]), string(found[1])))
	if failure.Kind == backends.Unavailable { // opencode saw the status, and thought it worth another try
		failure.Kind = backends.Transient
	}
	return failure
}
