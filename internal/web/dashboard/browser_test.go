//go:build external

package dashboard_test

import (
	"encoding/json"
	"fmt"
	"net/url"
	"strings"
	"testing"

	"gitreview/internal/web/browsertest"
)

func (f *fixture) browser() *browsertest.Browser {
	b := browsertest.New(f.t)
	b.Go(f.server.URL("/"))
	return b
}

func TestDismissABlockerAndSeeCheckChange(t *testing.T) {
	f := newFixture(t)
	id, _ := f.blocked()
	f.run(1, "check")
	b := f.browser()
	b.Press("j\r")
	b.WaitText("#verdict", "Blocked")
	b.Wait(`document.readyState == "complete"`)
	b.Click("#dismiss-" + id + " summary")
	b.Type("#dismiss-"+id+" [name=reason]", "The limit was agreed.\r")
	b.WaitText("#verdict", "Ready to ship")
	if d := f.run(0, "check").Get("dismissed.0.dismissal"); d.Get("reason").String() != "The limit was agreed." || d.Get("via").String() != "dashboard" {
		t.Errorf("dismissal: %s", d)
	}
	b.Wait(fmt.Sprintf(`document.activeElement.parentElement.id == "finding-%s"`, id))

	b.Press("\r")
	b.Click("#useful-" + id)
	b.Wait(`document.activeElement.ariaPressed == "true"`)
	b.Click("#link-task-work summary")
	b.Type("#link-task-work [name=url]", "https://user@example.com/1\r")
	b.WaitText("#toast", "holds a user name")
	b.Press("\x1b")
	b.Click("[value=reopen]")
	b.WaitText("#verdict", "Blocked")
	f.run(1, "check")
}

func TestARunningReviewUpdatesLive(t *testing.T) {
	f := newFixture(t)
	b := f.browser()
	f.script("review.security.sh", `until [ -e "$SCRIPTED/go" ]; do sleep 0.05; done`)
	f.Write("b", "text\n")
	done := make(chan struct{})
	go func() {
		defer close(done)
		f.review(0)
	}()
	defer func() { f.script("go", ""); <-done }()
	b.WaitText("#running", "Reviewing work")
	b.Wait(`[...document.querySelectorAll("#running .badge")].map(e => e.textContent).sort().join() == "Answered,Answered,Asking"`)
	b.Accessible()
	f.script("go", "")
	b.WaitText("#refs .tasks", "Not committed")
	b.Wait(`!document.querySelector("#running > *")`)
}

// markup would show itself as an element, an attribute or a dialog. It has no space, so that it can name a task or a branch.
const markup = `"'></title></pre><img/src=x/onerror=alert(1)/data-evil><script/data-evil>alert(1)</script><b/data-evil>`

// Every page is reached by following links, from records that have markup in each field that a person or a model fills.
func TestEveryPageIsInertAndAccessible(t *testing.T) {
	f := newFixture(t)
	quoted, _ := json.Marshal(markup + "\n```\n" + markup + "\n```\n`" + markup + "` **" + markup + "** [x](javascript:alert(1)) \u202e")
	answer := func(name, text string) { f.script(name+".json", strings.ReplaceAll(text, "@", string(quoted))) }
	file, task := strings.ReplaceAll(markup, "/", "_")+".go", "<b>"+markup
	f.Git("checkout", "-qb", markup)
	f.Git("config", "user.name", `Name "&lt;b&gt;`)
	f.Write("a.go", "package a\n\nvar limit = f(`"+markup+"`, 10) // BUG "+markup+"\n")
	f.Write(file, "MEH "+markup+"\n")
	f.script("review.bad.sh", fmt.Sprintf("cat >&2 <<'END'\n%s\nEND\nexit 1", markup))
	answer("review.security", `{"findings":[{"title":@, "body":@, "fix":@, "evidence":@, "priority":2, "confidence":0.9, "file":"a.go", "line_start":1, "line_end":1}]}`)
	report, _ := f.review(1, "--task", task, "--prompt", markup, "-m", "mine:bad,mine:"+strings.ReplaceAll(markup, "/", "_"))
	f.Write("unseen"+file, "text\n")
	f.Commit(markup)
	advice := report.Get("findings.1.id").String()
	f.post(303, "/decide", url.Values{"decision": {"dismiss"}, "finding": {advice}, "reason": {markup}}.Encode())
	f.post(303, "/link", url.Values{"task": {task}, "url": {"https://example.com/?" + markup}}.Encode())

	for purpose, text := range map[string]string{
		"quorum":     `{"position":"clean", "answer":@, "citations":[{"file":@, "line_start":1, "line_end":1, "quote":@}, {"file":"a.go", "line_start":1, "line_end":1, "quote":"package a"}]}`,
		"moderate":   `{"verdict":"clean", "summary":@, "agreement":[@], "disagreement":[], "abstentions":[]}`,
		"refute":     `{"verdict":"stands", "reason":@, "citations":[]}`,
		"steer":      `{"decision":"stop", "reason":@, "focus":@}`,
		"synthesize": `{"recommendation":@, "ideas":[@], "tradeoffs":[@], "open_questions":[@]}`,
		"critique":   `{"stakes":"low", "issues":[{"severity":"minor", "problem":@, "fix":@}], "summary":@, "verdict":"approved"}`,
		"ask":        markup, "brainstorm": markup, "draft": markup,
	} {
		f.script(purpose+".sh", "cat <<'END'\n"+strings.ReplaceAll(text, "@", string(quoted))+"\nEND")
	}
	for _, args := range [][]string{{"ask"}, {"quorum", "--adversarial-check"}, {"brainstorm", "--rounds", "1"}, {"plan"}} {
		f.run(0, append(args, "--task", task, markup)...)
	}

	b := f.browser()
	queue, visits := []string{"/", "/search?q=" + url.QueryEscape(markup), "/?q=" + url.QueryEscape(markup), "/usage?by=seat"}, map[string]int{}
	for seen := map[string]bool{}; len(queue) > 0; queue = queue[1:] {
		address := queue[0]
		page, _, _ := strings.Cut(address, "?")
		if seen[address] || visits[page] >= 2 && page != "/panel" {
			continue
		}
		seen[address] = true
		b.Go(f.server.Origin() + address)
		if found := browsertest.Eval[string](b, `document.querySelector("[data-evil], main img, main b, main script, a[href^=javascript]")?.outerHTML ?? ""`); found != "" {
			t.Errorf("%s: %s", address, found)
		}
		text := browsertest.Eval[string](b, `document.querySelector("#refs").textContent`)
		if !strings.Contains(text, "onerror=alert(1)") && visits[page] == 0 || strings.Contains(text, "\u202e") {
			t.Errorf("%s does not show the markup as text:\n%s", address, text)
		}
		if visits[page]++; visits[page] == 1 || page == "/panel" {
			browsertest.Eval[bool](b, `document.querySelectorAll("details:not(.ask)").forEach(d => d.open = true), true`)
			b.Accessible()
		}
		queue = append(queue, browsertest.Eval[[]string](b, `[...document.links].filter(a => a.origin == location.origin).map(a => a.pathname + a.search)`)...)
	}
	for _, page := range strings.Fields("/ /task /iteration /transcript /findings /finding /usage /panels /panel /search") {
		if visits[page] == 0 {
			t.Errorf("%s was never reached", page)
		}
	}
}
