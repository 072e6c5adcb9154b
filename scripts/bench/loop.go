package main

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"

	"gitreview/backends"
	"gitreview/internal/scripted"
)

// recorded runs a review and returns the requests that the model got.
func (r repo) recorded(args ...string) (outcome, []backends.Request) {
	check(os.Setenv("SCRIPTED", scratch))
	defer os.Unsetenv("SCRIPTED")
	o := r.try("git-review", args...)
	if o.code > 1 {
		check(fmt.Errorf("exit %d: %s", o.code, o.out))
	}
	return o, must(scripted.Take(scratch))
}

// fixLoop counts what one reviewer is sent over five rounds on a 30-file, 1,500-line change. Each later round edits
// five lines, in five different files.
func fixLoop() {
	fmt.Println("| loop | bytes in each round | worst later round / first | all five | resending the diff | ratio |\n|---|---|---|---|---|---|")
	for _, commits := range []bool{false, true} {
		r := newRepo(0, 0)
		for n := range 30 {
			r.write(name(n), source(n, 50))
		}
		var sent []int
		total, resent := 0, 0
		for round := range 5 {
			for n := range 5 * min(round, 1) {
				r.edit(name(5*round+n), 20+n, 1, round)
			}
			r.git("add", ".")
			_, requests := r.recorded("--staged")
			size := 0
			for _, req := range requests {
				if req.Role == "correctness" {
					size += len(req.System) + len(req.Prompt) + len(req.Schema)
				}
			}
			sent, total, resent = append(sent, size), total+size, resent+len(r.git("diff", "--cached", "main").out)
			if commits {
				r.git("commit", "-qm", "round")
			}
		}
		fmt.Printf("| commits between: %v | %v | %.3f | %d | %d | %.2f |\n",
			commits, sent, float64(slices.Max(sent[1:]))/float64(sent[0]), total, resent, float64(total)/float64(resent))
	}
}

// largeChanges shows that every line of a large change reaches each role, and that a fault on the last is found there.
func largeChanges() {
	defer settings(0)
	fmt.Println("| change | calls | lines that reached each role | fault reported at | wall |\n|---|---|---|---|---|")
	for _, c := range []struct{ files, lines, context int }{{583, 305, 0}, {1, 12000, 32000}} {
		settings(c.context)
		r, size := newRepo(0, 0), 0
		for n := range c.files {
			text := source(n, c.lines)
			if n == c.files-1 {
				text = source(n, c.lines-1) + "// BUG on the last line\n"
			}
			size += len(text)
			r.write(name(n), text)
		}
		r.git("add", ".")
		o, requests := r.recorded("--staged", "--json")
		rows := map[string]int{}
		for _, req := range requests {
			if req.Purpose == "review" {
				rows[req.Role] += strings.Count(req.Prompt, " +")
			}
		}
		var report struct {
			Findings []struct {
				Line int `json:"line_start"`
			}
		}
		check(json.NewDecoder(strings.NewReader(o.out)).Decode(&report))
		fmt.Printf("| %.1f MB, %d files, context %d | %d | %v of %d | %v of %d | %s |\n",
			float64(size)/1e6, c.files, c.context, len(requests), rows, c.files*c.lines, report.Findings, c.lines, ms(o.wall))
	}
}
