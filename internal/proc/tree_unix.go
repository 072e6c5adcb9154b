//go:build unix

package proc

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"time"
)

// A process that got SIGKILL cleans nothing up, so every supervised child runs under a keeper: this same
// program, started under keeperName. The keeper reads a pipe whose other end only we hold. When that closes,
// by our choice or by our death, it ends the tree.
const (
	keeperName = "seat-keeper"
	lifelineFD = 3
	// grace lets a child that got SIGTERM finish a write, such as that of a refreshed login.
	grace = 300 * time.Millisecond
)

// The keeper takes over in init, so that any program that links this package can be one, test binaries too.
func init() {
	if len(os.Args) > 2 && os.Args[0] == keeperName {
		syscall.Exit(keep(os.Args[1], os.Args[2:]))
	}
	if len(os.Args) == 2 && os.Args[0] == sweeperName {
		sweep(os.Args[1])
		syscall.Exit(0)
	}
}

func runTree(cmd *exec.Cmd) error {
	self, err := executable()
	if err != nil {
		return err
	}
	theirs, ours, err := os.Pipe()
	if err != nil {
		return err
	}
	defer ours.Close()
	defer theirs.Close()
	cmd.Path, cmd.Args = self, append([]string{keeperName, cmd.Path}, cmd.Args...)
	cmd.ExtraFiles = []*os.File{theirs}
	cmd.SysProcAttr = detached()
	cmd.Cancel = ours.Close
	return cmd.Run()
}

// keep runs a program until it or the lifeline ends, and returns its exit status as a shell would.
func keep(path string, argv []string) int {
	syscall.CloseOnExec(lifelineFD)
	stop := make(chan os.Signal, 1)
	signal.Notify(stop, syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP)
	go func() {
		_, _ = io.Copy(io.Discard, os.NewFile(lifelineFD, "lifeline"))
		stop <- syscall.SIGHUP
	}()

	adoptOrphans()
	pid, err := syscall.ForkExec(path, argv, &syscall.ProcAttr{Env: os.Environ(), Files: []uintptr{0, 1, 2}, Sys: kept()})
	if err != nil {
		fmt.Fprintf(os.Stderr, "cannot run %s: %v\n", path, err)
		return 127
	}
	exited := make(chan int, 1)
	go func() { exited <- reapUntil(pid) }()

	defer killOrphans()
	defer syscall.Kill(-pid, syscall.SIGKILL) //nolint:errcheck // the group is usually gone
	select {
	case status := <-exited:
		return status
	case <-stop:
		_ = syscall.Kill(-pid, syscall.SIGTERM)
	}
	deadline := time.Now().Add(grace)
	select {
	case <-exited:
	case <-time.After(grace):
	}
	// The child's own children get the rest of that time: a git among them has its locks to remove.
	for syscall.Kill(-pid, 0) == nil && time.Now().Before(deadline) {
		if ended, _ := syscall.Wait4(-1, nil, syscall.WNOHANG, nil); ended <= 0 {
			time.Sleep(time.Millisecond)
		}
	}
	return 128 + int(syscall.SIGTERM) // whatever the child says, it did not finish
}

// reapUntil collects ended children, adopted ones included, until pid is among them.
func reapUntil(pid int) int {
	for {
		var status syscall.WaitStatus
		switch ended, err := syscall.Wait4(-1, &status, 0, nil); {
		case err != nil && !errors.Is(err, syscall.EINTR):
			return 127
		case ended == pid && status.Signaled():
			return 128 + int(status.Signal())
		case ended == pid:
			return status.ExitStatus()
		}
	}
}

func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

func alive(pid int) bool {
	err := syscall.Kill(pid, 0)
	return (err == nil || errors.Is(err, syscall.EPERM)) && !zombie(pid)
}

func terminate(pid int) error { return syscall.Kill(pid, syscall.SIGTERM) }
