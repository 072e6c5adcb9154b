// Package mcp owns the Model Context Protocol server: the use cases of the command line, as tools for an agent.
package mcp

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"io"
	"strings"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"gitreview/internal/fault"
)

// Server answers tool calls. Each call opens the repository afresh, so it may outlive any number of commits.
type Server struct {
	Version string
	Task    string        // for calls that name none
	Limit   time.Duration // of one call

	handouts handouts
}

//go:embed text/*.md
var texts embed.FS

// text returns words for an agent. They are part of the binary, and a test checks that each tool has its own.
func text(name string) string {
	data, _ := texts.ReadFile("text/" + name + ".md")
	return strings.TrimSpace(string(data))
}

// Serve speaks the protocol on two streams until the client goes or ctx ends. No call outlives it.
func (s *Server) Serve(ctx context.Context, in io.ReadCloser, out io.Writer) error {
	server := sdk.NewServer(&sdk.Implementation{Name: "git-review", Version: s.Version}, &sdk.ServerOptions{Instructions: text("server")})
	for _, t := range tools() {
		described, err := t.describe()
		if err != nil {
			return err
		}
		sdk.AddTool(server, described, func(request context.Context, req *sdk.CallToolRequest, _ map[string]any) (*sdk.CallToolResult, any, error) {
			request, cancel := context.WithCancelCause(request)
			defer cancel(nil)
			defer context.AfterFunc(ctx, func() { cancel(context.Cause(ctx)) })()
			news := notify(request, req)
			defer news.close()
			c := &call{Server: s, ctx: request, agent: "agent", log: news}
			if client := req.ClientInfo(); client != nil && client.Name != "" {
				c.agent = client.Name
			}
			return c.run(t, req.Params.Arguments).protocol(), nil, nil
		})
	}
	err := server.Run(ctx, &sdk.IOTransport{Reader: in, Writer: unclosed{out}})
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// Call runs one tool with no client, and writes its progress to log. A job is such a call.
func (s *Server) Call(ctx context.Context, name string, arguments []byte, log io.Writer) (*Result, error) {
	var names []string
	for _, t := range tools() {
		if names = append(names, t.name); t.name == name {
			return (&call{Server: s, ctx: ctx, agent: "agent", log: log}).run(t, json.RawMessage(arguments)), nil
		}
	}
	return nil, fault.Unknown("tool", name, names)
}

type unclosed struct{ io.Writer }

func (unclosed) Close() error { return nil }

// heartbeat is how often a silent call says that it is alive, for clients that would otherwise give up on it.
const heartbeat = 10 * time.Second

// notifier sends each line written to it as a progress notification, if the client asked for those.
type notifier struct {
	ctx   context.Context
	close context.CancelFunc
	req   *sdk.CallToolRequest

	mu   sync.Mutex
	sent float64
}

func notify(ctx context.Context, req *sdk.CallToolRequest) *notifier {
	n := &notifier{req: req}
	n.ctx, n.close = context.WithCancel(ctx)
	go func() {
		for {
			select {
			case <-n.ctx.Done():
				return
			case <-time.After(heartbeat):
				_, _ = io.WriteString(n, "still working")
			}
		}
	}()
	return n
}

func (n *notifier) Write(p []byte) (int, error) {
	n.mu.Lock()
	defer n.mu.Unlock()
	token := n.req.Params.GetProgressToken()
	for line := range strings.Lines(string(p)) {
		if n.sent++; token != nil && n.ctx.Err() == nil {
			// A client that has gone takes nothing from the run.
			_ = n.req.Session.NotifyProgress(n.ctx, &sdk.ProgressNotificationParams{ProgressToken: token, Progress: n.sent, Message: strings.TrimSpace(line)})
		}
	}
	return len(p), nil
}
