// Command git-review puts a change before several models and keeps what they saw in git notes.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"gitreview/internal/cli"
	"gitreview/internal/jobs"
)

// These are set by the build.
var version, source = "dev", ""

// grace is how long a signalled run has to end its children and keep what it has paid for.
const grace = 5 * time.Second

// echo is how long a second signal is taken for the first: git passes on the Ctrl-C that the terminal has sent us too.
const echo = time.Second

func main() {
	finish, err := jobs.Enter()
	if err != nil {
		fmt.Fprintln(os.Stderr, "git review:", err)
		os.Exit(3)
	}
	ctx, cancel := context.WithCancelCause(context.Background())
	signals, caught := make(chan os.Signal, 1), make(chan os.Signal, 1)
	for _, s := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP} {
		if !signal.Ignored(s) { // as under nohup
			signal.Notify(signals, s)
		}
	}
	go func() {
		s := <-signals
		caught <- s
		cancel(fmt.Errorf("stopped by a signal (%v)", s))
		time.Sleep(echo)
		select {
		case <-signals:
		default:
		}
		select {
		case <-signals:
		case <-time.After(grace - echo):
		}
		die(s)
	}()
	app := cli.App{Version: version, Source: source, Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}
	code := app.Run(ctx, os.Args[1:])
	finish(code)
	select {
	case s := <-caught:
		die(s)
	default:
		os.Exit(code)
	}
}

// die ends the process by the signal, so that a calling shell stops too. Where that cannot be done it exits 3.
func die(s os.Signal) {
	signal.Reset()
	if self, err := os.FindProcess(os.Getpid()); err == nil && self.Signal(s) == nil {
		time.Sleep(time.Second)
	}
	os.Exit(3)
}
