package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/rogpeppe/go-internal/testscript"
	"github.com/tidwall/gjson"

	"gitreview/internal/proc"
)

// client is the SDK's client, connected to the real program in a repository of its own, on the branch work.
type client struct {
	*mcp.ClientSession
	t    *testing.T
	env  *testscript.Env
	text string // of the last result

	mu       sync.Mutex
	progress []string
}

func connect(t *testing.T, policy string) *client {
	t.Parallel()
	c := &client{t: t, env: &testscript.Env{WorkDir: t.TempDir()}}
	c.env.Vars = []string{"PATH=" + os.Getenv("PATH"), "WORK=" + c.env.WorkDir}
	if err := setUp(c.env); err != nil {
		t.Fatal(err)
	}
	c.sh(`git init -q r && cd r && mkdir .review && printf '` + policy + `' >.review/config.toml && seq -f 'line %g' 60 >f && git add . && git commit -qm start && git switch -qc work`)
	server := exec.Command("git-review", "mcp", "-C", filepath.Join(c.env.WorkDir, "r"))
	server.Env, server.Stderr = c.env.Vars, t.Output()
	options := &mcp.ClientOptions{ProgressNotificationHandler: func(_ context.Context, req *mcp.ProgressNotificationClientRequest) {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.progress = append(c.progress, req.Params.Message)
	}}
	var err error
	if c.ClientSession, err = mcp.NewClient(&mcp.Implementation{Name: "tester"}, options).Connect(t.Context(), &mcp.CommandTransport{Command: server}, nil); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = c.Close() })
	return c
}

// sh runs a shell line, in the repository once there is one.
func (c *client) sh(line string) {
	c.t.Helper()
	var out strings.Builder
	command := proc.Command{Argv: []string{"sh", "-ec", "! test -d r || cd r; " + line}, Dir: c.env.WorkDir, Env: c.env.Vars, Stdout: &out, Stderr: &out}
	if err := proc.Run(c.t.Context(), command); err != nil {
		c.t.Fatalf("%s: %v\n%s", line, err, &out)
	}
}

// stage stages f with one line replaced.
func (c *client) stage(line int, text string) {
	c.sh(fmt.Sprintf("sed '%ds/.*/%s/' f >new; mv new f; git add f", line, text))
}

// call calls a tool, and checks its outcome and then pairs of a gjson path and a value.
func (c *client) call(tool, arguments, outcome string, want ...string) gjson.Result {
	c.t.Helper()
	params := &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)}
	params.SetProgressToken(tool)
	result, err := c.CallTool(c.t.Context(), params)
	if err != nil {
		c.t.Fatal(err)
	}
	data, _ := json.Marshal(result.StructuredContent)
	c.text = result.Content[0].(*mcp.TextContent).Text
	if result.IsError == (outcome == "passed" || outcome == "done") {
		c.t.Fatalf("%s %s: isError is %v:\n%s", tool, arguments, result.IsError, c.text)
	}
	for pair := range slices.Chunk(append(want, "outcome", outcome), 2) {
		if got := gjson.GetBytes(data, pair[0]).String(); got != pair[1] {
			c.t.Fatalf("%s %s: %s is %q, want %q:\n%s", tool, arguments, pair[0], got, pair[1], c.text)
		}
	}
	return gjson.ParseBytes(data)
}

func (c *client) says(text string) {
	c.t.Helper()
	if !strings.Contains(c.text, text) {
		c.t.Fatalf("no %q in:\n%s", text, c.text)
	}
}

func (c *client) until(what string, done func() bool) {
	c.t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			c.t.Fatalf("waited in vain for %s", what)
		}
	}
}

// hold makes the security seat wait for the file $WORK/go. The function returned waits for it to start, and gives its process id.
func (c *client) hold() (started func() int) {
	c.sh(`rm -f $WORK/go $WORK/pid; echo 'echo $$ >$WORK/pid; until test -e $WORK/go; do sleep 0.05; done' >$WORK/review.security.sh`)
	return func() (pid int) {
		c.until("the seat", func() bool {
			text, _ := os.ReadFile(filepath.Join(c.env.WorkDir, "pid"))
			pid, _ = strconv.Atoi(strings.TrimSpace(string(text)))
			return pid > 0
		})
		return pid
	}
}

