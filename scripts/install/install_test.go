//go:build unix && external

// Package install_test installs the program as a user would, by install.sh and from the packages.
package install_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"gitreview/internal/gittest"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(name)
	must(t, err)
	return string(data)
}

// isolate gives the test an empty home but keeps Go's caches, and returns the top of the clone.
func isolate(t *testing.T) (top string) {
	for _, name := range []string{"GOCACHE", "GOMODCACHE", "GOENV"} {
		value, err := exec.Command("go", "env", name).Output()
		must(t, err)
		t.Setenv(name, strings.TrimSpace(string(value)))
	}
	gittest.Isolate(t)
	for _, name := range []string{"PREFIX", "MANPATH", "ZDOTDIR"} {
		t.Setenv(name, "")
		must(t, os.Unsetenv(name))
	}
	top, err := filepath.Abs("../..")
	must(t, err)
	return top
}

// run runs a command away from the clone, and checks its success and what it says.
func run(t *testing.T, argv []string, passes bool, says ...string) string {
	t.Helper()
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir = os.Getenv("HOME")
	out, err := cmd.CombinedOutput()
	if (err == nil) != passes {
		t.Fatalf("%q: %v\n%s", argv, err, out)
	}
	for _, text := range says {
		if !strings.Contains(string(out), text) {
			t.Fatalf("%q did not say %q:\n%s", argv, text, out)
		}
	}
	return string(out)
}

func program(t *testing.T, dir, name, body string) string {
	must(t, os.MkdirAll(dir, 0o755))
	must(t, os.WriteFile(filepath.Join(dir, name), []byte("#!/bin/sh\n"+body+"\n"), 0o755))
	return dir
}

func putFirst(t *testing.T, dir string) { t.Setenv("PATH", dir+":"+os.Getenv("PATH")) }

func TestFromTheClone(t *testing.T) {
	top := isolate(t)
	run(t, []string{filepath.Join(top, "install.sh")}, true, "Installed git-review ", "is not on PATH")
	putFirst(t, filepath.Join(os.Getenv("HOME"), ".local", "bin"))
	version := run(t, []string{"git", "--git-dir", filepath.Join(top, ".git"), "describe", "--tags", "--always"}, true)
	run(t, []string{"git", "review", "--version"}, true, "git-review "+strings.TrimSpace(version))
	completes(t, "fpath+=(~/.local/share/zsh/site-functions)")
	for _, shell := range []string{"bash-completion", "zsh", "fish/vendor_conf.d"} {
		must(t, os.RemoveAll(filepath.Join(os.Getenv("HOME"), ".local", "share", shell)))
	}
	printedScriptsWork(t)
}

// TestFromThisURL runs the docs' one line, which installs what is committed here.
func TestFromThisURL(t *testing.T) {
	top := isolate(t)
	line := regexp.MustCompile(`(?m)^git clone .*install\.sh$`).FindString(read(t, filepath.Join(top, "docs", "install.md")))
	t.Setenv("URL", "file://"+top)
	run(t, []string{"sh", "-c", line}, true, "Installed git-review ")
	must(t, os.RemoveAll(filepath.Join(os.Getenv("HOME"), "git-review-source")))
	putFirst(t, filepath.Join(os.Getenv("HOME"), ".local", "bin"))
	doesItsJob(t)
}

// source returns a tagged repository with a tiny program in git-review's place, and the command that installs from it.
func source(t *testing.T) (repo *gittest.Repo, install []string, bin string) {
	top := isolate(t)
	repo = gittest.New(t)
	repo.Write("go.mod", "module gitreview\n\ngo 1.26.0\n")
	repo.Write("cmd/git-review/main.go", "package main\n\nimport \"fmt\"\n\nvar version string\n\nfunc main() { fmt.Println(\"git-review\", version) }\n")
	for _, extra := range []string{"docs/man/git-review.1", "internal/completion/git-review.bash", "internal/completion/git-review.zsh", "internal/completion/git-review.fish"} {
		repo.Write(extra, read(t, filepath.Join(top, extra)))
	}
	repo.Commit("source")
	repo.Git("tag", "v1.2.3")
	prefix := filepath.Join(t.TempDir(), "it's here")
	t.Setenv("PREFIX", prefix)
	return repo, []string{"/bin/sh", filepath.Join(top, "install.sh"), "file://" + repo.Dir}, filepath.Join(prefix, "bin")
}

