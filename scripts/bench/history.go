package main

import (
	"fmt"
	"strings"
	"time"

	"gitreview/gate"
	"gitreview/internal/git"
	"gitreview/notes"
)

// longHistory times the commands with 100 and with 100,000 earlier iterations, all of one task and one file.
func longHistory() {
	commands := [][]string{{"--staged"}, {"hook", "pre-commit"}, {"check", "work"}, {"task", "work"}}
	var wall, cpu [2][4][]time.Duration
	repos := []repo{withHistory(100), withHistory(100_000)}
	for round := range 21 {
		for i, r := range repos {
			r.edit(name(0), 10, 20, round)
			r.git("add", ".")
			for n, args := range commands {
				if args[0] == "check" {
					r.git("commit", "-qm", "round")
				}
				o := r.review(args...)
				wall[i][n], cpu[i][n] = append(wall[i][n], o.wall), append(cpu[i][n], o.cpu)
			}
		}
	}
	header("command", "100 iterations", "100,000", "ratio", "CPU ratio")
	for n, args := range commands {
		few, many := median(wall[0][n]), median(wall[1][n])
		row("`"+strings.Join(args, " ")+"`", few, many, ratio(many, few), ratio(median(cpu[1][n]), median(cpu[0][n])))
	}
}

// withHistory writes what so many reviews would have left: each a step from the base's content, with three credits.
func withHistory(iterations int) repo {
	r := newRepo(10, 200)
	objects := git.At(string(r))
	defer objects.Close()
	old := gate.NewState(git.ModeFile, r.git("rev-parse", "HEAD:"+name(0)).out)
	for done := 0; done < iterations; done += 5000 {
		check(notes.Open(objects).Write("history", func(b *notes.Batch) error {
			for n := done; n < min(done+5000, iterations); n++ {
				step := gate.Step{Path: gate.Path(name(0)), Old: old, New: gate.NewState(git.ModeFile, gate.Digest(40, fmt.Sprint(n)))}
				for _, role := range []string{"correctness", "security", "tests"} {
					cover := gate.Cover{Seats: []gate.Seat{{Role: role, Model: "bench:m", ModelID: "m"}}, Width: 1}
					b.Credit(gate.Credit{Step: step, Fingerprint: gate.Digest(64, fmt.Sprint(n)), Cover: cover}, "work")
				}
				manifest := notes.Manifest([]gate.Step{step})
				b.Iteration(notes.Iteration{Task: "work", Diff: must(b.ID(manifest)), Status: "pass"}, manifest)
			}
			return nil
		}))
	}
	r.git("gc", "-q")
	return r
}
