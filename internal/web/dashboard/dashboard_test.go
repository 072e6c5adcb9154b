package dashboard_test

import (
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"

	"gitreview/internal/config"
)

func TestShipStatusIsThatOfTheTasksBranch(t *testing.T) {
	f := newFixture(t)
	f.shows("/", "Nothing has been reviewed yet")
	f.blocked()
	for _, branch := range []string{"ready", "partly", "merged", "gone", "staged"} {
		f.Git("checkout", "-qb", branch, "main")
		f.Write(branch, "text\n")
		if f.review(0, "--task", "T-"+branch); branch != "staged" {
			f.Commit(branch)
		}
		if branch == "partly" {
			f.Write("unseen", "text\n")
			f.Commit("unseen")
		}
		if branch == "merged" {
			f.Git("branch", "-f", "main")
		}
	}
	f.Git("branch", "-D", "gone")
	f.shows("/", "Blocked work 1 open blocker", "Ready to ship T-ready", "Needs review T-partly", "Closed T-merged", "Closed T-gone", "Not committed T-staged")
	f.shows("/?status=ready", "T-ready", "!T-partly", "!work")
	f.shows("/?q=t-GONE", "T-gone", "!T-ready")
	f.shows("/task?name=T-partly", "unseen ✕ ✕ ✕ partly ✓ ✓ ✓", "git review --base main --task T-partly")
	f.shows("/task?name=T-staged", "of iteration 1", "staged ✓ ✓ ✓")

	f.Git("checkout", "-qf", "main")
	f.Write(config.PolicyPath, "[gate]\nno_such_key = 1\n")
	f.Commit("break the policy")
	f.shows("/?q=T-ready", "No verdict T-ready", "no_such_key")
}

func TestATaskShowsItsQARuns(t *testing.T) {
	f := newFixture(t)
	f.blocked()
	f.Write("docs/tests/qa.toml", "[sut.bot]\ncommand = [\"no-such-bot\"]\n")
	f.Write("docs/tests/suites/a.md", "## Case: it greets\nSend: /start\nExpect: Hello\n")
	f.run(3, "qa")
	f.shows("/task?name=work", "QA runs", "Bot: 0 passed, 0 failed, 1 blocked", "BLOCKED it greets docs/tests/suites/a.md:1")
}

func TestDecisionsVotesAndLinks(t *testing.T) {
	f := newFixture(t)
	id, iteration := f.blocked()
	f.shows(iteration, "<mark><span class=\"number\">20</span></mark>", "// BUG too high P1 BUG too high Blocker")
	f.post(400, "/decide", "decision=dismiss&reason=+&finding="+id)
	f.post(400, "/decide", "decision=erase&reason=x&finding="+id)
	f.post(303, "/decide", "decision=dismiss&reason=agreed&finding="+id)
	if via := f.run(0, "check").Get("dismissed.0.dismissal.via").String(); via != "dashboard" {
		t.Errorf("via %q", via)
	}
	f.shows("/findings?state=dismissed&q=high", "BUG too high")
	f.shows("/findings?role=security", "No findings")
	f.post(303, "/decide", "decision=reopen&finding="+id)
	f.run(1, "check")

	for _, vote := range []string{"useful", "not_useful", "none", "useful"} {
		f.post(303, "/vote", "vote="+vote+"&finding="+id)
		got := f.run(0, "stat").Get("total.findings")
		if got.Get("useful").Bool() != (vote == "useful") || got.Get("not_useful").Bool() != (vote == "not_useful") {
			t.Errorf("after %s: %s", vote, got)
		}
	}
	f.post(400, "/vote", "vote=maybe&finding="+id)
	f.post(400, "/vote", "vote=useful&finding=00000000")
	f.shows("/usage?by=role", "correctness1 of 1", "security0 of 0")

	for _, owner := range []struct{ form, page string }{{"task=work", "/"}, {"finding=" + id, "/finding?id=" + id}} {
		for _, bad := range []string{"javascript:alert(1)", "//example.com", "https://", "https://u:p@example.com", "https://example.com/a+b"} {
			f.post(400, "/link", owner.form+"&url="+bad)
		}
		for range 2 {
			f.post(303, "/link", owner.form+"&url=https://example.com/pull/7")
			f.shows(owner.page, "example.com · 7")
			f.post(303, "/link", owner.form+"&url=https://example.com/pull/7&remove=yes")
			f.shows(owner.page, "!example.com · 7")
		}
	}
	f.post(400, "/link", "task=other&url=https://example.com")
	f.run(1, "check")
}

