package web

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"gitreview/internal/qa/suite"
	"gitreview/internal/qa/sut"
)

// server is the site under test.
type server struct {
	base    *url.URL
	life    context.Context // ends if its process does
	process *sut.Process    // nil if it is not ours
}

// startServer runs the project's command, if it has one. Without a base_url, the port is a free one.
func startServer(ctx context.Context, stage sut.Stage, setup suite.WebSetup) (s *server, err error) {
	if setup.BaseURL == "" {
		free, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return nil, err
		}
		setup.BaseURL, _ = "http://"+free.Addr().String(), free.Close()
	}
	s = &server{life: ctx}
	if s.base, err = url.Parse(setup.BaseURL); err != nil {
		return nil, err
	}
	if !setup.Command.Given() {
		stage.Say("testing what already runs at %s, since qa.toml has no command", s.base.Redacted())
		return s, nil
	}
	if s.accepts(ctx) {
		return nil, fmt.Errorf("something already answers at %s, and it is not this run's server; stop it, or change base_url", s.base.Host)
	}
	stage.Say("starting the project's server for %s: %s", s.base.Redacted(), sut.Spell(setup.Command))
	s.process = stage.Start(ctx, "server", setup.Program, "PORT="+s.port(), "BASE_URL="+setup.BaseURL)
	s.life = s.process.Context
	return s, nil
}

func (s *server) port() string {
	return cmp.Or(s.base.Port(), map[string]string{"http": "80", "https": "443"}[s.base.Scheme])
}

func (s *server) accepts(ctx context.Context) bool {
	conn, err := (&net.Dialer{Timeout: 3 * time.Second}).DialContext(ctx, "tcp", net.JoinHostPort(s.base.Hostname(), s.port()))
	if err == nil {
		_ = conn.Close()
	}
	return err == nil
}

// address puts a path under the base, which may have a path of its own. A whole address stays as it is.
func (s *server) address(target string) string {
	if u, err := url.Parse(target); err == nil && u.IsAbs() {
		return target
	}
	if target == "" {
		return s.base.String()
	}
	return strings.TrimSuffix(s.base.String(), "/") + "/" + strings.TrimLeft(target, "/")
}

// await returns once the server answers. A ready_path must answer without an error; the base may be a 404 or a 401.
func (s *server) await(setup suite.WebSetup) error {
	ctx, cancel := context.WithTimeout(s.life, setup.ReadyTimeout.Duration)
	defer cancel()
	client := &http.Client{
		Transport:     &http.Transport{DisableKeepAlives: true},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, s.address(setup.ReadyPath), nil)
	if err != nil {
		return err
	}
	last := "no answer"
	err = sut.Poll(s.life, setup.ReadyTimeout.Duration, func() (bool, error) {
		response, failed := client.Do(request)
		if failed != nil {
			if ctx.Err() == nil {
				last = errors.Unwrap(failed).Error()
			}
			return false, nil
		}
		last = response.Status
		return response.StatusCode < 400 || setup.ReadyPath == "" && response.StatusCode < 500, response.Body.Close()
	})
	if errors.Is(err, sut.ErrTimeout) {
		return fmt.Errorf("%s was not ready within %v (%s); check base_url and ready_path, or raise ready_timeout", request.URL.Redacted(), setup.ReadyTimeout, last)
	}
	if err == nil && s.process != nil {
		s.process.Ready()
	}
	return err
}

// lost says why the server is no longer there, or returns nil. A watcher may keep running after what it started has died.
func (s *server) lost() error {
	if s.accepts(s.life) {
		return context.Cause(s.life)
	}
	select {
	case <-s.life.Done():
		return context.Cause(s.life)
	case <-time.After(500 * time.Millisecond):
		return fmt.Errorf("the server no longer answers at %s; look for the cause in what it printed last", s.base.Host)
	}
}

func (s *server) log() string {
	if s.process == nil {
		return ""
	}
	return s.process.Log()
}

func (s *server) stop() {
	if s.process != nil {
		s.process.Stop()
	}
}
