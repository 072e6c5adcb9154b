package agent

import (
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
	// readLog takes in the lines of stderr as run's argument does those of stdout. May be nil.
	readLog func(line []byte) error
	// spool, if set, is a file to use in place of a pipe for stdout.
	spool string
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
	var end ending
	var mu sync.Mutex // the two streams take turns
	take := func(line []byte, traced string, reader func([]byte) error) {
		mu.Lock()
		defer mu.Unlock()
		if c.trace != nil {
			_, _ = io.WriteString(c.trace, traced) // a log that cannot be written must not cost an answer
		}
		if reader != nil && running.Err() == nil {
			if err := reader(line); err != nil {
				stop(err)
			}
		}
	}
	alive := func() { take(nil, "", nil) }
	stdout := &lines{max: c.maxLine, partial: alive, each: func(line []byte) {
		switch {
		case len(line) > c.maxLine:
			stop(tooBig())
		case c.noise != nil && c.noise(line):
			take(line, "", read)
		default:
			take(line, c.secrets.hide(string(line)), read)
		}
	}}
	stderr := &lines{max: c.maxLine, partial: alive, each: func(line []byte) {
		text := c.secrets.hide(string(line))
		take(line, text, c.readLog)
		end.stderr += text
		end.stderr = end.stderr[max(0, len(end.stderr)-stderrKept):]
	}}
	err := c.supervise(running, stdout, stderr)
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

func (c child) supervise(ctx context.Context, stdout, stderr io.Writer) error {
	if c.spool != "" {
		file, finish, err := spool(c.spool, stdout)
		if err != nil {
			return err
		}
		defer finish()
		stdout = file
	}
	return proc.Supervise(ctx, proc.Command{Argv: c.argv, Dir: c.dir, Env: c.env, Stdin: strings.NewReader(c.stdin), Stdout: stdout, Stderr: stderr})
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

// scratchFor returns a call's scratch directory. One that commands may fill is worth a process to sweep it if we die.
func scratchFor(access backends.Access) (dir string, remove func(), err error) {
	if access == backends.Run {
		return proc.TempDir("seat")
	}
	dir, err = newScratch()
	return dir, func() { _ = os.RemoveAll(dir) }, err
}

func realPath(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(path)
}
