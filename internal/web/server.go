// Package web owns what the browser front ends share: a guarded server, a layout, a stylesheet and live updates.
//
// A front end is a plain [http.Handler]. [Listen] and [Server.Serve] put it behind these guards, so it needs none of its own:
//
//   - The server binds to loopback unless told otherwise, and answers only to host names that are its own.
//   - The token in [Server.URL] becomes a cookie. A program may send it as "Authorization: Bearer". Without it the answer is 401.
//   - A request that may change something must come from the server's own origin, so GET must change nothing.
//   - Bodies are capped, and slow clients time out.
//   - The content policy allows scripts, styles and images from the server alone: no inline script, <style> or style="".
//
// [Site] renders embedded templates inside the shared layout and serves their assets. [Watch] pushes changes to a page,
// where live() in assets/base.js receives them. The design tokens are at the top of assets/base.css.
// Package browsertest drives the pages in real Chromium.
package web

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"log"
	"net"
	"net/http"
	"os"
	"strconv"
	"strings"
	"time"

	"gitreview/internal/fault"
)

// Options say where a server listens.
type Options struct {
	Host    string // empty for loopback
	Port    int    // 0 picks one
	AnyPort bool   // pick another if Port is taken
	Token   string // empty for a new one
	MaxBody int64  // in bytes; 0 for 1 MiB
}

// Server is bound to its address.
type Server struct {
	listener net.Listener
	host     string // as the URL spells it
	port     string
	exposed  bool
	token    string
	maxBody  int64
}

// Listen binds the address.
func Listen(o Options) (*Server, error) {
	if o.Port < 0 || o.Port > 65535 {
		return nil, fault.Usage.Errorf("--port %d is not a port; give one up to 65535, or 0 to pick one", o.Port)
	}
	host := cmp.Or(strings.Trim(strings.ToLower(o.Host), "[] "), "127.0.0.1")
	listener, err := net.Listen("tcp", net.JoinHostPort(host, strconv.Itoa(o.Port)))
	if err != nil && o.AnyPort {
		listener, err = net.Listen("tcp", net.JoinHostPort(host, "0"))
	}
	if err != nil {
		return nil, fault.Usage.Errorf("%w; give --host an address of this machine, and --port a free one or 0", err)
	}
	bound := listener.Addr().(*net.TCPAddr)
	if bound.IP.IsUnspecified() {
		name, _ := os.Hostname()
		host = cmp.Or(strings.ToLower(name), "localhost")
	}
	return &Server{
		listener: listener, host: host, port: strconv.Itoa(bound.Port), exposed: !bound.IP.IsLoopback(),
		token: cmp.Or(o.Token, rand.Text()), maxBody: cmp.Or(o.MaxBody, 1<<20),
	}, nil
}

// Origin is the server's address, with no path and no token.
func (s *Server) Origin() string { return "http://" + net.JoinHostPort(s.host, s.port) }

// URL lets a browser in, at a path that starts with a slash.
func (s *Server) URL(path string) string { return s.Origin() + path + "?token=" + s.token }

// Exposed says whether other machines may be able to connect.
func (s *Server) Exposed() bool { return s.exposed }

// Close frees the address of a server that will not serve.
func (s *Server) Close() { _ = s.listener.Close() }

// Serve answers requests until ctx ends, and then gives those under way two seconds to finish.
func (s *Server) Serve(ctx context.Context, h http.Handler) error {
	server := &http.Server{
		Handler: s.guard(h), BaseContext: func(net.Listener) context.Context { return ctx }, ErrorLog: log.New(os.Stderr, "git review: ", 0),
		ReadHeaderTimeout: 10 * time.Second, ReadTimeout: 30 * time.Second, WriteTimeout: writeLimit, IdleTimeout: 2 * time.Minute,
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(s.listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*time.Second)
	defer cancel()
	if server.Shutdown(grace) != nil {
		return server.Close()
	}
	return nil
}

const writeLimit = 2 * time.Minute

// StatusOf returns the HTTP status that fits an error.
func StatusOf(err error) int {
	if _, large := errors.AsType[*http.MaxBytesError](err); large {
		return http.StatusRequestEntityTooLarge
	}
	switch {
	case errors.Is(err, ErrNotFound):
		return http.StatusNotFound
	case fault.KindOf(err) == fault.Usage:
		return http.StatusBadRequest
	case fault.KindOf(err) == fault.Refused:
		return http.StatusConflict
	}
	return http.StatusInternalServerError
}

// ErrNotFound is the error for an address that names nothing.
var ErrNotFound = errors.New("there is nothing at this address")
