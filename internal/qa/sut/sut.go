// Package sut owns the project's own program while it is under test: what it is given, and its life.
package sut

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"gitreview/internal/checks"
	"gitreview/internal/proc"
	"gitreview/internal/qa/report"
	"gitreview/internal/qa/suite"
	"gitreview/internal/render"
)

// Stage is what every kind of run has around it.
type Stage struct {
	Dir    string   // the project
	Env    []string // for the project's program, with no secret of the user's models or bots
	Report *report.Report
	Cases  []*report.Case // those to run

	Say  func(format string, args ...any) // tells the user what is being done
	Done func(*report.Case)               // tells of a verdict
}

// Settle is how long a program must outlive a case for that to pass. One that answers and then crashes takes a moment to end.
const Settle = 200 * time.Millisecond

// Process is a running server or bot.
type Process struct {
	// Context ends when it does, and its cause says how.
	Context context.Context

	stop   context.CancelFunc
	ended  chan struct{}
	output proc.Tail
	ready  atomic.Bool
}

// Spell returns a command as a person would type it.
func Spell(c suite.Command) string {
	words := make([]string, len(c.Argv))
	for i, word := range c.Argv {
		words[i] = render.Arg(word)
	}
	return checks.Mask("", c.Line+strings.Join(words, " "))
}

// Start runs a program, which messages call by a noun. It gets the variables given, and its own settings may use
// them as ${NAME}.
func (s Stage) Start(ctx context.Context, noun string, program suite.Program, given ...string) *Process {
	var pairs []string
	for _, entry := range given {
		name, value, _ := strings.Cut(entry, "=")
		pairs = append(pairs, "${"+name+"}", value)
	}
	expand := strings.NewReplacer(pairs...).Replace
	env := proc.Set(s.Env, given...)
	for _, name := range slices.Sorted(maps.Keys(program.Env)) {
		env = proc.Set(env, name+"="+expand(program.Env[name]))
	}
	var argv []string
	for _, word := range program.Command.Argv {
		argv = append(argv, expand(word))
	}
	if argv == nil {
		argv = proc.Shell(expand(program.Command.Line))
	}

	running, stop := context.WithCancel(ctx)
	life, end := context.WithCancelCause(ctx)
	p := &Process{Context: life, stop: stop, ended: make(chan struct{})}
	go func() {
		defer close(p.ended)
		err := proc.Supervise(running, proc.Command{Argv: argv, Dir: s.Dir, Env: env, Stdout: &p.output, Stderr: &p.output})
		end(p.explain(noun, err))
	}()
	return p
}

// Ready notes that the program has come up, so that its end from now on is a crash.
func (p *Process) Ready() { p.ready.Store(true) }

// explain gives each way of ending its own remedy.
func (p *Process) explain(noun string, err error) error {
	switch code := proc.ExitCode(err); {
	case p.ready.Load():
		return fmt.Errorf("the %s ended (%w) while under test; look for the cause in what it printed last", noun, cmp.Or(err, errors.New("exit status 0")))
	case err == nil:
		return fmt.Errorf("the %s ended (exit status 0) before it was ready; its command must keep running, in the foreground", noun)
	case code == -1 || code == 126 || code == 127 || code == 9009: // as sh and cmd report it
		return fmt.Errorf("the %s's command could not be run (%w); correct the program's name in qa.toml, or install it", noun, err)
	}
	return fmt.Errorf("the %s ended (%w) before it was ready; look for the cause in what it printed last", noun, err)
}

// Stop ends the program and all that it started, and returns when they are gone.
func (p *Process) Stop() {
	p.stop()
	<-p.ended
}

// Log returns the last lines that it printed, masked.
func (p *Process) Log() string {
	const most, width = 20, 300
	lines := strings.Split(strings.TrimSpace(checks.Mask("", strings.ToValidUTF8(p.output.String(), ""))), "\n")
	lines = lines[max(0, len(lines)-most):]
	for i, line := range lines {
		lines[i] = render.Clip(strings.TrimRight(line, "\r"), width)
	}
	return strings.Join(lines, "\n")
}

// ErrTimeout is Poll's error when its time has run out.
var ErrTimeout = errors.New("the time ran out")

// Poll calls look until it is done or fails, ctx ends, or the limit has passed. The last look comes after the limit.
func Poll(ctx context.Context, limit time.Duration, look func() (done bool, err error)) error {
	began := time.Now()
	for {
		waited := time.Since(began)
		switch done, err := look(); {
		case ctx.Err() != nil:
			return context.Cause(ctx)
		case done || err != nil:
			return err
		case waited >= limit:
			return ErrTimeout
		}
		select {
		case <-ctx.Done():
		case <-time.After(min(2*time.Millisecond+waited/4, 50*time.Millisecond)):
		}
	}
}