func TestWhatADiffLeavesOut(t *testing.T) {
	f := newFixture(t)
	key := "ghp_" + "Zx81kQm47LpT0vBn35RsW9dYc26HjF8gAe4U"
	f.Write("old.go", "package a\n\nvar token = \""+key+"\"\nvar n = 1\n")
	f.Write("moved", strings.Repeat("a line that moves\n", 20))
	f.Commit("before")
	f.Git("branch", "-f", "main")
	f.Write("old.go", "package a\n\nvar token = \""+key+"\"\nvar n = 2\n")
	f.Git("mv", "moved", "renamed")
	f.Write("customers/list", "private words\n")
	f.Write("image", "\x00\x01")
	f.Write("long", strings.Repeat("x\n", 2500))
	f.Write("wide", strings.Repeat("x", 2100)+"\n")
	_, iteration := f.review(0)
	f.shows(iteration, "private words")
	f.Write(config.PolicyPath, "[review]\nnever_send = ['customers/**']\n")
	f.shows(iteration, "!"+key, "var n = 2", "!private words", "listed under never_send", "binary file", "500 more lines not shown", "100 more bytes", "moved → renamed")

	f.Git("reset", "-q", "--hard")
	f.Git("gc", "-q", "--prune=now")
	f.shows(iteration, "no longer in this repository")
	f.shows("/task?name=work", "no longer in this repository")

	f.Commit("policy")
	for i := range 60 {
		f.Write(fmt.Sprint("many/", i+100), fmt.Sprintln(i))
	}
	_, iteration = f.review(0)
	f.shows(iteration, "files 1 to 50 of 60", "!many/150")
	f.shows(iteration+"&from=50", "files 51 to 60 of 60", "many/150")
}

func TestATaskWhoseOnlyReviewWasIncomplete(t *testing.T) {
	f := newFixture(t)
	remote := t.TempDir()
	f.Git("init", "-q", "--bare", remote)
	f.Git("remote", "add", "origin", remote)
	f.Git("push", "-q", "origin", "main")
	f.script("review.security.sh", "exit 1")
	f.Write("a.go", "package a\n\nvar limit = 20 // BUG too high\n")
	_, attempt := f.review(1, "--task", "T-private")
	f.shows("/?status=incomplete", "Incomplete T-private", "mine:m1 failed as security", "0 iterations")
	f.shows("/task?name=T-private", "of the incomplete review", "BUG too high")
	f.Commit("raise the limit")
	f.shows("/?status=blocked", "Blocked T-private", "mine:m1 failed as security")
	f.shows("/findings?q=high", "BUG too high", "T-private")
	f.shows("/task?name=T-private", "Incomplete review", "1 failed", "BUG too high", "!Iteration 0")
	f.shows(attempt, "Incomplete review", "No model took its place", "BUG too high")
	f.post(303, "/link", "task=T-private&url=https://example.com/1")
	if f.run(1, "check", "T-private").Get("iterations").Int()+f.run(0, "task", "T-private").Get("iterations.#").Int() != 0 {
		t.Error("an attempt counts as an iteration")
	}

	f.Git("checkout", "-q", "main")
	f.script("review.security.sh", "true")
	f.Write("b", "text\n")
	f.review(0, "--task", "T-public")
	f.Commit("b")
	f.Git("push", "-q", "origin", "main")
	f.run(0, "sync")
	if shared := f.Git("-C", remote, "log", "-p", "--text", "refs/notes/git-review"); strings.Contains(shared, "T-private") || !strings.Contains(shared, "T-public") {
		t.Errorf("sync shared:\n%s", shared)
	}

	f.Git("checkout", "-q", "work")
	f.run(1, "--base", "main", "--task", "T-private")
	f.shows("/task?name=T-private", "Iteration 1", "!Incomplete review", "!did not complete")
}

func TestFailuresAndTranscripts(t *testing.T) {
	f := newFixture(t)
	f.Write("b", "text\n")
	f.review(3, "-m", "mine:die", "--role", "tests")
	f.script("review.m2.security.sh", `[ -e "$SCRIPTED/once" ] || { : >"$SCRIPTED/once"; echo Looks fine.; }`)
	_, iteration := f.review(0, "-m", "mine:die-2,mine:m2")
	f.shows(iteration, "Incomplete run", "mine:m2 filled the role when the review was run again", "the model crashed", "mine:m2 took over the role", "repaired its answer")
	f.shows(strings.Replace(iteration, "iteration", "transcript", 1)+"&call=1", "the model crashed", "### b")

	f.must(os.RemoveAll(config.StateDir()))
	f.shows(iteration, "No transcript here", "Unavailable → mine:m2 took over the role")
}

func TestUnknownAddresses(t *testing.T) {
	f := newFixture(t)
	_, iteration := f.blocked()
	for _, path := range []string{
		"/task", "/task?name=other", "/iteration?task=work&diff=HEAD", strings.Replace(iteration, "task=work", "task=other", 1),
		strings.Replace(iteration, "iteration", "transcript", 1) + "&call=99", "/finding?id=00000000", "/panel?id=../x", "/decide",
	} {
		if status, _ := f.send(http.MethodGet, path, nil); status != http.StatusNotFound {
			t.Errorf("%s: status %d", path, status)
		}
	}
	for _, path := range []string{"/?page=9", "/?page=-1", "/task?name=work&page=9", iteration + "&from=9", "/findings?page=9", "/panels?page=9", "/usage?days=x&by=y", "/search"} {
		f.shows(path)
	}
}
