//go:build external

package agent_test

import (
	"bytes"
	"flag"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"gitreview/backends"
	"gitreview/backends/agent/agenttest"
	"gitreview/backends/backendtest"
	"gitreview/internal/modelmock"
)

func TestMain(m *testing.M) {
	_ = flag.Set("test.parallel", "4") // what runs in parallel here mostly sleeps
	os.Exit(agenttest.Isolated(m).Run())
}

func eachCLI(t *testing.T, test func(*testing.T, agenttest.CLI)) {
	for _, cli := range agenttest.CLIs() {
		t.Run(cli.Kind, func(t *testing.T) { test(t, cli) })
	}
}

func TestRealContract(t *testing.T) {
	eachCLI(t, func(t *testing.T, cli agenttest.CLI) {
		subject := backendtest.Subject{
			Model:       cli.Model,
			Served:      cli.Kind == "claude" || cli.Kind == "gemini-cli",
			HidesLength: cli.Kind == "gemini-cli",
			New: func(t *testing.T, url string) backends.Backend {
				cli.Use(t, url)
				return open(t, backends.Provider{Kind: cli.Kind})
			},
		}
		if cli.Kind == "omp" { // it retries for most of a minute, so its cases run side by side, an account each
			cli.Use(t, "http://127.0.0.1:1")
			subject.Parallel, subject.RetryAfter = true, true
			subject.New = func(t *testing.T, url string) backends.Backend {
				home := t.TempDir()
				if _, err := cli.Configure(home, url); err != nil {
					t.Fatal(err)
				}
				return open(t, backends.Provider{Kind: cli.Kind, Account: filepath.Join(home, ".omp", "agent")})
			}
		}
		backendtest.Run(t, subject)
	})
}

func TestRealRequestArrivesWhole(t *testing.T) {
	eachCLI(t, func(t *testing.T, cli agenttest.CLI) {
		mock := modelmock.Start(t, modelmock.Sequence(modelmock.Reply{Text: backendtest.Good}))
		home := cli.Use(t, mock.URL)
		backend, req := open(t, backends.Provider{Kind: cli.Kind}), backendtest.Request(cli.Model)
		if status := backend.Probe(t.Context()); !status.Ready {
			t.Errorf("not ready: %+v", status)
		}
		req.Dir = t.TempDir()
		write(t, req.Dir, "a.go", "PASTED-FILE")
		req.System = "Review. {env:HOME} {file:a.go} $HOME"
		req.Prompt = "/clear\n@@ -1 +1 @@\n+me@example.com @a.go\t!{ls}\n" + strings.Repeat("+a line of the diff\n", 8000) + "UNIQUE-LAST-LINE"
		if _, err := backend.Ask(t.Context(), req); err != nil {
			t.Fatal(err)
		}
		sent := mock.Requests()[0].Text
		if !strings.Contains(sent, req.System) || !strings.Contains(sent, req.Prompt) || strings.Contains(sent, "PASTED-FILE") {
			t.Errorf("the text was changed on its way: %.3000s", sent)
		}
		for path, content := range contents(t, home) {
			if strings.Contains(content, "UNIQUE-LAST-LINE") {
				t.Errorf("the prompt was left in %s", path)
			}
		}
	})
}

func TestRealImageAndEffort(t *testing.T) {
	var picture bytes.Buffer
	if err := png.Encode(&picture, image.NewGray(image.Rect(0, 0, 64, 64))); err != nil {
		t.Fatal(err)
	}
	eachCLI(t, func(t *testing.T, cli agenttest.CLI) {
		mock := modelmock.Start(t, func(r modelmock.Request) modelmock.Reply {
			if path := regexp.MustCompile(`\S+seat-image-1.png`).FindString(r.Text); path != "" && r.Results == nil {
				return modelmock.Reply{Tool: &modelmock.ToolCall{Name: "read_file", Args: map[string]any{"file_path": path}}}
			}
			return modelmock.Reply{Text: backendtest.Good}
		})
		cli.Use(t, mock.URL)
		req := backendtest.Request(strings.Replace(cli.Model, "sonnet-4-5", "opus-4-6", 1))
		req.Effort, req.Images = "low", []string{write(t, t.TempDir(), "a shot.png", picture.String())}
		if _, err := open(t, backends.Provider{Kind: cli.Kind}).Ask(t.Context(), req); err != nil {
			t.Fatal(err)
		}
		requests := mock.Requests()
		sent := requests[len(requests)-1]
		if sent.Images != 1 {
			t.Errorf("%d images were sent with %q", sent.Images, sent.Text)
		}
		if effort := regexp.MustCompile(`"effort":"\w+"`).Find(sent.Body); cli.Kind != "gemini-cli" && string(effort) != `"effort":"low"` {
			t.Errorf("the effort sent is %q", effort)
		}
	})
}
