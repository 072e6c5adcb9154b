package proc

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"strconv"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// executable names this program in a way that still works after an upgrade has replaced its file.
func executable() (string, error) { return "/proc/self/exe", nil }

// kept also ties the child to the keeper's life, in case the keeper is the one that gets SIGKILL.
func kept() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}

// adoptOrphans makes every descendant that loses its parent our child, whatever group or session it is in.
func adoptOrphans() { _ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) }

// killOrphans kills our children, whereupon theirs become ours, until there are none.
// It gives up on one that it may not kill, such as a setuid program.
func killOrphans() {
	for deadline := time.Now().Add(drainLimit); time.Now().Before(deadline); {
		switch ended, err := syscall.Wait4(-1, nil, syscall.WNOHANG, nil); {
		case errors.Is(err, syscall.ECHILD):
			return
		case ended > 0:
			continue
		}
		entries, _ := os.ReadDir("/proc")
		for _, entry := range entries {
			if pid, err := strconv.Atoi(entry.Name()); err == nil {
				if _, parent := stat(pid); parent == os.Getpid() {
					_ = syscall.Kill(pid, syscall.SIGKILL)
				}
			}
		}
		time.Sleep(time.Millisecond)
	}
}

// zombie reports a process that has ended but was not collected, as happens in a container with no init.
func zombie(pid int) bool {
	state, _ := stat(pid)
	return state == "Z"
}

func stat(pid int) (state string, parent int) {
	line, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	// The fields follow the program's name, which may itself hold spaces and brackets.
	_, _ = fmt.Sscan(string(line[bytes.LastIndexByte(line, ')')+1:]), &state, &parent)
	return state, parent
}
