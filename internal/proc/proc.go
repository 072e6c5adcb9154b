// Package proc is the only user of os/exec. It starts children and makes sure that none outlives its run.
package proc

import (
	"context"
	"errors"
	"io"
	"os/exec"
)

// Command is a child to start. A nil stream is the null device.
type Command struct {
	Argv   []string
	Dir    string
	Env    []string // the whole environment; nil inherits ours
	Stdin  io.Reader
	Stdout io.Writer
	Stderr io.Writer
}

// Run runs a trusted, short-lived child, such as git, in our own process group.
func Run(ctx context.Context, c Command) error { return c.build(ctx).Run() }

// RunApart is Run for a child that must finish even if our whole process group is killed. It has no terminal.
func RunApart(ctx context.Context, c Command) error {
	cmd := c.build(ctx)
	cmd.SysProcAttr = detached()
	return cmd.Run()
}

// Pipe is a running child that answers requests on its standard streams.
type Pipe struct {
	In  io.WriteCloser
	Out io.ReadCloser
	cmd *exec.Cmd
}

// Start starts a trusted child with pipes in place of c.Stdin and c.Stdout.
func Start(ctx context.Context, c Command) (*Pipe, error) {
	cmd := c.build(ctx)
	in, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	out, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	return &Pipe{In: in, Out: out, cmd: cmd}, cmd.Start()
}

// Close closes both pipes and waits for the child to end.
func (p *Pipe) Close() error {
	_ = p.In.Close()
	_ = p.Out.Close()
	return p.cmd.Wait()
}

// ExitCode returns the status of a child that exited by itself, or -1 for any other error.
func ExitCode(err error) int {
	if e, ok := errors.AsType[*exec.ExitError](err); ok {
		return e.ExitCode()
	}
	return -1
}

// LookPath finds a program on PATH.
func LookPath(name string) (string, error) { return exec.LookPath(name) }

func (c Command) build(ctx context.Context) *exec.Cmd {
	cmd := exec.CommandContext(ctx, c.Argv[0], c.Argv[1:]...)
	cmd.Dir, cmd.Env = c.Dir, c.Env
	cmd.Stdin, cmd.Stdout, cmd.Stderr = c.Stdin, c.Stdout, c.Stderr
	return cmd
}
