//go:build unix

package hooks

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"gitreview/internal/fault"
)

func TestInstallGatesEveryWorktree(t *testing.T) {
	f := newFixture(t)
	f.status("there is no pre-commit hook")
	linked := f.worktree()
	linked.install("installed installed")
	f.install("unchanged unchanged")
	for _, w := range []fixture{f, linked} {
		if s := w.status(""); s.Own != "" || s.Manager != "" {
			t.Errorf("got %+v", s)
		}
		w.commit(true, gate1, gate2)
	}
	t.Setenv("REFUSE", preCommit)
	f.commit(false, gate1)
	t.Setenv("REFUSE", commitMsg)
	f.commit(false, gate1, gate2)
	f.uninstall("removed removed")
	f.uninstall("absent absent")
	f.commit(true)
}

func TestFromASubdirectoryBehindALink(t *testing.T) {
	f := newFixture(t)
	f.Write("a/b/file", "")
	alias := filepath.Join(t.TempDir(), "alias")
	must(t, os.Symlink(f.abs("a/b"), alias))
	t.Chdir(alias)
	report, err := Install(".", Options{Binary: f.binary})
	f.did(report, err, "installed installed")
	f.commit(true, gate1, gate2)
}

func TestGitIsTheParent(t *testing.T) {
	f := newFixture(t)
	f.script(".git/hooks/commit-msg", shebang)
	f.install("installed chained")
	f.standIn(`echo $PPID "${GIT_REVIEW_STAGED-}" >>"$LOG"`)
	f.sh(`git commit -q --allow-empty -m x & wait $!; [ "$(uniq "$LOG")" = "$! " ]`)
}

func TestAMissingBinaryRefuses(t *testing.T) {
	f := newFixture(t)
	f.install("installed installed")
	moved := filepath.Join(t.TempDir(), "git-review")
	must(t, os.Rename(f.binary, moved))
	f.status("which is gone")
	if out := f.commit(false); !strings.HasPrefix(out, "git-review is missing") || strings.Contains(out, "\n") {
		t.Errorf("said %q", out)
	}
	f.binary = moved
	f.addToPath()
	f.status("")
	f.commit(true, gate1, gate2)
	f.install("updated updated")
}

func TestInstallMendsShims(t *testing.T) {
	f := newFixture(t)
	f.install("installed installed")
	f.sh("chmod -x .git/hooks/pre-commit")
	f.status("not executable")
	f.install("updated unchanged")
	f.sh("rm .git/hooks/commit-msg")
	f.status("there is no commit-msg hook")
	f.install("unchanged installed")
	f.status("")
}

func TestBadOptions(t *testing.T) {
	f := newFixture(t)
	for _, o := range []Options{{}, {Binary: "git-review"}, {Binary: "/a\nb"}, {Binary: f.binary, Extra: []string{"../config"}}} {
		if _, err := Install(f.Dir, o); err == nil || fault.KindOf(err) != fault.Usage {
			t.Errorf("Install(%+v) = %v", o, err)
		}
	}
	if _, err := Inspect(t.TempDir()); err == nil || fault.KindOf(err) != fault.Usage {
		t.Errorf("outside a repository: %v", err)
	}
}

func TestAnEarlierHookRunsFirstAndComesBack(t *testing.T) {
	const report = `echo "own $(basename "$0") $(cat "$(dirname "$0")/helper") ${1##*/}" >>"$LOG"; [ -z "${VETO-}" ]` + "\n"
	for name, setUp := range map[string]func(fixture){
		"script":     func(f fixture) { f.script(".git/hooks/commit-msg", shebang+report) },
		"no shebang": func(f fixture) { f.script(".git/hooks/commit-msg", report) },
		"options":    func(f fixture) { f.script(".git/hooks/commit-msg", "#!/bin/sh -e\n"+report+"true\n") },
		"run as main": func(f fixture) {
			f.script(".git/hooks/commit-msg", "#!/usr/bin/env bash\n[[ ${BASH_SOURCE[0]} == \"$0\" ]] || exit 0\n"+report)
		},
		"runs itself": func(f fixture) {
			f.script(".git/hooks/commit-msg", shebang+`[ -n "$AGAIN" ] || AGAIN=1 exec sh "$0" "$@"`+"\n"+report)
		},
		"relative link": func(f fixture) {
			f.script("scripts/dispatch", shebang+report)
			f.sh("ln -s ../../scripts/dispatch .git/hooks/commit-msg")
		},
		"finds a folder": func(f fixture) {
			f.script(".git/hooks/commit-msg", shebang+`for h in $(find "$0.d" -type f); do . "$h" || exit; done`)
			f.script(".git/hooks/commit-msg.d/one", report)
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.script(".git/hooks/helper", "helped")
			setUp(f)
			before := f.describe(".git/hooks")
			f.install("installed chained")
			f.install("unchanged unchanged")
			const own = "own commit-msg helped COMMIT_EDITMSG"
			f.commit(true, gate1, own, gate2)
			f.worktree().commit(true, gate1, own, gate2)
			t.Setenv("VETO", "1")
			f.commit(false, gate1, own)
			f.uninstall("removed restored")
			if after := f.describe(".git/hooks"); after != before || exists(f.abs(".git/hooks"+linksSuffix)) {
				t.Errorf("before:\n%s\nafter:\n%s", before, after)
			}
		})
	}
}

func TestABinaryHookKeepsItsVeto(t *testing.T) {
	f := newFixture(t)
	f.sh(`mkdir .git/hooks; cp /usr/bin/false .git/hooks/pre-commit || cp /bin/false .git/hooks/pre-commit`)
	f.install("chained installed")
	f.commit(false)
}

