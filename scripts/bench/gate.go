package main

import (
	"fmt"
	"os/exec"
	"time"
)

// gateTime measures what the gate adds to git commit, beside lefthook running true in the same two hooks.
func gateTime() {
	if _, err := exec.LookPath("lefthook"); err != nil {
		check(fmt.Errorf("the gate benchmark compares with lefthook: %w", err))
	}
	fmt.Println("| commit | no hooks | lefthook adds | the gate adds | ratio |\n|---|---|---|---|---|")
	commitTime("3 files", 100, 3, 60)
	commitTime("1,000 files", 1000, 1000, 7)
	commitTime("3 files of 100,000", 100_000, 3, 7)
}

// commitTime makes each commit three times over in one repository, once under each set of hooks, in rotating order.
func commitTime(label string, files, changed, rounds int) {
	r := newRepo(files, min(200, 1_000_000/files))
	hooks := []string{"none", "lefthook", "gate"}
	r.review("install")
	r.run("mv", ".git/hooks", ".git/gate")
	r.write("lefthook.yml", "pre-commit:\n  commands:\n    a:\n      run: \"true\"\ncommit-msg:\n  commands:\n    a:\n      run: \"true\"\n")
	r.run("lefthook", "install")
	r.run("rm", "-f", ".git/hooks/prepare-commit-msg") // some versions add a third hook
	r.run("mv", ".git/hooks", ".git/lefthook")
	var times [3][]time.Duration
	for round := range rounds {
		for n := range changed {
			r.edit(name(n), 1+round%5, 4, round)
		}
		r.git("add", "--update")
		r.review("--staged")
		for turn := range hooks {
			kind := (turn + round) % len(hooks)
			if turn > 0 {
				r.git("reset", "-q", "--soft", "HEAD~")
			}
			r.run("ln", "-sfn", hooks[kind], ".git/hooks")
			times[kind] = append(times[kind], r.git("commit", "-qm", "change").wall)
		}
	}
	plain := median(times[0])
	peer, ours := median(times[1])-plain, median(times[2])-plain
	fmt.Printf("| %s | %s | %s | %s | %.2f |\n", label, ms(plain), ms(peer), ms(ours), float64(ours)/float64(peer))
}
