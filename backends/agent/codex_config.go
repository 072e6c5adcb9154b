package agent

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"gitreview/backends"
)

// codexConfig is the user's config.toml. codex is told to ignore that file, which can start MCP servers and
// lift the sandbox, and is given the parts that say how to reach a model.
type codexConfig struct {
	values object
	err    error
}

func readCodexConfig(c *cli) codexConfig {
	user := codexConfig{values: object{}}
	if err := toml.Unmarshal(slurp(c.home(".codex"), "config.toml"), &user.values); err != nil {
		user.err = fmt.Errorf("read its config.toml: %w", err) // without its gateway, the code would go elsewhere
	}
	profiles, _ := user.values["profiles"].(object)
	profile, _ := profiles[user.text("profile")].(object)
	maps.Copy(user.values, profile)
	return user
}

func (u codexConfig) text(key string) string {
	text, _ := u.values[key].(string)
	return text
}

func (u codexConfig) baseURL() string {
	return cmp.Or(u.text("openai_base_url"), os.Getenv("OPENAI_BASE_URL"))
}

// provider returns the name of the user's own model provider and a copy of its table, which a built-in one may lack.
func (u codexConfig) provider() (string, object) {
	name := u.text("model_provider")
	if name == "openai" {
		return "", nil
	}
	tables, _ := u.values["model_providers"].(object)
	table, _ := tables[name].(object)
	return name, maps.Clone(table)
}

func codexLogin(ctx context.Context, c *cli) login {
	user := readCodexConfig(c)
	found := login{destination: gateway(user.baseURL(), "OpenAI")}
	if name, table := user.provider(); name != "" {
		baseURL, _ := table["base_url"].(string)
		found.destination = gateway(baseURL, name)
		headers, _ := table["env_http_headers"].(object)
		for _, variable := range headers {
			found.keys = append(found.keys, fmt.Sprint(variable))
		}
		if key, ok := table["env_key"].(string); ok {
			found.keys = append(found.keys, key)
			if os.Getenv(key) == "" {
				found.detail = fmt.Sprintf("its provider %s needs %s, which is not set", name, key)
				return found
			}
			return found.billed(key)
		}
		if table["requires_openai_auth"] != true {
			found.ready, found.detail = true, "uses its provider "+name
			return found
		}
	}
	asked := c.aside(ctx, nil, "login", "status")
	said := string(asked.stdout) + asked.stderr
	switch key := firstSet("CODEX_API_KEY", "OPENAI_API_KEY"); {
	case asked.status == 0 && strings.Contains(said, "ChatGPT"):
		return found.subscription()
	case asked.status == 0 && strings.Contains(said, "API key"):
		return found.billed("its login")
	case asked.status == 0 && strings.HasPrefix(said, "Logged in"):
		found.ready, found.detail = true, "signed in"
		return found
	case key != "":
		found.keys = append([]string{key}, found.keys...)
		return found.billed(key)
	}
	return asked.unclear(found)
}

// carryOver adds the settings that say how to reach a model.
func (u codexConfig) carryOver(c *call, settings object) {
	c.check(u.err)
	for key := range strings.FieldsSeq("model_provider chatgpt_base_url cli_auth_credentials_store forced_login_method forced_chatgpt_workspace_id model_catalog_json model_context_window") {
		if value, ok := u.values[key]; ok {
			settings[key] = value
		}
	}
	name, table := u.provider()
	key := ""
	if c.login.billing == backends.Billed && len(c.login.keys) > 0 && table["env_key"] == nil {
		key = c.login.keys[0]
		c.setenv("CODEX_API_KEY=" + os.Getenv(key)) // the only variable that codex reads by itself
	}
	switch baseURL := u.baseURL(); {
	case name != "", baseURL == "":
	case key != "": // as a provider of our own, its retries can be limited
		name, table = "gateway", object{"name": "gateway", "base_url": baseURL, "env_key": key, "wire_api": "responses"}
		settings["model_provider"] = name
	default:
		settings["openai_base_url"] = baseURL
	}
	if table == nil {
		return
	}
	if table["base_url"] != nil { // a built-in provider refuses these
		table["request_max_retries"], table["stream_max_retries"] = 0, 1
	}
	// Anyone on the machine can read a command line, so secrets go by the environment.
	byEnv := func(value any) string {
		variable := fmt.Sprint("GIT_REVIEW_CODEX_SECRET_", len(c.vars))
		c.setenv(fmt.Sprint(variable, "=", value))
		c.login.keys = append(c.login.keys, variable)
		return variable
	}
	if token, ok := table["experimental_bearer_token"]; ok && table["env_key"] == nil {
		table["env_key"] = byEnv(token)
	}
	if fixed, ok := table["http_headers"].(object); ok {
		headers := object{}
		for header, value := range fixed {
			headers[header] = byEnv(value)
		}
		named, _ := table["env_http_headers"].(object)
		maps.Copy(headers, named)
		table["env_http_headers"] = headers
	}
	delete(table, "experimental_bearer_token")
	delete(table, "http_headers")
	settings["model_providers"] = object{name: table}
}

// inlineTOML writes a value for -c. JSON's scalars are TOML's too.
func inlineTOML(value any) string {
	var parts []string
	switch value := value.(type) {
	case object:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			parts = append(parts, encode(key)+"="+inlineTOML(value[key]))
		}
		return "{" + strings.Join(parts, ",") + "}"
	case []any:
		for _, item := range value {
			parts = append(parts, inlineTOML(item))
		}
		return "[" + strings.Join(parts, ",") + "]"
	}
	return encode(value)
}
