//go:build unix && external

package install_test

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"gitreview/internal/gittest"
	"gitreview/internal/scripted"
)

// TestMain lets this program be the model too.
func TestMain(m *testing.M) {
	if len(os.Args) == 2 && os.Args[1] == "as-model" {
		scripted.Main()
		return
	}
	m.Run()
}

// project returns a repository on the branch work, and seats the scripted model.
func project(t *testing.T) *gittest.Repo {
	self, err := os.Executable()
	must(t, err)
	t.Setenv("SCRIPTED", t.TempDir())
	write(t, ".config/git-review/config.toml", "models = ['mine:m1']\n[providers.mine]\nkind = 'exec'\ncommand = ["+strconv.Quote(self)+", 'as-model']\n")
	home := os.Getenv("HOME")
	repo := gittest.New(t)
	t.Setenv("HOME", home) // what was installed is there
	repo.Write("notes.txt", "one\n")
	repo.Commit("start")
	repo.Git("switch", "-qc", "work")
	return repo
}

// write makes a file in the home.
func write(t *testing.T, name, text string) {
	name = filepath.Join(os.Getenv("HOME"), name)
	must(t, os.MkdirAll(filepath.Dir(name), 0o755))
	must(t, os.WriteFile(name, []byte(text), 0o600))
}

// doesItsJob uses the git-review on PATH: a blocker stops a commit, and its fix ships.
func doesItsJob(t *testing.T) {
	repo := project(t)
	git := func(line string, passes bool, says ...string) {
		t.Helper()
		run(t, append([]string{"git", "-C", repo.Dir}, strings.Fields(line)...), passes, says...)
	}
	git("review install", true, "The gate is live")
	repo.Write("notes.txt", "one\nBUG two\n")
	git("add notes.txt", true)
	git("commit -m two", false, "not reviewed")
	git("review --staged", false, "BUG two", "1 blocker")
	git("commit -m two", false, "blocker")
	repo.Write("notes.txt", "one\ntwo\n")
	git("add notes.txt", true)
	git("review --staged", true, "Passed")
	git("commit -m two", true)
	git("review check", true, "Passed")
	git("review --help", true, "GIT-REVIEW(1)", "git review checkpoint restore", "--staged")
}

func TestManPageIsSound(t *testing.T) {
	page := filepath.Join(isolate(t), "docs", "man", "git-review.1")
	if warnings := run(t, []string{"sh", "-c", `MANWIDTH=80 man --warnings=w -l "$0" >/dev/null`, page}, true); warnings != "" {
		t.Error(warnings)
	}
}