func TestADisabledHookStaysDisabled(t *testing.T) {
	f := newFixture(t)
	f.Write(".git/hooks/pre-commit", shebang+"exit 1\n")
	f.sh("ln -s missing .git/hooks/commit-msg")
	before := f.describe(".git/hooks")
	f.install("chained chained")
	f.commit(true, gate1, gate2)
	f.uninstall("restored restored")
	if after := f.describe(".git/hooks"); after != before {
		t.Errorf("before:\n%s\nafter:\n%s", before, after)
	}
}

func TestTheGateLearnsWhatWasStagedBeforeAFormatter(t *testing.T) {
	f := newFixture(t)
	f.script(".git/hooks/pre-commit", shebang+"echo formatted >a; git add a\n")
	f.install("chained installed")
	if own := f.status("").Own; own != ".git/hooks/before-review-1.pre-commit" {
		t.Errorf("Own = %q", own)
	}
	f.standIn(`[ "$2" != pre-commit ] || git show "$GIT_REVIEW_STAGED:a" :a >>"$LOG"`)
	f.Write("a", "staged\n")
	f.Git("add", "a")
	f.commit(true, "staged", "formatted")
	f.Write("a", "edited\n")
	f.expect([]string{"commit", "--allow-empty", "-am", "x"}, true, "edited", "formatted")
}

func TestStdinReachesBothHooks(t *testing.T) {
	f := newFixture(t)
	const logInput = `while read -r ref rest; do echo "${0##*/} $1 $ref" >>"$LOG"; done`
	f.script(".git/hooks/pre-push", shebang+logInput)
	f.install("installed installed chained", "pre-push")
	f.standIn(logInput)
	f.sh(`git init -q --bare .git/remote; git remote add origin .git/remote; git branch 'z$HOME'`)
	push := []string{"push", "--all", "origin"}
	f.expect(push, true, "pre-push origin refs/heads/main", "pre-push origin refs/heads/z$HOME",
		"git-review hook refs/heads/main", "git-review hook refs/heads/z$HOME")
	f.expect(push, true)
	f.uninstall("removed removed restored")
}

func logging(name, then string) string { return shebang + "echo " + name + ` >>"$LOG"` + "\n" + then }

func TestAnotherToolReplacesTheShim(t *testing.T) {
	f := newFixture(t)
	f.script(".git/hooks/pre-commit", logging("first", ""))
	f.install("chained installed")
	for range 2 {
		f.script(".git/hooks/pre-commit", logging("second", ""))
		f.status("is not git-review's hook")
		f.install("chained unchanged")
		f.commit(true, "second", gate1, gate2)
	}
	f.uninstall("restored left removed")
	f.commit(true, "second")
	if readText(f.abs(".git/hooks/before-review-1.pre-commit")) != logging("first", "") {
		t.Error("the first hook is lost")
	}
}

func TestAnotherToolMovesTheShimAsideAndCallsIt(t *testing.T) {
	for _, aside := range []string{"pre-commit.old", "pre-commit.d/old"} {
		f := newFixture(t)
		f.script(".git/hooks/pre-commit", logging("first", ""))
		f.install("chained installed")
		f.sh("cd .git/hooks; mkdir pre-commit.d; mv pre-commit " + aside)
		f.script(".git/hooks/pre-commit", logging("tool", `"$(dirname "$0")/`+aside+`"`))
		f.commit(true, "tool", "first", gate1, gate2)
		f.install("chained unchanged")
		f.commit(true, "tool", "first", gate1, gate2)
		f.uninstall("restored restored removed")
		f.commit(true, "tool", "first")
	}
}

func TestAToolThatIsAlsoTheSavedHookDoesNotLoop(t *testing.T) {
	f := newFixture(t)
	tool := logging("tool", `[ ! -x "$0.old" ] && [ ! -x .git/hooks/pre-commit.old ] || .git/hooks/pre-commit.old`)
	f.script(".git/hooks/pre-commit", tool)
	f.install("chained installed")
	f.sh("mv .git/hooks/pre-commit .git/hooks/pre-commit.old")
	f.script(".git/hooks/pre-commit", tool)
	f.commit(true, "tool", "tool", gate1, gate2)
	f.install("chained unchanged")
	f.commit(true, "tool", gate1, gate2)
	f.uninstall("restored removed removed")
	f.commit(true, "tool")
}

func TestAnEditedShimIsTheUsers(t *testing.T) {
	f := newFixture(t)
	f.install("installed installed")
	edited := strings.Replace(readText(f.abs(".git/hooks/pre-commit")), shebang, logging("edit", ""), 1)
	f.script(".git/hooks/pre-commit", edited)
	f.status("")
	f.install("present unchanged")
	f.commit(true, "edit", gate1, gate2)
	f.uninstall("left removed")
	if readText(f.abs(".git/hooks/pre-commit")) != edited {
		t.Error("the edit is lost")
	}
}

func TestAHookComesBackAfterItsShimWasDeleted(t *testing.T) {
	f := newFixture(t)
	f.script(".git/hooks/pre-commit", logging("own", ""))
	f.install("chained installed")
	f.sh("rm .git/hooks/pre-commit")
	f.uninstall("restored removed")
	f.commit(true, "own")
}

func TestParallelInstalls(t *testing.T) {
	f := newFixture(t)
	f.script(".git/hooks/pre-commit", logging("own", ""))
	var installs sync.WaitGroup
	for range 8 {
		installs.Go(func() {
			if _, err := Install(f.Dir, Options{Binary: f.binary}); err != nil {
				t.Error(err)
			}
		})
	}
	installs.Wait()
	f.commit(true, "own", gate1, gate2)
	f.uninstall("restored removed")
}
