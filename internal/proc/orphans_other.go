//go:build unix && !linux

package proc

import (
	"os"
	"syscall"
)

func executable() (string, error) { return os.Executable() }

func kept() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

// Only Linux lets a process adopt orphans. Elsewhere the process group is the whole tree, and init collects zombies.

func adoptOrphans()   {}
func killOrphans()    {}
func zombie(int) bool { return false }
