package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"strings"
)

// cherryPicks reviews real commits, picks each onto a base 5 to 30 commits older, and counts the files that check
// still finds covered. A file whose old content is the same on both bases is an easy case, so those are counted apart.
func cherryPicks() {
	if *project == "" {
		check(errors.New("picks needs -repo DIR"))
	}
	r := repo(filepath.Join(scratch, "project"))
	repo(scratch).git("clone", "-q", "--shared", must(filepath.Abs(*project)), string(r))
	line := strings.Fields(r.git("rev-list", "--first-parent", "HEAD").out)
	random := rand.New(rand.NewPCG(1, 1))
	var picks, files, kept, moved, keptMoved, alike int
	for i := 0; i+31 < len(line) && picks < 300; i++ {
		commit, base := line[i], line[i+6+random.IntN(26)]
		r.git("reset", "-q", "--hard", base)
		if r.try("git", "cherry-pick", "-m1", commit).code != 0 {
			r.try("git", "cherry-pick", "--abort")
			continue
		}
		if r.try("git-review", "--rev", commit, "-m", "bench:blind").code > 1 {
			continue
		}
		var decision struct{ Uncovered, Skipped []struct{ Path string } }
		check(json.NewDecoder(strings.NewReader(r.try("git-review", "check", "--base", base, "--json").out)).Decode(&decision))
		state := map[string]string{}
		for name, list := range map[string][]struct{ Path string }{"uncovered": decision.Uncovered, "skipped": decision.Skipped} {
			for _, f := range list {
				state[f.Path] = name
			}
		}
		picks++
		differing := "\x00" + r.git("diff", "--name-only", "--no-renames", "-z", base, commit+"^").out
		for path := range strings.SplitSeq(strings.TrimSuffix(r.git("diff", "--name-only", "--no-renames", "-z", base, "HEAD").out, "\x00"), "\x00") {
			if state[path] == "skipped" {
				continue
			}
			if state[path] != "" && r.hunks(commit, path) == r.hunks("HEAD", path) {
				alike++
			}
			covered, hard := one(state[path] == ""), one(strings.Contains(differing, "\x00"+path+"\x00"))
			files, kept, moved, keptMoved = files+1, kept+covered, moved+hard, keptMoved+hard*covered
		}
		r.git("update-ref", "-d", "refs/notes/git-review") // so that no other commit's review helps
	}
	fmt.Printf("%d clean picks: %d of %d files kept their coverage (%.1f%%); where the base had changed the file, %d of %d (%.1f%%)\n",
		picks, kept, files, 100*float64(kept)/float64(files), keptMoved, moved, 100*float64(keptMoved)/float64(moved))
	fmt.Printf("of the %d that lost it, %d have the same hunks and context by git's own diff\n", files-kept, alike)
}

// hunks returns a commit's diff of one file, without line numbers.
func (r repo) hunks(commit, path string) string {
	_, body, _ := strings.Cut(r.git("diff", commit+"^", commit, "--", ":(literal)"+path).out, "\n@@")
	return regexp.MustCompile(`(?m)^(@@)? -\d.*@@.*$`).ReplaceAllString(body, "@@")
}

func one(b bool) int {
	if b {
		return 1
	}
	return 0
}
