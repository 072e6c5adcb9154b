package proc

import (
	"context"
	"errors"
	"os/exec"
	"time"
)

// drainLimit bounds the wait for output after a supervised child has ended. It is reached only where a
// descendant can slip out of the tree while holding a pipe.
const drainLimit = 5 * time.Second

// Supervise runs an untrusted child in a process group of its own, away from the terminal. The child and all
// that it started are killed when it exits, when ctx ends (the error is then ctx's), and when we die, even by
// SIGKILL. On Linux and Windows that includes descendants that left the group. A Stdin that is not a file must not block.
func Supervise(ctx context.Context, c Command) error {
	cmd := c.build(ctx)
	if cmd.Err != nil {
		return cmd.Err
	}
	cmd.WaitDelay = drainLimit
	switch err := runTree(cmd); {
	case err == nil, errors.Is(err, exec.ErrWaitDelay):
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	default:
		return err
	}
}

// Detach starts a child that outlives us and our terminal. Its streams must be files or nil.
func Detach(c Command) (pid int, err error) {
	cmd := c.build(context.Background())
	cmd.SysProcAttr = detached()
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	go cmd.Wait() //nolint:errcheck // only reaps it, should it end before we do
	return cmd.Process.Pid, nil
}

// Alive reports whether a process with this id is running.
func Alive(pid int) bool { return pid > 0 && alive(pid) }

// Terminate tells a process to end, with SIGTERM where there is one. A process that is gone is no error.
func Terminate(pid int) error {
	if !Alive(pid) {
		return nil
	}
	if err := terminate(pid); err != nil && Alive(pid) {
		return err
	}
	return nil
}
