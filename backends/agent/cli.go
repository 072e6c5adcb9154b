package agent

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"gitreview/backends"
)

// dialect is all that differs between agent CLIs.
type dialect struct {
	program    string
	npm        string   // the package that installs it
	signIn     string   // how a user signs in
	accountVar string   // the variable that selects Provider.Account
	efforts    []string // those it accepts, least first
	vars       []string // NAME=VALUE, for every command
	// inSnapshot starts it in the snapshot. Otherwise it starts in an empty directory, because no flag
	// keeps it from running what it finds where it starts.
	inSnapshot bool
	maxPrompt  int // in characters; 0 for no limit of its own
	// noise begins the events that repeat others.
	noise []string

	// login finds out how it would authenticate, and spends nothing.
	login func(context.Context, *cli) login
	// prepare sets up a run.
	prepare func(context.Context, *call)
	// read takes in one event. An error ends the run.
	read func(out *outcome, event []byte) error
	// readLog does the same for a line of stderr. May be nil.
	readLog func(out *outcome, line []byte) error
}

// login is how a CLI would authenticate.
type login struct {
	ready       bool
	detail      string
	destination string
	billing     string
	keys        []string // the well-known key variables that it may see
}

// maxEvent bounds a line of a CLI's output, which may repeat the prompt, its images and the answer, escaped.
const maxEvent = 16 * backends.MaxAnswer

// cli is the backend of an agent CLI.
type cli struct {
	dialect
	provider backends.Provider

	mu    sync.Mutex
	asked map[string]aside // by arguments
}

func newCLI(d dialect, p backends.Provider) *cli {
	if len(p.Command) == 0 {
		p.Command = []string{d.program}
	}
	return &cli{dialect: d, provider: p, asked: map[string]aside{}}
}

func (c *cli) Probe(ctx context.Context) backends.Status {
	if _, err := locate(c.provider.Command); err != nil {
		return backends.Status{Detail: c.provider.Command[0] + " is not installed", Remedy: "npm install -g " + c.npm}
	}
	c.forget()
	found := c.login(ctx, c)
	if !found.ready {
		return backends.Status{Detail: cmp.Or(found.detail, "not signed in"), Remedy: c.signIn}
	}
	return backends.Status{Ready: true, Detail: found.detail}
}

// Route never takes a gateway on loopback for a local model, since most of them pass requests on.
func (c *cli) Route(ctx context.Context) backends.Route {
	found := c.login(ctx, c)
	return backends.Route{
		Destination: found.destination + ", through " + c.program,
		Billing:     cmp.Or(found.billing, backends.UnknownCost),
		Local:       c.provider.Local != nil && *c.provider.Local,
		Vision:      true,
	}
}

func (c *cli) Ask(ctx context.Context, req backends.Request) (backends.Answer, error) {
	argv, err := locate(c.provider.Command)
	if err != nil {
		return backends.Answer{}, unusable(backends.Unavailable, c.Probe(ctx))
	}
	scratch, remove, err := scratchFor(req.Access)
	if err != nil {
		return backends.Answer{}, err
	}
	defer remove()
	run := newCall(ctx, c, req, argv, scratch)
	defer run.tidy()
	if run.err != nil {
		return backends.Answer{}, run.err
	}

	out := &outcome{req: run.Request, Answer: backends.Answer{Served: run.served}}
	child := run.child()
	if c.readLog != nil {
		child.readLog = func(line []byte) error { return c.readLog(out, line) }
	}
	end, err := child.run(ctx, func(line []byte) error { return c.read(out, bytes.TrimPrefix(line, []byte("\ufeff"))) })
	failure, ok := errors.AsType[*backends.Failure](err)
	if err != nil && !ok {
		return backends.Answer{Usage: out.Usage}, err
	}
	if failure == nil {
		failure = c.judge(out, end)
	} else {
		failure.Message = c.program + ": " + failure.Message
	}
	if failure != nil && failure.Kind == backends.Auth {
		failure.Message += "; " + c.signIn
	}
	return conclude(out.Answer, failure, req, child.secrets)
}

// judge returns the failure of a run that ended by itself, if any. Success takes both a final event and status 0.
func (c *cli) judge(out *outcome, end ending) *backends.Failure {
	switch {
	case out.failure != nil:
		out.failure.Message = c.program + ": " + out.failure.Message
		return out.failure
	case end.status != 0:
		// What ends a run is said last, but a runtime may follow it with a stack trace.
		if at := errorLine().FindAllStringIndex(end.stderr, -1); at != nil {
			end.stderr, _, _ = strings.Cut(end.stderr[at[len(at)-1][0]:], "\n")
		}
		failure := classify(0, end.describe(c.program))
		if unknownFlag().MatchString(end.stderr) {
			failure.Kind = backends.Unavailable
			failure.Message += fmt.Sprintf("; update it with `npm install -g %s`", c.npm)
		}
		return failure
	case !out.finished:
		return backends.Transient.Failf("%s ended before its answer was complete", c.program)
	}
	return nil
}

var (
	errorLine   = pattern(`(?mi)^(\w*error\b|no api key|no models? )`)
	unknownFlag = pattern(`(?i)(unknown|unexpected) (option|argument|flag)`)
)
