package agent

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"gitreview/backends"
	"gitreview/internal/proc"
)

// child is one supervised run of a program.
type child struct {
	argv    []string
	dir     string
	env     []string
	stdin   string
	trace   io.Writer // may be nil
	secrets secrets
	maxLine int
	// noise tells the lines of stdout that are a sign of life and not worth tracing. May be nil.
	noise func(line []byte) bool
}

// ending is how a child ended by itself.
type ending struct {
	status int
	stderr string // its last part, without keys
}

const stderrKept = 16 << 10

// run gives each line of stdout to read. An error from read stops the child and is returned.
func (c child) run(ctx context.Context, read func(line []byte) error) (ending, error) {
	running, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	var tracing sync.Mutex
	trace := func(text string) {
		if c.trace != nil {
			tracing.Lock()
			defer tracing.Unlock()
			_, _ = io.WriteString(c.trace, text) // a log that cannot be written must not cost an answer
		}
	}
	var end ending
	stdout := &lines{max: c.maxLine, partial: func() { trace("") }, each: func(line []byte) {
		if c.noise != nil && c.noise(line) {
			trace("")
		} else {
			trace(c.secrets.hide(string(line)))
		}
		switch {
		case running.Err() != nil:
		case len(line) > c.maxLine:
			stop(tooBig())
		default:
			if err := read(line); err != nil {
				stop(err)
			}
		}
	}}
	stderr := &lines{max: stderrKept, partial: stdout.partial, each: func(line []byte) {
		text := c.secrets.hide(string(line))
		trace(text)
		end.stderr += text
		end.stderr = end.stderr[max(0, len(end.stderr)-stderrKept):]
	}}
	err := proc.Supervise(running, proc.Command{Argv: c.argv, Dir: c.dir, Env: c.env, Stdin: strings.NewReader(c.stdin), Stdout: stdout, Stderr: stderr})
	stdout.flush()
	stderr.flush()
	switch {
	case ctx.Err() != nil:
		return end, ctx.Err()
	case running.Err() != nil:
		return end, context.Cause(running)
	case err != nil && proc.ExitCode(err) < 0:
		return end, backends.Unavailable.Failf("run %s: %v", filepath.Base(c.argv[0]), err)
	case err != nil:
		end.status = proc.ExitCode(err)
	}
	return end, nil
}

func (e ending) describe(program string) string {
	text := fmt.Sprintf("%s exited with status %d", program, e.status)
	if said := oneLine(e.stderr); len(said) > maxMessage/2 {
		text += ": ..." + said[len(said)-maxMessage/2:]
	} else if said != "" {
		text += ": " + said
	}
	return text
}

// lines is a writer that passes on whole lines, so that a key is never split between two. A line that
// grows past max is passed on unfinished.
type lines struct {
	max     int
	each    func(line []byte)
	partial func()
	held    []byte
}

func (l *lines) Write(p []byte) (int, error) {
	for piece := range bytes.Lines(p) {
		if l.held = append(l.held, piece...); bytes.HasSuffix(piece, []byte("\n")) || len(l.held) > l.max {
			l.flush()
		} else {
			l.partial()
		}
	}
	return len(p), nil
}

func (l *lines) flush() {
	if len(l.held) > 0 {
		l.each(l.held)
		l.held = l.held[:0]
	}
}

// newScratch makes a private, empty directory and returns its real path, which is how sandboxes name it.
func newScratch() (string, error) {
	dir, err := os.MkdirTemp("", "git-review-seat-")
	if err == nil {
		dir, err = realPath(dir)
	}
	if err != nil {
		return "", backends.Unavailable.Failf("make a scratch directory: %v; point TMPDIR at a writable one", err)
	}
	return dir, nil
}

func realPath(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(path)
}
