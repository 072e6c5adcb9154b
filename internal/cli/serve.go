package cli

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strconv"

	"github.com/urfave/cli/v2"

	"gitreview/internal/fault"
	"gitreview/internal/render"
	"gitreview/internal/service"
	"gitreview/internal/view"
	"gitreview/internal/web"
)

// site describes a command that serves pages.
type site struct {
	name    string
	port    int   // the default; if it is taken, another is picked
	maxBody int64 // 0 for the server's default
	// home is the directory that a server belongs to and runs in. If it is nil, the user has one server for all.
	home func(*call) (string, error)
}

// serving gives a command, whose run calls serve, the server's flags and start, status, stop, enable and disable.
// Start and enable take the command's own flags and arguments, and hand them on.
func serving(s site, cmd *command) *command {
	cmd.flags = append(cmd.flags,
		&cli.StringFlag{Name: "host", Usage: "listen on `ADDRESS`; any but loopback lets other machines in", DefaultText: "127.0.0.1"},
		&cli.IntFlag{Name: "port", Value: s.port, Usage: "listen on port `N`; 0 picks one", DefaultText: strconv.Itoa(s.port) + ", or a free one"},
		switchFlag("open", "open the page in a browser"),
	)
	verb := func(name, summary string, act func(*call, service.Service) (service.Status, error)) *command {
		return &command{name: name, summary: summary, anySettings: true, run: func(c *call) error {
			svc, err := c.service(s)
			if err != nil {
				return err
			}
			status, err := act(c, svc)
			if err == nil {
				err = c.announce(status)
			}
			if err == nil && name == "status" && !status.Running {
				return fault.NotPassed.Silent()
			}
			return err
		}}
	}
	launcher := func(name, summary string, act func(service.Service, context.Context, service.Launch) (service.Status, error)) *command {
		sub := verb(name, summary, func(c *call, svc service.Service) (_ service.Status, err error) {
			args := c.line.without(cmd, "C", "open", "json", "o", "output")
			l := service.Launch{Args: slices.Delete(args, len(c.line.names)-1, len(c.line.names)), Dir: svc.Key}
			if l.Dir == "" {
				if l.Dir, err = os.Getwd(); err != nil {
					return service.Status{}, err
				}
			}
			return act(svc, c.ctx, l)
		})
		sub.flags, sub.args, sub.maxArgs, sub.anySettings = cmd.flags, cmd.args, cmd.maxArgs, cmd.anySettings
		return sub
	}
	cmd.sub = append(cmd.sub,
		launcher("start", "serve in the background", service.Service.Start),
		verb("status", "print the server's URL; exit 1 if it is not running", func(_ *call, svc service.Service) (service.Status, error) { return svc.Status(), nil }),
		verb("stop", "stop the server", func(c *call, svc service.Service) (service.Status, error) { return svc.Stop(c.ctx) }),
		launcher("enable", "start at every login, under systemd or launchd", service.Service.Enable),
		verb("disable", "no longer start at login", func(c *call, svc service.Service) (service.Status, error) { return svc.Disable(c.ctx) }),
	)
	return cmd
}

// service names a site's server, whether or not it is running.
func (c *call) service(s site) (svc service.Service, err error) {
	svc.Name = s.name
	if s.home != nil {
		svc.Key, err = s.home(c)
	}
	return svc, err
}

// announce prints where a server stands, and acts on --open.
func (c *call) announce(status service.Status) error {
	c.browse(status.URL)
	return c.emit(status, func(p *render.Page) { view.Service(p, status) })
}

func (c *call) browse(url string) {
	if url != "" && c.flags.Bool("open") {
		if err := web.Open(url); err != nil {
			c.complain(err)
		}
	}
}

// serve answers requests until ctx ends, which for most commands is c.serverContext. Once it listens it calls ready
// with the URL of path; c.announce is the usual choice.
func (c *call) serve(ctx context.Context, s site, h http.Handler, path string, ready func(service.Status) error) error {
	svc, err := c.service(s)
	if err != nil {
		return err
	}
	options := web.Options{Host: c.flags.String("host"), Port: c.flags.Int("port"), AnyPort: !c.flags.IsSet("port"), MaxBody: s.maxBody}
	claim, err := svc.Claim(ctx)
	switch {
	case err == nil:
		defer claim.Release()
		options.Token = claim.Token
	case errors.Is(err, service.ErrRunning):
		c.complain(fmt.Errorf("another git review %s is running; status and stop mean that one", s.name))
	default:
		c.complain(fmt.Errorf("%w; status and stop will not find this server", err))
	}
	server, err := web.Listen(options)
	if err != nil {
		return err
	}
	defer server.Close()
	if server.Exposed() {
		c.complain(errors.New("other machines can reach this server, and nothing is encrypted; use it only on a network that you trust"))
	}
	if claim != nil {
		if err := claim.Announce(server.URL("/")); err != nil {
			return err
		}
	}
	if err := ready(service.Status{V: 1, Name: s.name, Running: true, URL: server.URL(path), PID: os.Getpid(), Enabled: svc.Status().Enabled}); err != nil {
		return err
	}
	return server.Serve(ctx, h)
}

// serverContext has no time limit but that of --timeout.
func (c *call) serverContext() context.Context {
	if c.flags.IsSet("timeout") {
		return c.ctx
	}
	return c.unlimited
}
