//go:build unix

package proc

import (
	"io"
	"os"
	"os/exec"
	"time"
)

// A sweeper is to a directory what a keeper is to a child: this same program, waiting for our end of a pipe to close.
const sweeperName = "dir-sweeper"

func startSweeper(dir string) (dismiss func(), err error) {
	self, err := executable()
	if err != nil {
		return nil, err
	}
	cmd := &exec.Cmd{Path: self, Args: []string{sweeperName, dir}, SysProcAttr: detached()}
	if _, err := cmd.StdinPipe(); err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	return func() { _, _ = cmd.Process.Kill(), cmd.Wait() }, nil
}

// sweep removes a directory once we have died. Children may write there until their keepers have ended them, so it
// goes on until the directory stays away.
func sweep(dir string) {
	_, _ = io.Copy(io.Discard, os.Stdin)
	for deadline := time.Now().Add(drainLimit); time.Now().Before(deadline); {
		removeAll(dir)
		time.Sleep(2 * grace)
		if _, err := os.Lstat(dir); err != nil {
			return
		}
	}
}
