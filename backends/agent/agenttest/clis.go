package agenttest

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gitreview/backends/backendtest"
	"gitreview/internal/proc"
)

// CLI is an agent CLI, and the way that its own users point it at a gateway.
type CLI struct {
	Kind    string // the provider's kind
	Program string
	Model   string // a model that it will ask the mock for

	vars  []string          // with {url} and {key} to fill in
	files map[string]string // likewise, by their path in the home directory
}

// CLIs lists all of them.
func CLIs() []CLI {
	const claudeModel = "anthropic/claude-sonnet-4-5"
	anthropicKey := []string{"ANTHROPIC_API_KEY={key}"}
	return []CLI{
		{"claude", "claude", "claude-sonnet-4-5", append(anthropicKey, "ANTHROPIC_BASE_URL={url}"), nil},
		{"codex", "codex", "gpt-5.5", []string{"OPENAI_API_KEY={key}"}, map[string]string{".codex/config.toml": `model_provider = "mock"
[model_providers.mock]
name = "mock"
base_url = "{url}/v1"
env_key = "OPENAI_API_KEY"
wire_api = "responses"
`}},
		{"gemini-cli", "gemini", "gemini-2.5-pro", []string{"GEMINI_API_KEY={key}", "GOOGLE_GEMINI_BASE_URL={url}"}, nil},
		{"omp", "omp", claudeModel, anthropicKey, map[string]string{".omp/agent/models.yml": "providers:\n  anthropic:\n    baseUrl: {url}\n"}},
		{"opencode", "opencode", claudeModel, anthropicKey, map[string]string{
			".config/opencode/opencode.json": `{"provider":{"anthropic":{"options":{"baseURL":"{url}/v1"}}}}`,
		}},
		{"pi", "pi", claudeModel, anthropicKey, map[string]string{".pi/agent/models.json": `{"providers":{"anthropic":{"baseUrl":"{url}"}}}`}},
	}
}

// Configure points the CLI at the mock at url, with backendtest.Key as its key. It writes the CLI's files in
// home and returns the variables to set, HOME among them. It fails if the CLI is missing, or outside Isolated.
func (c CLI) Configure(home, url string) ([]string, error) {
	if os.Getenv(isolatedMarker) == "" {
		return nil, fmt.Errorf("%s must not reach the network; run the tests through agenttest.Isolated", c.Program)
	}
	if _, err := proc.LookPath(c.Program); err != nil {
		return nil, fmt.Errorf("%w; install the packages of .ci/package.json and put them on PATH", err)
	}
	fill := strings.NewReplacer("{url}", url, "{key}", backendtest.Key)
	env := []string{"HOME=" + home}
	for _, entry := range c.vars {
		env = append(env, fill.Replace(entry))
	}
	return env, writeAll(home, c.files, fill)
}

// Use configures the CLI for the rest of a test, in a new home directory, which it returns.
func (c CLI) Use(t testing.TB, url string) (home string) {
	t.Helper()
	home = t.TempDir()
	env, err := c.Configure(home, url)
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range env {
		name, value, _ := strings.Cut(entry, "=")
		t.Setenv(name, value)
	}
	return home
}

func writeAll(dir string, files map[string]string, fill *strings.Replacer) error {
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(fill.Replace(content)), 0o755); err != nil {
			return err
		}
	}
	return nil
}
