package main

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"gitreview/gate"
	"gitreview/internal/git"
	"gitreview/notes"
)

// listing shows one task among 10,000, beside git-appraise, which lists its 10,000 reviews.
func listing() {
	const count = 10_000
	columns, peer := []string{"among", "`task CODE`: wall", "CPU"}, have("git-appraise")
	ours, theirs := newRepo(1, 10), repo("")
	ours.fileIterations(count, func(n int) string { return fmt.Sprint("T-", n) })
	if peer {
		columns, theirs = append(columns, "`git appraise list`: wall", "CPU", "times faster: wall", "CPU"), appraised(count)
		if listed := theirs.run("git-appraise", "list").out; strings.Count(listed, "[pending]") != count {
			check(fmt.Errorf("git-appraise did not list every review: %.200s", listed))
		}
	}
	var task, list []cost
	for round := range 11 {
		task = append(task, ours.measure(nil, "git-review", "task", fmt.Sprint("T-", 900*round)))
		if peer {
			list = append(list, theirs.measure(nil, "git-appraise", "list"))
		}
	}
	a := middle(task)
	cells := []any{"10,000", a.Wall, a.CPU}
	if peer {
		b := middle(list)
		cells = append(cells, b.Wall, b.CPU, ratio(b.Wall, a.Wall), ratio(b.CPU, a.CPU))
	}
	header(columns...)
	row(cells...)
}

// fileIterations writes so many iterations, each of another diff, under the tasks that a function names.
func (r repo) fileIterations(count int, task func(n int) string) {
	objects := git.At(string(r))
	defer objects.Close()
	check(notes.Open(objects).Write("iterations", func(b *notes.Batch) error {
		for n := range count {
			manifest := notes.Manifest([]gate.Step{{Path: gate.Path(name(0)), New: gate.NewState(git.ModeFile, gate.Digest(40, fmt.Sprint(n)))}})
			b.Iteration(notes.Iteration{Task: task(n), Diff: must(b.ID(manifest)), Status: "pass", Files: 1, Time: time.Now().UTC().Format(notes.TimeFormat)}, manifest)
		}
		return nil
	}))
	r.git("gc", "-q")
}

// appraised returns a repository with so many commits, each with an open request in git-appraise's format.
func appraised(count int) repo {
	r := newRepo(1, 10)
	var s stream
	s.commit("refs/heads/work", "start", "refs/heads/work^0")
	for n := range count {
		s.commit("refs/heads/work", fmt.Sprint("T-", n), "")
	}
	r.load(&s)
	s.commit("refs/notes/devtools/reviews", "requests", "")
	for n, commit := range strings.Fields(r.git("rev-list", fmt.Sprint("-", count), "work").out) {
		s.note(commit, fmt.Sprintf(`{"timestamp":"%d","reviewRef":"refs/heads/work","targetRef":"refs/heads/main","requester":"bench@example.com","description":"T-%d"}`+"\n", 1_700_000_000+n, n))
	}
	r.load(&s)
	r.git("gc", "-q")
	return r
}

// storage counts what the notes hold after 25 rounds on one branch, each reviewed by three roles and committed.
func storage() {
	const rounds = 25
	header("each iteration", "objects", "bytes as written", "bytes after `git gc`")
	for _, c := range []struct{ files, findings int }{{1, 0}, {4, 0}, {4, 2}, {25, 0}} {
		r := newRepo(100, 200)
		for round := range rounds {
			for n := range c.files {
				r.edit(name((round*c.files+n)%100), 10, 25, round)
			}
			for n := range c.findings {
				r.add(name((round*c.files+n)%100), fmt.Sprintf("// MEH number %d of round %d\n", n, round))
			}
			r.git("add", ".")
			r.review("--staged")
			r.git("commit", "-qm", "round")
		}
		each := func(flag string) int {
			return must(strconv.Atoi(r.git("rev-list", "--objects", flag, notes.Ref).out)) / rounds
		}
		written := each("--disk-usage")
		r.git("gc", "-q")
		row(fmt.Sprintf("%d files, %d findings", c.files, c.findings), each("--count"), written, each("--disk-usage"))
	}
}
