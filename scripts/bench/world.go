package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"gitreview/gate"
	"gitreview/internal/config"
)

// size is how much a world holds.
type size struct {
	files, commits  int  // of a made-up project, and on its branch
	project         bool // take -repo's files and last commits, if it is given
	findings        int
	iterations      int // a fifth in the branch's task, and the rest in tasks of four
	jobs, sessions  int
	calls           int // in the usage log
	spec, onTheSpec int // its bytes, and its comments
}

// world is a repository with a reviewed branch, a remote, and a user's state.
type world struct {
	repo
	size
	remote, specFile      string
	finding, job, session string // the id of one of each
	diff                  string // of the review that raised the findings
	edits                 int
	timings               []timing
}

func newWorld(s size) *world {
	check(os.Setenv("XDG_STATE_HOME", must(os.MkdirTemp(scratch, "state-"))))
	w := &world{size: s, repo: s.branch()}
	w.remote = string(w.repo) + ".git"
	w.git("clone", "-q", "--bare", "--shared", ".", w.remote)
	w.git("remote", "add", "origin", w.remote)
	w.fileIterations(s.iterations, func(n int) string {
		if n%5 == 0 {
			return "work"
		}
		return fmt.Sprint("T-", n/5)
	})
	w.reviewBranch()
	w.raiseFindings()
	w.git("push", "-q", "origin", "main", "work", "work:refs/pull/1/head")
	w.git("gc", "-q")

	w.job = field(w.review("ask", "Why?", "--detach", "--json"), "job")
	w.review("jobs", "wait", w.job)
	w.session = field(w.review("quorum", "Why?", "--json"), "id")
	multiply(filepath.Join(config.StateDir(), "jobs", w.job), s.jobs)
	multiply(filepath.Join(config.StateDir(), "sessions", w.session), s.sessions)
	for _, file := range must(filepath.Glob(filepath.Join(config.StateDir(), "usage", "*.jsonl"))) {
		calls := repo("").read(file)
		repo("").write(file, strings.Repeat(calls, max(1, s.calls/strings.Count(calls, "\n"))))
	}
	w.writeSpec()
	return w
}

// branch returns a repository with work checked out, some commits ahead of main.
func (s size) branch() repo {
	if s.project && *project != "" {
		r := repo(must(os.MkdirTemp(scratch, "repo-")))
		r.git("clone", "-q", "--shared", "--no-tags", must(filepath.Abs(*project)), ".")
		r.git("remote", "remove", "origin")
		r.git("branch", "-M", "work")
		r.git("branch", "-f", "main", fmt.Sprint("HEAD~", s.commits))
		return r
	}
	r := newRepo(s.files, 100)
	var commits stream
	commits.commit("refs/heads/work", "Start", "refs/heads/work^0")
	for n := range s.commits {
		commits.commit("refs/heads/work", []string{"Fix a crash", "Add a value"}[n%2], "")
		commits.file(name(n%s.files), strings.Replace(source(n%s.files, 100), "value50 = compute", fmt.Sprint("value50 = compute", n), 1))
	}
	r.load(&commits)
	r.git("reset", "-q", "--hard")
	return r
}

// reviewBranch covers the branch. A real project's tests hold what looks like credentials, so blockers are dismissed.
func (w *world) reviewBranch() {
	for range 2 {
		var report struct{ Findings []gate.Finding }
		decode(w.try("git-review", "--base", "main", "-m", "bench:blind", "--json"), &report)
		args := []string{"dismiss", "--reason", "a fixture"}
		for _, f := range gate.Select(report.Findings, func(f gate.Finding) bool { return f.Blocking }) {
			args = append(args, f.ID)
		}
		if len(args) > 3 {
			w.review(args...)
		}
	}
}

// raiseFindings commits files with twenty pieces of advice in each.
func (w *world) raiseFindings() {
	texts := map[string]string{}
	for n := range w.findings {
		texts[fmt.Sprintf("advice/%d.txt", n/20)] += "MEH " + gate.Digest(32, fmt.Sprint(n)) + "\n" + source(n, 10)
	}
	for path, text := range texts {
		w.write(path, text)
	}
	w.git("add", "advice")
	var report struct {
		Diff     string
		Findings []struct{ ID string }
	}
	decode(w.review("--staged", "--json"), &report)
	w.diff, w.finding = report.Diff, report.Findings[0].ID
	w.git("commit", "-qm", "Add advice")
}

// stage stages a new file of one line.
func (w *world) stage(line string) (path string) {
	w.edits++
	path = fmt.Sprintf("edit%d.txt", w.edits)
	w.write(path, line+"\n")
	w.git("add", path)
	return path
}

func (w *world) writeSpec() {
	var text strings.Builder
	var comments []map[string]string
	for n := 0; text.Len() < w.spec; n++ {
		quote := fmt.Sprintf("Part %d is retried up to three times", n)
		fmt.Fprintf(&text, "## Section %d\n\n%s before the **upload** fails, and `status` says [why](#section-0). %s\n\n- one\n- two\n\n"+
			"| limit | value |\n|---|---|\n| parts | %[1]d |\n\n```go\n%[4]s```\n\n", n, quote, strings.Repeat("A client sends parts in any order. ", 6), source(n, 4))
		if n%10 == 0 && len(comments) < w.onTheSpec {
			comments = append(comments, map[string]string{"quote": quote, "body": "Why three?"})
		}
	}
	w.specFile = string(w.repo) + ".md"
	repo("").write(w.specFile, text.String())
	repo("").write(w.specFile+".json", string(must(json.Marshal(map[string]any{"comments": comments}))))
}

// multiply copies a directory of state under other ids, until there are so many.
func multiply(dir string, count int) {
	for n := 1; n < count; n++ {
		check(os.CopyFS(filepath.Join(filepath.Dir(dir), gate.Digest(len(filepath.Base(dir)), fmt.Sprint(n))), os.DirFS(dir)))
	}
}

// decode reads the JSON that a command printed first.
func decode(o outcome, into any) {
	if err := json.NewDecoder(strings.NewReader(o.out)).Decode(into); err != nil {
		check(fmt.Errorf("%w: %.500s", err, o.out))
	}
}

func field(o outcome, name string) string {
	var object map[string]any
	decode(o, &object)
	return object[name].(string)
}
