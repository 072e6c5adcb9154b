package agent

import (
	"cmp"
	"context"
	_ "embed"
	"path/filepath"
	"strings"
	"time"

	"gitreview/backends"
)

//go:embed assets/confine.ts
var confineExtension string

func pi() dialect {
	return dialect{
		program: "pi", npm: "@mariozechner/pi-coding-agent", signIn: "run `pi`, then /login", accountVar: "PI_CODING_AGENT_DIR",
		efforts: []string{"minimal", "low", "medium", "high", "xhigh"},
		vars:    []string{"PI_TELEMETRY=0"}, noise: piNoise(),
		login:   func(_ context.Context, c *cli) login { return piState(c).login(c.provider.DefaultModel) },
		prepare: piPrepare, read: piRead,
	}
}

func piNoise() []string { return []string{"message_start", "message_update", "turn_end", "agent_end"} }

func piState(c *cli) multi {
	home := c.home(".pi", "agent")
	return multi{decode[map[string]storedLogin](slurp(home, "auth.json")), string(slurp(home, "settings.json")) + string(slurp(home, "models.json"))}
}

func piPrepare(_ context.Context, c *call) {
	c.login.keys = piState(c.cli).keysFor(c.Model)
	c.file(filepath.Join(c.empty, ".pi", "settings.json"), encode(object{
		"retry": object{"enabled": false, "provider": object{"maxRetries": 0}}, "compaction": object{"enabled": false},
	}))
	c.args("--offline", "--no-prompt-templates", "--no-themes", "--no-context-files", "--tools", "read,grep,find,ls")
	piCommon(c)
}

// piCommon adds what pi and its fork omp share.
func piCommon(c *call) {
	c.setenv("GIT_REVIEW_SEAT_DIR=" + c.Dir)
	c.args("--mode", "json", "--no-session", "--no-extensions", "--no-skills",
		"--extension", c.file("confine.ts", confineExtension), "--system-prompt", c.system)
	c.option("--model", c.Model)
	c.option("--thinking", c.Effort)
	for _, image := range c.Images {
		c.args("@" + image)
	}
	c.args("-p")
	c.stateSchema()
}

type piMessage struct {
	Role, Model, ResponseModel, StopReason, ErrorMessage string
	ErrorStatus                                          int
	Content                                              []struct{ Type, Text string }
	Usage                                                struct {
		Input, Output, CacheRead, CacheWrite int64
		Cost                                 struct{ Total float64 }
	}
}

// piRead goes by the last message alone: pi exits 0 after an API error.
func piRead(out *outcome, line []byte) error {
	e := decode[struct {
		Type    string
		Message piMessage
	}](line)
	m, u := e.Message, e.Message.Usage
	if e.Type != "message_end" || m.Role != "assistant" {
		return nil
	}
	out.Text, out.failure, out.Served = "", nil, m.ResponseModel
	out.finished = m.StopReason == "stop" && len(m.Content) > 0 // "stop" is also what it makes of a body with no events
	if out.req.Model == "" {
		out.Served = cmp.Or(m.ResponseModel, m.Model) // the default, as pi resolved it
	}
	for _, part := range m.Content {
		if part.Type == "text" {
			out.Text += part.Text
		}
	}
	if err := out.spend(tokens(u.Input+u.CacheRead+u.CacheWrite, u.CacheRead, u.Output, u.Cost.Total), m.StopReason == "toolUse"); err != nil {
		return err
	}
	switch m.StopReason {
	case "length":
		return lengthStop()
	case "error":
		message, _, _ := strings.Cut(m.ErrorMessage, "raw-http-request=") // a path in the user's home
		out.failure = classify(m.ErrorStatus, message)
		if _, wait, ok := strings.Cut(message, "retry-after-ms="); ok {
			out.failure.RetryAfter, _ = time.ParseDuration(strings.TrimSpace(wait) + "ms")
		}
	case "aborted":
		out.failure = backends.Transient.Failf("the request was aborted: %s", m.ErrorMessage)
	}
	return nil
}
