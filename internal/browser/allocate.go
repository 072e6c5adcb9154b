package browser

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"strings"
	"sync"

	"github.com/chromedp/chromedp"

	"gitreview/internal/proc"
	"gitreview/internal/render"
)

// allocate returns the context from which chromedp starts the browser, and a function that waits for its end. The
// two talk over pipes, since a debugging port would be open to every user of the machine.
func allocate(ctx context.Context, end context.CancelCauseFunc, program, profile string, args []string) (context.Context, func()) {
	if runtime.GOOS == "windows" { // there, pipes are passed as handles, which chromedp knows how to do
		options := []chromedp.ExecAllocatorOption{chromedp.ExecPath(program)}
		for _, arg := range args {
			if name, value, ok := strings.Cut(arg[2:], "="); ok {
				options = append(options, chromedp.Flag(name, value))
			} else {
				options = append(options, chromedp.Flag(name, true))
			}
		}
		return chromedp.NewExecAllocator(ctx, options...)
	}
	// Chromium wants its pipes as 3 and 4. Its socket goes in TMPDIR, whose path must be short, so that is relative.
	s := &supervised{end: end, command: proc.Command{
		Argv: append([]string{"/bin/sh", "-c", `exec "$@" --remote-debugging-pipe about:blank 3<&0 4>&1 </dev/null >&2`, "sh", program}, args...),
		Dir:  profile, Env: proc.Set(proc.Unset(os.Environ(), "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME"), "HOME="+profile, "TMPDIR=."),
	}}
	ctx, cancel := chromedp.NewAllocatorContext(ctx, s)
	return ctx, func() { cancel(); s.Wait() }
}

// supervised is a chromedp.Allocator whose browser cannot outlive us.
type supervised struct {
	sync.WaitGroup
	command proc.Command
	end     context.CancelCauseFunc
}

func (s *supervised) Allocate(ctx context.Context, options ...chromedp.BrowserOption) (*chromedp.Browser, error) {
	theirIn, ourOut, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	ourIn, theirOut, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, theirIn.Close(), ourOut.Close())
	}
	var said proc.Tail
	s.command.Stdin, s.command.Stdout, s.command.Stderr = theirIn, theirOut, &said
	s.Go(func() {
		defer theirIn.Close()
		defer theirOut.Close()
		err := proc.Supervise(ctx, s.command)
		if err == nil {
			err = errors.New("exit status 0")
		}
		lines := strings.Split(strings.TrimSpace(said.String()), "\n")
		s.end(fmt.Errorf("the browser ended (%w), saying %q; check that it runs, or set browser in your config.toml", err, render.Clip(lines[len(lines)-1], 300)))
	})
	return chromedp.NewBrowserTransport(ctx, chromedp.NewPipeConn(ourIn, ourOut), options...)
}
