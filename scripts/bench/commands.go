package main

import (
	"fmt"
	"os"
	"strings"
	"time"

	"gitreview/internal/forge/forgetest"
)

// timing is one row's figures in one world. A request to a server has no CPU of its own.
type timing struct {
	label     string
	wall, cpu time.Duration
}

// commandTimes times each command, tool and page, in a small world and in a large one.
func commandTimes() {
	defer os.Unsetenv("XDG_STATE_HOME")
	defer settings(0)
	var timings [][]timing
	for _, s := range []size{
		{files: 100, commits: 4, findings: 3, iterations: 5, jobs: 1, sessions: 1, spec: 20_000, onTheSpec: 3},
		{files: 5000, commits: 200, project: true, findings: 2000, iterations: 5000, jobs: 2000, sessions: 2000, calls: 50_000, spec: 2_000_000, onTheSpec: 200},
	} {
		w := newWorld(s)
		for _, part := range []func(){w.lookUps, w.specs, w.pages, w.sharing, w.tools, w.decisions, w.checkpoints, w.panels} {
			part()
		}
		timings = append(timings, w.timings)
	}
	header("command", "small: wall", "CPU", "large: wall", "CPU")
	for i, small := range timings[0] {
		cells := []any{small.label}
		for _, t := range []timing{small, timings[1][i]} {
			if cells = append(cells, t.wall, t.cpu); t.cpu == 0 {
				cells[len(cells)-1] = ""
			}
		}
		row(cells...)
	}
}

// timed keeps the median of some runs. One that takes a second is not repeated.
func (w *world) timed(label string, runs int, run func() outcome) (last outcome) {
	var wall, cpu []time.Duration
	for len(wall) < runs && last.wall < time.Second {
		last = run()
		wall, cpu = append(wall, last.wall), append(cpu, last.cpu)
	}
	w.timings = append(w.timings, timing{label, median(wall), median(cpu)})
	if *verbose {
		fmt.Fprintln(os.Stderr, label, median(wall), median(cpu))
	}
	return last
}

// command times a command line, in which words in capitals stand for the world's own. It may pass or not, but must decide.
func (w *world) command(runs int, line string) outcome {
	args := strings.Fields(line)
	words := map[string]string{"FINDING": w.finding, "DIFF": w.diff, "JOB": w.job, "SESSION": w.session, "SPEC": w.specFile, "COMMENTS": w.specFile + ".json"}
	for i, arg := range args {
		if word, ok := words[arg]; ok {
			args[i] = word
		}
	}
	return w.timed("`"+line+"`", runs, func() outcome {
		o := w.try("git-review", args...)
		if o.code != 0 && o.code != 1 {
			check(fmt.Errorf("%s: exit %d: %s", line, o.code, o.out))
		}
		return o
	})
}

func (w *world) repeat(lines ...string) {
	for _, line := range lines {
		w.command(3, line)
	}
}

func (w *world) once(lines ...string) {
	for _, line := range lines {
		w.command(1, line)
	}
}

func (w *world) lookUps() {
	w.repeat("--version", "status", "check", "log", "show", "show FINDING", "show DIFF", "task", "task --all", "stat", "doctor", "board", "config",
		"jobs", "jobs status JOB", "sessions", "sessions show SESSION")
}

func (w *world) specs() {
	w.once("spec add SPEC", "spec import SPEC COMMENTS")
	w.repeat("spec list", "spec export SPEC")
}

func (w *world) decisions() {
	w.once("dismiss FINDING --reason wrong", "reopen FINDING", "install", "uninstall")
}

func (w *world) checkpoints() {
	w.review("install")
	for range 2 {
		w.stage("a step")
		w.review("checkpoint")
	}
	path := w.stage("a step")
	w.once("checkpoint", "checkpoint list")
	w.write(path, "a mistake\n")
	w.once("checkpoint restore", "checkpoint undo", "checkpoint squash -m Steps")
}

func (w *world) panels() {
	w.once("ask Why?", "ask Why? --detach", "quorum Why?", "brainstorm Why?", "plan Tidy --max-rounds 2")
	path := w.stage("BUG on this line")
	w.timed("`loop`, with one fix", 1, func() outcome { return w.review("loop", "--fixer-command", "echo mended >"+path, "--verify", "true") })
	w.once("eval prepare --from-history --bugs 2", "eval run", "eval report")
}

// sharing syncs, and then reviews the branch as a pull request of a fake GitHub.
func (w *world) sharing() {
	w.timed("`sync`, the first", 1, func() outcome { return w.review("sync") })
	w.timed("`sync`, with no news", 3, func() outcome { return w.review("sync") })
	clone := repo(string(w.repo) + "-clone")
	w.git("clone", "-q", "--shared", "--no-checkout", w.remote, string(clone))
	w.timed("`sync`, in a new clone", 1, func() outcome { return clone.review("sync") })

	forge := forgetest.Start(w.remote)
	defer forge.Close()
	forge.Edit(1, func(*forgetest.Pull) {})
	const url = "https://forge.test/acme/shop.git"
	w.git("config", "url.file://"+w.remote+".insteadOf", url)
	w.git("remote", "set-url", "origin", url)
	repo(scratch).add(userSettings, fmt.Sprintf("[forges.\"forge.test\"]\nkind = \"github\"\napi_url = %q\ntoken_env = \"TOKEN\"\n", forge.URL+"/api/v3"))
	defer settings(0)
	for name, value := range map[string]string{"TOKEN": "token-me", "GH_HOST": "forge.test"} {
		check(os.Setenv(name, value))
		defer os.Unsetenv(name)
	}
	w.once("--pr 1 --publish", "check --pr 1")
	w.timed("`github app configure`", 1, func() outcome {
		return w.feed(forgetest.AppKey(), "git-review", strings.Fields("github app configure --app-id 7 --private-key - --storage file")...)
	})
	w.once("github app status", "github app remove")
}