func TestMCPDescribesItsTools(t *testing.T) {
	c := connect(t, "")
	var names []string
	for tool, err := range c.Tools(t.Context(), nil) {
		if err != nil {
			t.Fatal(err)
		}
		schema, _ := json.Marshal(tool.InputSchema)
		if names = append(names, tool.Name); len(tool.Description) < 100 || strings.Contains(string(schema), `"null"`) {
			t.Errorf("%s: %q, %s", tool.Name, tool.Description, schema)
		}
	}
	if got := strings.Join(names, " "); got != "ask begin_review check checkpoint dismiss findings job quorum report_finding review status submit_review visual" {
		t.Error(got)
	}
	for _, wrong := range []string{`{"scope":"all"}`, `{"staged":true}`, `{"paths":"f"}`} {
		if result, err := c.CallTool(t.Context(), &mcp.CallToolParams{Name: "review", Arguments: json.RawMessage(wrong)}); err != nil || !result.IsError {
			t.Errorf("%s: %v, %v", wrong, result, err)
		}
	}
	for _, wrong := range []string{`{}`, `{"scope":"base"}`, `{"ref":"main"}`, `{"dir":"nowhere"}`, `{"task":"two words"}`, `{"scope":"rev","ref":"--all"}`} {
		c.call("review", wrong, "invalid")
	}
}

func TestMCPRound(t *testing.T) {
	c := connect(t, "")
	c.stage(5, "BUG one")
	c.stage(40, "BUG two")
	c.call("status", `{}`, "done", "passed", "false")
	c.call("review", `{"dry_run":true}`, "done", "plan.#", "3")
	c.call("review", `{"models":["mine:die"]}`, "undecided", "status", "incomplete")
	c.says("This is not a pass")
	c.call("review", `{"roles":["tests"]}`, "undecided", "gate_passed", "false")
	c.call("review", `{}`, "not_passed", "status", "blocked")
	c.until("progress", func() bool {
		c.mu.Lock()
		defer c.mu.Unlock()
		return slices.ContainsFunc(c.progress, func(line string) bool { return strings.Contains(line, "mine:m1: sending to") })
	})
	second := c.call("findings", `{}`, "done", "findings.#", "2").Get("findings.1.id").String()
	c.call("dismiss", `{"ids":["`+second+`"],"reason":" "}`, "invalid")
	c.call("dismiss", `{"ids":["`+second+`"],"reason":"on purpose"}`, "done", "findings.0.dismissal.via", "mcp")
	c.call("findings", `{"all":true}`, "done", "findings.#", "2")
	c.call("checkpoint", `{"message":"first"}`, "not_passed", "checkpoint.subject", "first")
	c.call("check", `{}`, "not_passed", "blockers.#", "1")

	c.stage(5, "mended")
	c.sh(`mkdir -p .git/hooks; printf '#!/bin/sh\necho not today; exit 1\n' >.git/hooks/pre-commit; chmod +x .git/hooks/pre-commit`)
	c.call("checkpoint", `{}`, "refused", "checkpoint", "", "hook_output", "not today\n")
	c.sh("rm .git/hooks/pre-commit")
	c.call("checkpoint", `{}`, "passed", "checkpoint.n", "2")
	c.call("check", `{}`, "passed", "passed", "true")
	c.call("check", `{"max_dismissed":0}`, "not_passed")
}

func TestMCPCancelling(t *testing.T) {
	c := connect(t, "")
	c.stage(5, "fine")
	started := c.hold()
	ctx, cancel := context.WithCancel(t.Context())
	go c.CallTool(ctx, &mcp.CallToolParams{Name: "review"}) //nolint:errcheck // it is to be cancelled
	pid := started()
	c.call("status", `{}`, "done") // calls run side by side
	cancel()
	c.until("the seat's end", func() bool { return !proc.Alive(pid) })
	c.call("status", `{}`, "done", "passed", "false")
}

func TestMCPJobs(t *testing.T) {
	c := connect(t, "")
	c.stage(5, "BUG one")
	started := c.hold()
	job := `{"job":"` + c.call("review", `{"wait_seconds":0}`, "running", "status", "running").Get("job").String() + `"`
	pid := started()
	c.call("job", job+`,"wait_seconds":0.01}`, "running")
	c.call("job", job+`,"cancel":true}`, "undecided", "status", "cancelled")
	c.until("the seat's end", func() bool { return !proc.Alive(pid) })

	job = `{"job":"` + c.call("checkpoint", `{"wait_seconds":0,"task":"T-1"}`, "running").Get("job").String() + `"}`
	c.sh("touch $WORK/go")
	c.call("job", job, "not_passed", "status", "blocked", "task", "T-1", "checkpoint.n", "1")
	c.call("review", `{"wait_seconds":60}`, "invalid")
	c.call("job", `{"job":"ffff"}`, "invalid")
}

func TestMCPPanels(t *testing.T) {
	c := connect(t, "")
	c.stage(5, "in question")
	c.call("ask", `{"question":"Is it sound?","scope":"staged","models":["mine:a","mine:b"]}`, "done", "answers.#", "2", "grounding.files.0", "f")
	c.call("ask", `{"question":" "}`, "invalid")
	c.call("quorum", `{"question":"Is it sound?","models":["mine:die"]}`, "undecided", "status", "incomplete")
	c.call("quorum", `{"question":"Is it sound?"}`, "done", "experts.#", "3")
}
