package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// have says whether a peer is on PATH, and tells the reader if it is not.
func have(peer string) bool {
	_, err := exec.LookPath(peer)
	if err != nil {
		fmt.Printf("%s is not on PATH, so its figures are left out.\n\n", peer)
	}
	return err == nil
}

// roborevPanel measures roborev's three reviewers and their synthesis on the last commit. This command uses no daemon
// and stores nothing. Its PATH holds git and the stand-in alone, so it cannot fall back on a real agent.
func (r repo) roborevPanel() cost {
	agents := filepath.Dir(instant())
	if err := os.Symlink(must(exec.LookPath("git")), filepath.Join(agents, "git")); !os.IsExist(err) {
		check(err)
	}
	commits := strings.Fields(r.git("rev-parse", "HEAD~", "HEAD").out)
	c := r.measure([]string{"PATH=" + agents, "HOME=" + scratch, "TMPDIR=" + scratch, "GIT_CONFIG_NOSYSTEM=1"},
		"roborev", "ci", "review", "--ref", strings.Join(commits, ".."), "--review-types", "default,security,design", "--agent", "gemini", "--synthesis-agent", "gemini")
	if c.Calls != 4 {
		check(fmt.Errorf("roborev's panel made %d calls, where 4 were expected", c.Calls))
	}
	return c
}
