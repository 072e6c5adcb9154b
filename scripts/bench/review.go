package main

import (
	"fmt"
	"os"
	"time"

	"gitreview/internal/git"
	"gitreview/internal/snapshot"
	"gitreview/notes"
)

// reviewTime measures a three-role review with a warm snapshot, and roborev's panel on the same diff in the same round.
// Each round is committed. It edits files that the branch has not touched, or the same ones again, which adds spans.
func reviewTime() {
	columns, peer := []string{"diff", "wall", "CPU", "again, with no call: CPU", "stand-in's CPU, left out"}, have("roborev")
	if peer {
		columns = append(columns, "roborev: wall", "roborev: CPU", "its stand-in's, left out", "CPU ratio")
	}
	header(columns...)
	for _, c := range []struct {
		files, lines, stride int
		label                string
	}{{4, 25, 4, "new to the branch"}, {25, 100, 25, "new to the branch"}, {4, 25, 0, "edited in every commit"}, {25, 100, 0, "edited in every commit"}} {
		r := newRepo(400, 200)
		var first, again, theirs []cost
		for round := range 15 {
			for n := range c.files {
				r.edit(name(round*c.stride+n), 10, c.lines, round)
			}
			r.git("add", ".")
			first, again = append(first, r.ours("--staged")), append(again, r.ours("--staged"))
			r.git("commit", "-qm", "round")
			if peer {
				theirs = append(theirs, r.roborevPanel())
			}
		}
		ours := middle(first)
		cells := []any{fmt.Sprintf("%d lines in %d files, %s", 2*c.files*c.lines, c.files, c.label), ours.Wall, ours.CPU, middle(again).CPU, ours.Model}
		if peer {
			p := middle(theirs)
			cells = append(cells, p.Wall, p.CPU, p.Model, ratio(ours.CPU, p.CPU))
		}
		row(cells...)
	}
}

// added returns a repository with so many new files staged, and their size.
func added(files, lines int) (r repo, size int) {
	r = newRepo(0, 0)
	for n := range files {
		text := source(n, lines)
		r.write(name(n), text)
		size += len(text)
	}
	r.git("add", ".")
	return r, size
}

// peakMemory measures the largest process of a review of 50 MB.
func peakMemory() {
	peer := have("roborev")
	header("change", "run", "peak RSS", "calls", "sent", "CPU")
	for _, shape := range [][2]int{{1000, 1360}, {1, 1_250_000}} {
		r, size := added(shape[0], shape[1])
		show := func(run string, c cost) {
			row(fmt.Sprintf("%s in %d files", mb(size), shape[0]), run, mb(c.Peak), c.Calls, mb(c.Sent), c.CPU)
		}
		show("`--staged --dry-run`", r.ours("--staged", "--dry-run"))
		show("`--staged`", r.ours("--staged"))
		if peer {
			r.git("commit", "-qm", "large")
			show("roborev's panel", r.roborevPanel())
		}
	}
}

// scaling reviews a diff and one ten times as large, in turn, each time with no notes and a warm snapshot.
func scaling() {
	header("diff", "wall", "CPU", "ten times as large: wall", "CPU", "wall ratio", "CPU ratio")
	for _, c := range []struct {
		label        string
		small, large [2]int
	}{
		{"50,000 lines in 100 files; then 1,000 files", [2]int{100, 500}, [2]int{1000, 500}},
		{"20,000 lines in one file; then 200,000", [2]int{1, 20_000}, [2]int{1, 200_000}},
	} {
		small, _ := added(c.small[0], c.small[1])
		large, _ := added(c.large[0], c.large[1])
		var costs [2][]cost
		for range 4 {
			for i, r := range []repo{small, large} {
				costs[i] = append(costs[i], r.ours("--staged"))
				r.git("update-ref", "-d", notes.Ref)
			}
		}
		a, b := middle(costs[0][1:]), middle(costs[1][1:])
		row(c.label, a.Wall, a.CPU, b.Wall, b.CPU, ratio(b.Wall, a.Wall), ratio(b.CPU, a.CPU))
	}
}

// snapshotTime lays out a tree of 100,000 files, and then trees that each differ from the last in three.
func snapshotTime() {
	r := newRepo(0, 0)
	var times []time.Duration
	for round, files := range []int{100_000, 3, 3, 3, 3, 3} {
		var s stream
		s.commit("refs/heads/work", "files", "refs/heads/work^0")
		for n := range files {
			s.file(name(n), source(n+round, 10))
		}
		r.load(&s)
		objects, tree := git.At(string(r)), r.git("rev-parse", "HEAD^{tree}").out
		start := time.Now()
		laid := must(snapshot.Open(objects, tree, snapshot.Filter{}))
		must(os.Stat(laid.Dir + "/" + name(99_999)))
		laid.Close()
		times = append(times, time.Since(start))
		objects.Close()
	}
	header("tree", "first snapshot", "second", "later ones", "second / first")
	row("100,000 files, of which 3 change", times[0], times[1], median(times[2:]), ratio(times[1], times[0]))
}
