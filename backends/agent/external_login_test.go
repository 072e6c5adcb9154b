//go:build external

package agent_test

import (
	"encoding/base64"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"gitreview/backends"
	"gitreview/backends/agent/agenttest"
	"gitreview/backends/backendtest"
	"gitreview/internal/modelmock"
)

func TestRealSignedOut(t *testing.T) {
	eachCLI(t, func(t *testing.T, cli agenttest.CLI) {
		t.Setenv("HOME", t.TempDir())
		if status := open(t, backends.Provider{Kind: cli.Kind}).Probe(t.Context()); status.Ready || status.Detail != "not signed in" {
			t.Errorf("got %+v", status)
		}
	})
}

// Each case has backendtest.Key in the vendor's variable, and a login or gateway with the credential "own-token".
func TestRealLoginsAndGateways(t *testing.T) {
	claims := `{"exp":4102444800,"https://api.openai.com/auth":{"chatgpt_plan_type":"plus","chatgpt_account_id":"a"}}`
	idToken := "e30." + base64.RawURLEncoding.EncodeToString([]byte(claims)) + ".e30"
	for _, c := range []struct {
		name, kind, file, content, urlVar, billing, credential string
	}{
		{"claude subscription", "claude", ".credentials.json",
			`{"claudeAiOauth":{"accessToken":"own-token","refreshToken":"r","expiresAt":4102444800000,"scopes":["user:inference"],"subscriptionType":"max"}}`,
			"ANTHROPIC_BASE_URL", backends.Subscription, "own-token"},
		{"claude gateway in settings", "claude", "settings.json",
			`{"env":{"ANTHROPIC_BASE_URL":"{url}","ANTHROPIC_AUTH_TOKEN":"own-token"}}`, "", backends.Billed, "own-token"},
		{"codex subscription", "codex", "auth.json",
			`{"auth_mode":"chatgpt","last_refresh":"2099-01-01T00:00:00Z","tokens":{"id_token":"` + idToken + `","access_token":"own-token","refresh_token":"r","account_id":"a"}}`,
			"OPENAI_BASE_URL", backends.Subscription, "own-token"},
		{"codex gateway with a token", "codex", "config.toml", `model_provider = "my.gateway"
model_providers."my.gateway" = { name = "g", base_url = "{url}", experimental_bearer_token = "own-token", http_headers = { X-Team = "a" } }`,
			"", backends.UnknownCost, "own-token"},
		{"codex key and base URL", "codex", "config.toml", "", "OPENAI_BASE_URL", backends.Billed, backendtest.Key},
	} {
		t.Run(c.name, func(t *testing.T) {
			mock := modelmock.Start(t, modelmock.Sequence(modelmock.Reply{Text: backendtest.Good}))
			account := filepath.Dir(write(t, t.TempDir(), c.file, strings.ReplaceAll(c.content, "{url}", mock.URL)))
			for _, key := range []string{"ANTHROPIC_API_KEY", "OPENAI_API_KEY", "CODEX_API_KEY"} {
				t.Setenv(key, backendtest.Key)
			}
			if c.urlVar != "" {
				t.Setenv(c.urlVar, mock.URL)
			}
			backend := open(t, backends.Provider{Kind: c.kind, Account: account})
			status, route := backend.Probe(t.Context()), backend.Route(t.Context())
			if !status.Ready || route.Billing != c.billing || !strings.HasPrefix(route.Destination, strings.TrimPrefix(mock.URL, "http://")) {
				t.Errorf("got %+v, %+v", status, route)
			}
			answer, err := backend.Ask(t.Context(), backendtest.Request(""))
			if err != nil {
				t.Fatal(err)
			}
			sent := mock.Requests()[0]
			if header := fmt.Sprint(sent.Header); !strings.Contains(header, c.credential) || c.credential != backendtest.Key && strings.Contains(header, backendtest.Key) {
				t.Errorf("want only %s in %s", c.credential, header)
			}
			if answer.Served != sent.Model {
				t.Errorf("the default model is %q, but %q was reported", sent.Model, answer.Served)
			}
		})
	}
}