func TestFromAURL(t *testing.T) {
	repo, install, bin := source(t)
	_, advice, _ := strings.Cut(run(t, install, true, "git-review v1.2.3"), "profile: ")
	run(t, []string{"sh", "-c", advice + "\ngit review --version"}, true, "git-review v1.2.3")

	putFirst(t, bin)
	repo.Commit("next")
	repo.Git("tag", "v1.2.4")
	if out := run(t, install, true, "git-review v1.2.4"); strings.Contains(out, "install.sh:") {
		t.Errorf("a plain upgrade warned:\n%s", out)
	}

	repo.Write("cmd/git-review/main.go", "broken")
	repo.Commit("broken")
	run(t, install, false, "nothing was installed")
	run(t, []string{"git", "review", "--version"}, true, "git-review v1.2.4")
	if entries, _ := os.ReadDir(bin); len(entries) != 1 {
		t.Errorf("left behind: %v", entries)
	}
}

func TestUninstall(t *testing.T) {
	_, install, _ := source(t)
	uninstall, home := []string{install[0], install[1], "--uninstall"}, os.Getenv("HOME")
	run(t, uninstall, false, "set PREFIX as it was")

	t.Setenv("PREFIX", "")
	t.Setenv("XDG_DATA_HOME", filepath.Join(home, "data"))
	t.Setenv("MANPATH", t.TempDir())
	t.Setenv("SHELL", "/bin/zsh")
	run(t, install, true, "export MANPATH=", "fpath+=(")
	files := []string{"find", ".local", "data", "-type", "f", "-name", "*git-review*"}
	run(t, files, true, ".local/share/man/man1/git-review.1", "data/bash-completion/completions/git-review", "data/fish/vendor_conf.d/git-review.fish")
	run(t, uninstall, true, "Removed ")
	if left := run(t, files, true); left != "" {
		t.Errorf("left behind: %s", left)
	}
}

func TestAnotherGitReview(t *testing.T) {
	repo, install, bin := source(t)
	program(t, bin, "git-review", "echo gerrit")
	run(t, install, false, "is another program")
	run(t, []string{install[0], install[1], "--uninstall"}, false, "is another program")
	run(t, []string{filepath.Join(bin, "git-review")}, true, "gerrit")
	must(t, os.RemoveAll(bin))

	onPath := program(t, t.TempDir(), "git-review", "echo gerrit")
	putFirst(t, onPath+":"+bin)
	repo.Git("config", "--global", "alias.review", "log")
	run(t, install, true, "will run "+onPath, "alias review")

	// Cloning needs nothing from git's own folder but git itself.
	git, err := exec.LookPath("git")
	must(t, err)
	execPath := program(t, program(t, t.TempDir(), "git-review", "echo gerrit"), "git-upload-pack", "exec "+git+` upload-pack "$@"`)
	t.Setenv("GIT_EXEC_PATH", execPath)
	run(t, install, true, "will run "+execPath)
}

func TestClearErrors(t *testing.T) {
	_, install, _ := source(t)
	run(t, []string{install[0], install[1], "--upload-pack=x"}, false, "usage:")
	run(t, []string{install[0], install[1], filepath.Join(t.TempDir(), "nowhere")}, false, "the clone failed")

	goTool, err := exec.LookPath("go")
	must(t, err)
	putFirst(t, program(t, t.TempDir(), "go", `[ "$1" = version ] && echo go version go1.9.7 linux/amd64 || exec `+goTool+` "$@"`))
	run(t, install, false, "Go 1.9.7 is too old")

	awk, err := exec.LookPath("awk")
	must(t, err)
	tools := program(t, t.TempDir(), "awk", "exec "+awk+` "$@"`)
	t.Setenv("PATH", tools)
	run(t, install, false, "git is not on PATH")
	program(t, tools, "git", "echo 'git version 2.9.1 (Apple Git-1)'")
	run(t, install, false, "git 2.9.1 is too old")
	program(t, tools, "git", "echo git version 3.0.0")
	run(t, install, false, "Go is not on PATH")
}
