package main

import (
	"os/exec"
	"strings"
)

// packageTimes runs the Go benchmarks of single packages.
func packageTimes() {
	header("package", "benchmark", "result")
	for _, b := range []struct{ pkg, pattern, length string }{
		{"checks", ".", "300ms"},
		{"merge", ".", "3x"},
		{"spec/document", "Edit", "3x"},
		{"web/dashboard", "Pages", "11x"},
		{"share", "Sync", "3x"},
	} {
		cmd := exec.Command("go", "test", "./internal/"+b.pkg, "-run", "^$", "-bench", b.pattern, "-benchtime", b.length)
		cmd.Env = ownEnv
		for line := range strings.Lines(repo("").start(cmd).good(cmd).out) {
			if words := strings.Fields(line); len(words) > 2 && strings.HasPrefix(line, "Benchmark") {
				row(b.pkg, strings.TrimPrefix(words[0], "Benchmark"), strings.Join(words[2:], " "))
			}
		}
	}
}
