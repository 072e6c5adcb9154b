package main

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// repo is a scratch repository's directory.
type repo string

// newRepo returns a repository on a branch off main, with so many source files of so many lines.
func newRepo(files, lines int) repo {
	r := repo(must(os.MkdirTemp(scratch, "repo-")))
	r.git("init", "-q")
	r.write("README.md", "A project.\n")
	for n := range files {
		r.write(name(n), source(n, lines))
	}
	r.git("add", ".")
	r.git("commit", "-qm", "start")
	r.git("gc", "-q")
	r.git("switch", "-qc", "work")
	return r
}

func name(n int) string { return fmt.Sprintf("pkg%d/file%d.go", n/100, n) }

// source returns Go that parses, at about 37 bytes a line.
func source(seed, lines int) string {
	random := rand.New(rand.NewPCG(uint64(seed), 1))
	var text strings.Builder
	text.WriteString("package p\n")
	for n := 1; n < lines; n++ {
		fmt.Fprintf(&text, "var value%d = compute(%d, %d)\n", n, random.IntN(100000), random.IntN(100000))
	}
	return text.String()
}

func (r repo) write(path, text string) {
	path = filepath.Join(string(r), path)
	check(os.MkdirAll(filepath.Dir(path), 0o755))
	check(os.WriteFile(path, []byte(text), 0o644))
}

func (r repo) read(path string) string {
	return string(must(os.ReadFile(filepath.Join(string(r), path))))
}

// add appends to a file.
func (r repo) add(path, text string) { r.write(path, r.read(path)+text) }

// edit replaces a run of lines, counted from 0, with new ones.
func (r repo) edit(path string, from, count, version int) {
	lines := strings.SplitAfter(r.read(path), "\n")
	for n := from; n < from+count; n++ {
		lines[n] = fmt.Sprintf("var value%d = revised(%d, %d)\n", n, version, len(path)*n)
	}
	r.write(path, strings.Join(lines, ""))
}

// outcome is how a command went. Its CPU time includes its children's.
type outcome struct {
	out       string
	code      int
	wall, cpu time.Duration
}

func (r repo) start(cmd *exec.Cmd) outcome {
	var stdout, stderr bytes.Buffer
	cmd.Dir, cmd.Stdout, cmd.Stderr = string(r), &stdout, &stderr
	start := time.Now()
	if err := cmd.Run(); cmd.ProcessState == nil {
		check(err)
	}
	s := cmd.ProcessState
	if !s.Success() {
		stdout.Write(stderr.Bytes())
	}
	return outcome{strings.TrimSpace(stdout.String()), s.ExitCode(), time.Since(start), s.UserTime() + s.SystemTime()}
}

// good ends the benchmark if the command failed.
func (o outcome) good(cmd *exec.Cmd) outcome {
	if o.code != 0 {
		check(fmt.Errorf("%s: exit %d\n%s", cmd, o.code, o.out))
	}
	return o
}

func (r repo) try(program string, args ...string) outcome {
	return r.start(exec.Command(program, args...))
}

func (r repo) run(program string, args ...string) outcome {
	cmd := exec.Command(program, args...)
	return r.start(cmd).good(cmd)
}

// feed is run with some input.
func (r repo) feed(input, program string, args ...string) outcome {
	cmd := exec.Command(program, args...)
	cmd.Stdin = strings.NewReader(input)
	return r.start(cmd).good(cmd)
}

func (r repo) git(args ...string) outcome    { return r.run("git", args...) }
func (r repo) review(args ...string) outcome { return r.run("git-review", args...) }

func ms(d time.Duration) string { return fmt.Sprintf("%.1f ms", d.Seconds()*1000) }
