package forge

import (
	"strings"
	"testing"

	"gitreview/internal/config"
)

func sitesUnder(t *testing.T, env string, settings map[string]config.Forge) (Sites, error) {
	for name := range strings.FieldsSeq("GITHUB_SERVER_URL GITHUB_API_URL GH_HOST CI_SERVER_HOST CI_API_V4_URL GITLAB_HOST " + env) {
		name, value, _ := strings.Cut(name, "=")
		t.Setenv(name, value)
	}
	return KnownSites(settings)
}

func TestEachRemoteGetsItsOwnAPIAndTokens(t *testing.T) {
	settings := map[string]config.Forge{
		"Work": {Kind: GitHub, APIURL: "https://api.github.com"}, "lab.test": {Kind: GitLab, APIURL: "https://lab.test/under/api/v4", TokenEnv: "LAB"},
	}
	const job = "GITHUB_SERVER_URL=https://hub.test GITHUB_API_URL=https://hub.test/api/v3"
	for _, c := range []struct{ env, remote, want string }{
		{"", "git@github.com:a/b.git", "a/b https://api.github.com/ GH_TOKEN GITHUB_TOKEN"},
		{"", "ssh://git@ssh.github.com:443/a/b", "a/b https://api.github.com/ GH_TOKEN GITHUB_TOKEN"},
		{"", "https://me:word@GitHub.com/a/.b.git/", "a/.b https://api.github.com/ GH_TOKEN GITHUB_TOKEN"},
		{"", "git@github.com:1234/b", "1234/b https://api.github.com/ GH_TOKEN GITHUB_TOKEN"},
		{"", "work:a/b", "a/b https://api.github.com/ GH_TOKEN GITHUB_TOKEN"},
		{job, "https://hub.test/a/b", "a/b https://hub.test/api/v3/ GH_TOKEN GITHUB_TOKEN"},
		{job, "https://github.com/a/b", "a/b https://api.github.com/"},
		{"GH_HOST=hub.test", "git@hub.test:a/b", "a/b https://hub.test/api/v3/ GH_ENTERPRISE_TOKEN GITHUB_ENTERPRISE_TOKEN"},
		{"GH_HOST=x.ghe.com", "x@x.ghe.com:a/b", "a/b https://api.x.ghe.com/ GH_ENTERPRISE_TOKEN GITHUB_ENTERPRISE_TOKEN GH_TOKEN GITHUB_TOKEN"},
		{"", "git@gitlab.com:a/b/c.git", "a/b/c https://gitlab.com/api/v4/ GITLAB_TOKEN"},
		{"GITLAB_HOST=https://own.test", "git@gitlab.com:a/b", "a/b https://gitlab.com/api/v4/"},
		{"GITLAB_HOST=https://own.test:8443", "git@own.test:a/b", "a/b https://own.test:8443/api/v4/ GITLAB_TOKEN"},
		{"", "https://lab.test/under/a/b.git", "a/b https://lab.test/under/api/v4/ LAB"},
		{"", "https://github.com.other.test/a/b", ""},
		{"", "https://github.com@other.test/a/b", ""},
		{"", "https://github.com/a/..", ""},
		{"", "https://github.com/a/b/c", ""},
		{"", "../a/b", ""},
	} {
		sites, err := sitesUnder(t, c.env, settings)
		if err != nil {
			t.Fatal(err)
		}
		got := ""
		if repo, unknown := sites.Locate(c.remote); unknown == nil {
			got = strings.Join(append([]string{repo.Path, repo.API.String()}, repo.tokenEnv...), " ")
		}
		if got != c.want {
			t.Errorf("%s under %q is %q, want %q", c.remote, c.env, got, c.want)
		}
	}
}

func TestBadSettingsAreRefused(t *testing.T) {
	for _, f := range []config.Forge{{}, {Kind: "gitea"}, {Kind: GitHub, APIURL: "http://hub.test"}, {Kind: GitHub, APIURL: "hub.test"}, {Kind: GitHub, APIURL: "https://a:b@hub.test"}} {
		if _, err := sitesUnder(t, "", map[string]config.Forge{"hub.test": f}); err == nil {
			t.Errorf("%+v was accepted", f)
		}
	}
}
