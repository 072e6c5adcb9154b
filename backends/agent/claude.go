package agent

import (
	"cmp"
	"context"
	"maps"
	"net/http"
	"os"
	"strings"

	"gitreview/backends"
)

func claude() dialect {
	return dialect{
		program: "claude", npm: "@anthropic-ai/claude-code", signIn: "run `claude auth login`", accountVar: "CLAUDE_CONFIG_DIR",
		efforts: []string{"low", "medium", "high", "xhigh", "max"},
		vars: []string{"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_AUTOUPDATER=1", "CLAUDE_CODE_DISABLE_ATTACHMENTS=1",
			"CLAUDE_CODE_MAX_RETRIES=1", "DISABLE_COMPACT=1"},
		inSnapshot: true, noise: []string{"stream_event"},
		login: claudeLogin, prepare: claudePrepare, read: claudeRead,
	}
}

func claudeSettings(c *cli) []byte { return slurp(c.home(".claude"), "settings.json") }

func claudeLogin(ctx context.Context, c *cli) login {
	own := decode[struct{ Env map[string]string }](claudeSettings(c)).Env
	baseURL := cmp.Or(own["ANTHROPIC_BASE_URL"], os.Getenv("ANTHROPIC_BASE_URL"))
	found := login{destination: gateway(baseURL, "Anthropic")}
	if c.provider.Account == "" { // a token would put every account on one login
		found.keys = []string{"CLAUDE_CODE_OAUTH_TOKEN"}
	}
	// A key silently wins over a subscription, so the question is put without one.
	asked := c.aside(ctx, found.keys, "auth", "status")
	status := decode[struct {
		LoggedIn                              bool
		AuthMethod, APIProvider, APIKeySource string
	}](asked.stdout)
	storedKey := status.APIKeySource != "" || strings.Contains(status.AuthMethod, "key") || own["ANTHROPIC_AUTH_TOKEN"] != ""
	key := firstSet("ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_API_KEY")
	gatewayToken := key == "ANTHROPIC_AUTH_TOKEN" && baseURL != ""
	switch {
	case status.AuthMethod == "third_party":
		return login{
			ready: true, detail: "uses " + status.APIProvider, destination: status.APIProvider, billing: backends.Billed,
			keys: []string{"ANTHROPIC_FOUNDRY_API_KEY", "AWS_BEARER_TOKEN_BEDROCK"},
		}
	case status.LoggedIn && !storedKey && !gatewayToken:
		return found.subscription()
	case key != "" && own["ANTHROPIC_AUTH_TOKEN"] == "":
		found.keys = []string{"ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_API_KEY"}
		return found.billed(key)
	case storedKey:
		return found.billed("its settings")
	}
	return asked.unclear(found)
}

func claudePrepare(_ context.Context, c *call) {
	// Partial messages are the only sign of life while a long answer is composed.
	c.args("-p", "--output-format", "stream-json", "--verbose", "--include-partial-messages", "--no-session-persistence",
		"--safe-mode", "--restricted", "--strict-mcp-config", "--disable-slash-commands",
		"--system-prompt-file", c.system)
	c.option("--model", c.Model)
	c.option("--effort", c.Effort)
	// --restricted reads no settings, but the user's may name a gateway. They come along, without what widens access.
	settings := object{}
	if maps.Copy(settings, decode[object](claudeSettings(c.cli))); len(settings) > 0 {
		permissions, _ := settings["permissions"].(object)
		deny, _ := permissions["deny"].([]any)
		settings["permissions"] = object{"deny": append([]any{}, deny...)}
		delete(settings, "hooks")
	}
	if claudeAccess(c, settings); len(settings) > 0 {
		c.args("--settings", c.file("settings.json", encode(settings)))
	}
	if c.Schema != nil {
		// On Windows the arguments may pass through cmd.exe, which would act on these. encode escapes <, > and &.
		plain := strings.NewReplacer("|", `\u007c`, "^", `\u005e`, "%", `\u0025`)
		c.args("--json-schema", plain.Replace(encode(c.Schema)))
	}
	if len(c.Images) > 0 {
		var content []object
		for _, path := range c.Images {
			data, err := os.ReadFile(path)
			c.check(err)
			content = append(content, object{"type": "image", "source": object{"type": "base64", "media_type": http.DetectContentType(data), "data": data}})
		}
		content = append(content, object{"type": "text", "text": c.stdin})
		c.args("--input-format", "stream-json")
		c.stdin = encode(object{"type": "user", "message": object{"role": "user", "content": content}}) + "\n"
	}
}
