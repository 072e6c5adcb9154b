package dashboard_test

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"gitreview/internal/cli"
	"gitreview/internal/config"
	"gitreview/internal/gittest"
	"gitreview/internal/scripted"
	"gitreview/internal/web"
	"gitreview/internal/web/dashboard"
)

func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == "scripted" {
		scripted.Main()
		return
	}
	m.Run()
}

// fixture is a repository on the branch work, reviewed by the stand-in model, and its dashboard.
type fixture struct {
	*gittest.Repo
	t       testing.TB
	server  *web.Server
	scripts string // see package scripted
}

func newFixture(t testing.TB) *fixture {
	t.Helper()
	f := &fixture{Repo: gittest.New(t), t: t, scripts: t.TempDir()}
	t.Chdir(f.Dir)
	t.Setenv("SCRIPTED", f.scripts)
	self, err := os.Executable()
	f.must(err)
	f.must(os.MkdirAll(config.Dir(), 0o700))
	settings := fmt.Sprintf("models = ['mine:m1']\n[providers.mine]\nkind = 'exec'\ncommand = [%q, 'scripted']\n", self)
	f.must(os.WriteFile(filepath.Join(config.Dir(), "config.toml"), []byte(settings), 0o600))
	f.Write("a.go", "package a\n\nvar limit = 10\n")
	f.Commit("start")
	f.Git("checkout", "-qb", "work")

	f.server, err = web.Listen(web.Options{})
	f.must(err)
	done := make(chan error)
	go func() { done <- f.server.Serve(t.Context(), dashboard.New(f.Dir)) }()
	t.Cleanup(func() { f.must(<-done) })
	return f
}

func (f *fixture) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f *fixture) script(name, text string) {
	f.t.Helper()
	f.must(os.WriteFile(filepath.Join(f.scripts, name), []byte(text), 0o600))
}

// run runs a command line, which must exit with a code, and returns its JSON.
func (f *fixture) run(code int, args ...string) gjson.Result {
	f.t.Helper()
	var stdout, stderr bytes.Buffer
	if got := (&cli.App{Stdout: &stdout, Stderr: &stderr}).Run(f.t.Context(), append(args, "--json")); got != code {
		f.t.Fatalf("%v exited %d, want %d\n%s%s", args, got, code, &stdout, &stderr)
	}
	return gjson.ParseBytes(stdout.Bytes())
}

// review stages everything and reviews it. It returns the report, and the path of the iteration's page.
func (f *fixture) review(code int, args ...string) (gjson.Result, string) {
	f.t.Helper()
	f.Git("add", "--all")
	report := f.run(code, append([]string{"--staged"}, args...)...)
	return report, "/iteration?" + url.Values{"task": {report.Get("task").String()}, "diff": {report.Get("diff").String()}}.Encode()
}

// blocked commits a reviewed change that has one blocker, and returns its id and the iteration's page.
func (f *fixture) blocked() (id, iteration string) {
	f.t.Helper()
	f.Write("a.go", "package a\n\nvar limit = 20 // BUG too high\n")
	report, iteration := f.review(1)
	f.Commit("raise the limit")
	return report.Get("findings.0.id").String(), iteration
}

func (f *fixture) send(method, path string, form url.Values) (int, string) {
	f.t.Helper()
	req, err := http.NewRequestWithContext(f.t.Context(), method, f.server.Origin()+path, strings.NewReader(form.Encode()))
	f.must(err)
	_, token, _ := strings.Cut(f.server.URL("/"), "?token=")
	req.Header.Set("Authorization", "Bearer "+token)
	req.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	resp, err := http.DefaultTransport.RoundTrip(req)
	f.must(err)
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	f.must(err)
	return resp.StatusCode, string(body)
}

// post sends a form, given as a query, and expects a status.
func (f *fixture) post(want int, path, form string) {
	f.t.Helper()
	values, err := url.ParseQuery(form)
	f.must(err)
	if status, body := f.send(http.MethodPost, path, values); status != want {
		f.t.Fatalf("POST %s %s: status %d, want %d\n%s", path, form, status, want, body)
	}
}

// shows checks that a page's main part has each text, and none that starts with "!". A text that starts with "<" is
// looked for in the markup; any other in what is left without tags.
func (f *fixture) shows(path string, texts ...string) {
	f.t.Helper()
	status, page := f.send(http.MethodGet, path, nil)
	_, page, _ = strings.Cut(page, "<main")
	plain := strings.Join(strings.Fields(regexp.MustCompile(`<[^>]*>`).ReplaceAllString(page, "")), " ")
	if status != http.StatusOK {
		f.t.Fatalf("%s: status %d: %s", path, status, plain)
	}
	for _, text := range texts {
		text, absent := strings.CutPrefix(text, "!")
		if found := strings.Contains(plain, text) || text[0] == '<' && strings.Contains(page, text); found == absent {
			f.t.Errorf("%s: %q is there: %v\n%.3000s", path, text, found, plain)
		}
	}
}
