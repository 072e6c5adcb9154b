package main

import (
	"bytes"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

// nothingLeft fails if a temporary directory of ours remains, or a process that has the script's environment.
func nothingLeft(ts *testscript.TestScript, _ bool, args []string) {
	deadline := time.Now()
	if len(args) > 0 {
		deadline = deadline.Add(30 * time.Second)
	}
	for {
		_ = os.Remove(filepath.Join(ts.Getenv("TMPDIR"), "claude-"+strconv.Itoa(os.Getuid()))) // claude's own, if it is empty
		left, _ := filepath.Glob(filepath.Join(ts.Getenv("TMPDIR"), "*"))
		processes, _ := filepath.Glob("/proc/[0-9]*")
		for _, dir := range processes {
			env, _ := os.ReadFile(dir + "/environ")
			line, _ := os.ReadFile(dir + "/cmdline") // Chromium overwrites its environment
			if bytes.Contains(env, []byte("WORK="+ts.Getenv("WORK")+"\x00")) || bytes.Contains(line, []byte(ts.Getenv("TMPDIR"))) {
				left = append(left, string(line))
			}
		}
		if len(left) == 0 {
			return
		}
		if time.Now().After(deadline) {
			ts.Fatalf("left behind: %q", left)
		}
		time.Sleep(50 * time.Millisecond)
	}
}
