//go:build external

package specpage_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"gitreview/internal/spec"
	"gitreview/internal/web/browsertest"
	"gitreview/internal/web/specpage"
)

type reviewer struct {
	*browsertest.Browser
	t    *testing.T
	spec *spec.Spec
	url  string
}

func review(t *testing.T, name string, files map[string]string) reviewer {
	s := add(folder(t, files), name)
	r := reviewer{browsertest.New(t), t, s, serve(t, nil).URL(specpage.Path(s.ID))}
	r.load()
	return r
}

func (r reviewer) load() {
	r.Go(r.url)
	r.Wait(`document.querySelector("#document").dataset.images`)
}

// rangeOf is JavaScript for a promise of the range of a quote.
func rangeOf(quote string) string {
	return fmt.Sprintf(`import("/assets/text.js").then(m => {
		const start = m.article.textContent.indexOf(%q), span = {start, end: start + %[1]q.length}
		m.reveal(span)
		return m.rangeOf(span)
	})`, quote)
}

// drag selects a quote with the mouse.
func (r reviewer) drag(quote string) {
	at := browsertest.Eval[[]float64](r.Browser, rangeOf(quote)+`.then(range => {
		const boxes = [...range.getClientRects()].filter(b => b.width), a = boxes[0], z = boxes.at(-1)
		return [a.left + 1, a.top + a.height / 2, z.right - 1, z.top + z.height / 2]
	})`)
	browsertest.Run(r.Browser, "press", chromedp.MouseEvent(input.DispatchMouseEventTypeMousePressed, at[0], at[1], chromedp.ButtonLeft, chromedp.ClickCount(1)))
	browsertest.Run(r.Browser, "drag", chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, at[2], at[3], chromedp.ButtonLeft))
	browsertest.Run(r.Browser, "release", chromedp.MouseEvent(input.DispatchMouseEventTypeMouseReleased, at[2], at[3], chromedp.ButtonLeft, chromedp.ClickCount(1)))
}

func (r reviewer) write(text string) {
	r.Wait(`document.activeElement.localName == "textarea"`)
	r.Press(text)
}

func (r reviewer) save() {
	browsertest.Run(r.Browser, "save", chromedp.KeyEvent(kb.Enter, chromedp.KeyModifiers(kb.ModifierCtrl)))
	r.Wait(`document.activeElement.id == "document"`)
}

func (r reviewer) comment(quote, key, text string) {
	r.drag(quote)
	r.Press(key)
	r.write(text)
	r.save()
}

func (r reviewer) submit() (b spec.Batch) {
	r.Click("#submit")
	r.Wait(`document.querySelector("#submit").disabled`)
	check(spec.Await(r.t.Context(), r.spec, func(taken spec.Batch) error { b = taken; return nil }))
	return b
}

// edit saves as many editors do, by renaming a new file over the old.
func (r reviewer) edit(pairs ...string) {
	text := strings.NewReplacer(pairs...).Replace(string(must(os.ReadFile(r.spec.Path))))
	check(os.WriteFile(r.spec.Path+"~", []byte(text), 0o644))
	check(os.Rename(r.spec.Path+"~", r.spec.Path))
}

func (r reviewer) waitHighlight(kind, text string) {
	r.Wait(fmt.Sprintf(`[...CSS.highlights.get(%q)].some(range => range.toString() == %q)`, kind, text))
}

func (r reviewer) expect(b spec.Batch, want ...string) {
	r.t.Helper()
	var got []string
	for _, c := range b.Comments {
		got = append(got, fmt.Sprintf("%s %d-%d %s: %s", c.Kind, c.LineStart, c.LineEnd, c.Quote, c.Body))
	}
	if fmt.Sprintf("%q", got) != fmt.Sprintf("%q", want) {
		r.t.Fatalf("batch %d: %q\nwant %q", b.Batch, got, want)
	}
}

func TestSelectCommentSubmitReply(t *testing.T) {
	r := review(t, "uploads.md", nil)
	r.Wait(`document.querySelector("#document img").naturalWidth`)
	r.drag("part is retried up to three times before")
	r.Click("#comment")
	r.write("Why three?")
	r.Click(".active [value=question]")
	r.Accessible()
	r.Click(".active .save")
	r.WaitText("#submit", "1")
	r.comment("10,000\t422 at commit\nIdle", "c", "Cells")
	r.comment("nil {\n\t\treturn fmt", "c", "Code")
	b := r.submit()
	r.expect(b, "question 9-9 part is retried up to three times before: Why three?", "remark 18-19 10,000\t422 at commit\nIdle: Cells", "remark 25-26 nil {\n\t\treturn fmt: Code")

	card := func(i int) string { return fmt.Sprintf(`[data-id="%s"] `, b.Comments[i].ID) }
	must(r.spec.Answer(b.Comments[0].ID, "author", "Habit.", false))
	r.WaitText(card(0)+".message", "Habit.")
	r.Click(card(0) + ".reply")
	r.write("Make it five.")
	r.save()
	r.Click(card(1) + ".edit")
	r.write(", edited")
	r.save()
	r.Click(card(2) + ".resolve")
	r.WaitText("#closed", "1 resolved")
	r.expect(r.submit(), "question 9-9 part is retried up to three times before: Why three?", "remark 18-19 10,000\t422 at commit\nIdle: Cells, edited")
	r.WaitText(card(1), "Submitted")
	r.Click(card(1) + ".delete")
	r.WaitText(card(1)+".delete", "Really")
	r.Click(card(1) + ".delete")
	r.WaitText("#count", "1")
	r.Click("#closed summary")
	r.Accessible()
	r.Click(card(2) + ".resolve")
	r.WaitText("#count", "2")
	r.Click(".brand")
	r.WaitText(".specs", "2 open")
	r.Accessible()
}

func TestADraftSurvivesReloadsAndEdits(t *testing.T) {
	r := review(t, "uploads.md", nil)
	r.comment("its parts are deleted", "c", "Too soon")
	r.drag("retried up to three times")
	r.Press("q")
	r.write("Half a")
	r.load()
	r.Wait(`document.querySelector("form:not([hidden]) textarea").value == "Half a"`)
	r.Wait(`localStorage.length == 0`) // the server has it now, so another browser would too
	r.load()
	r.Click("form:not([hidden]) textarea")
	r.write(" thought")

	r.edit("## Protocol", "New text.\n\n## Protocol", "three", "five", "| Idle session | 24 hours | its parts are deleted |\n", "")
	r.waitHighlight("question", "retried up to five times")
	r.WaitText("[data-outdated] .quote", "its parts are deleted")
	check(os.Rename(r.spec.Path, r.spec.Path+".away"))
	r.WaitText("#problem:not([hidden])", "does not exist")
	r.Accessible()
	check(os.Rename(r.spec.Path+".away", r.spec.Path))
	r.Wait(`document.querySelector("#problem").hidden`)
	r.write(", fin")
	r.Click("#submit") // it asks first, and goes on asking while the draft is stored
	r.Wait(`localStorage.length == 0`)
	r.WaitText("#submit", "Leave drafts out?")
	r.Click("form:not([hidden]) textarea")
	r.write(kb.End + "ished")
	r.save()
	r.expect(r.submit(), "remark 0-0 its parts are deleted: Too soon", "question 11-11 retried up to three times: Half a thought, finished")
}

func TestACommentBegunWithTheServerDownSurvivesAReload(t *testing.T) {
	r := review(t, "a.md", map[string]string{"a.md": "One here.\n\nTwo there.\n"})
	for quote, text := range map[string]string{"Two there": "Moved", "One here": "Gone"} {
		browsertest.Eval[bool](r.Browser, `window.fetch = () => Promise.reject(new TypeError("down")), true`)
		r.drag(quote)
		r.Press("c")
		r.WaitText("#toast", "cannot be reached")
		r.write(text)
	}
	r.Go("about:blank")
	r.edit("One here.", "Something else entirely.")
	r.load()
	r.Wait(`localStorage.length == 0`)
	for range 2 {
		r.Click("form:not([hidden]) textarea")
		r.save()
	}
	r.waitHighlight("remark", "Two there")
	r.WaitText(".body", "“One here”\n\nGone")
	r.WaitText("#submit", "2")
}

func TestTwoTabsLoseNoText(t *testing.T) {
	const editor = `document.querySelector("form:not([hidden]) textarea")?.value`
	a := review(t, "uploads.md", nil)
	a.Click("#general")
	a.write("start")
	a.Wait(`localStorage.length == 0`)
	b := reviewer{browsertest.New(t), t, a.spec, a.url}
	b.load()
	a.write(" and more")
	b.Wait(editor + ` == "start and more"`)

	b.holdRequests()
	b.Click("form:not([hidden]) textarea")
	b.write(" from B")
	b.Click(".save")
	a.write(" from A")
	a.Wait(`localStorage.length == 0`)
	browsertest.Eval[bool](b.Browser, `release(), true`)
	a.WaitText(".body", "start and more from B")
	a.load()
	a.Wait(editor + ` == "start and more from A"`)
}

// holdRequests delays the page's requests until it calls release().
func (r reviewer) holdRequests() {
	browsertest.Eval[bool](r.Browser, `{
		const real = fetch, held = new Promise(resolve => window.release = resolve)
		window.fetch = (...request) => held.then(() => real(...request))
	} true`)
}

func TestTheEditorGetsTheVeryNextKey(t *testing.T) {
	r := review(t, "a.md", map[string]string{"a.md": "One here.\n"})
	r.holdRequests()
	r.Press("jcquick job")
	r.Wait(`document.activeElement.value == "quick job"`)
	browsertest.Eval[bool](r.Browser, `release(), true`)
	r.save()
	r.expect(r.submit(), "remark 1-1 One here.: quick job")
}

func TestALongSpecComesInParts(t *testing.T) {
	var text strings.Builder
	for n := range 1500 {
		fmt.Fprintf(&text, "## Section %d\n\nRule %[1]d holds. %s\n\n", n, strings.Repeat("More words. ", 8))
	}
	r := review(t, "a.md", map[string]string{"a.md": text.String()})
	r.Wait(`document.querySelectorAll(".part").length > 10`)
	r.comment("Rule 1000 holds", "c", "Far down")
	r.WaitText("#outline [aria-current]", "Section 99")
	r.edit("Rule 3 holds", "Rule 3 fails", "Rule 1002 holds", "Rule 1002 fails")
	r.Wait(`document.querySelectorAll("p.fresh").length == 2 && document.querySelectorAll(".fresh").length == 2`)
	r.WaitText("#outline [aria-current]", "Section 99")
	r.Click(`#outline [href="#md-section-500"]`)
	r.WaitText("#outline [aria-current]", "Section 500")
	r.expect(r.submit(), "remark 4003-4003 Rule 1000 holds: Far down")
}

func TestKeyboardAndTouch(t *testing.T) {
	r := review(t, "a.md", map[string]string{"a.md": "# 🙂 Title\n\nOne here. Two *over* there. Three.\n\nTap this.\n"})
	r.Press("jjllwWq")
	r.write("By key")
	r.save()
	r.Press("n")
	r.Wait(`document.activeElement.matches(".thread")`)

	browsertest.Run(r.Browser, "be a phone", chromedp.EmulateViewport(390, 844, chromedp.EmulateTouch, chromedp.EmulateMobile))
	r.Press(kb.Escape)
	browsertest.Eval[bool](r.Browser, rangeOf("Tap this")+`.then(range => (getSelection().addRange(range), true))`)
	r.Wait(`!document.querySelector("#comment").hidden`)
	at := browsertest.Eval[[]float64](r.Browser, `(b => [b.left + 20, b.top + 20])(document.querySelector("#comment").getBoundingClientRect())`)
	must(chromedp.Call(r.Context, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: "touchStart", TouchPoints: []*input.TouchPoint{{X: at[0], Y: at[1]}}}))
	must(chromedp.Call(r.Context, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: "touchEnd", TouchPoints: []*input.TouchPoint{}}))
	r.write("By touch")
	r.save()
	r.expect(r.submit(), "question 3-3 Two over: By key", "remark 5-5 Tap this: By touch")
}

func TestMarkupStaysInert(t *testing.T) {
	const markup = `<img src=x onerror=alert(1) class=live><script class=live>alert(2)</script>`
	const name = `<i class=live>.md`
	r := review(t, name, map[string]string{
		name: "# " + markup + "\n\n" + markup + "\n\n| " + markup + " |\n|-|\n\n```" + markup + "\n" + markup + "\n```\n\n" +
			"[press](javascript:alert(3)) ![" + markup + "](active.svg) ![remote](http://localhost/remote.png)\n",
		"active.svg": `<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><script>document.documentElement.id = "ran"</script></svg>`,
	})
	q := strconv.Quote(markup)
	must(r.spec.Import(strings.NewReader(`{"comments":[{"id":"a","quote":` + q + `,"body":` + q + `,"replies":[{"author":` + q + `,"body":` + q + `}]}]}`)))
	r.WaitText(".message strong", markup)
	r.Click("#general")
	r.write("</textarea>" + markup)
	r.load()
	r.edit("press", "push "+markup)
	r.WaitText(".unlinked", "push")
	r.Click(".unlinked")
	for _, field := range []string{"h1", "#outline", "th", ".quote", ".body", ".message p"} {
		r.WaitText(field, markup)
	}
	r.Wait(`!document.querySelector(".live, #document script, a[href^=javascript]") && document.querySelectorAll("#document img").length == 1`)
	r.Accessible()
	svg := browsertest.Eval[string](r.Browser, `document.querySelector("#document img").src`)
	r.Click(".brand")
	r.WaitText(".specs", name)
	r.Go(svg)
	r.Wait(`document.documentElement.localName == "svg" && document.documentElement.id == ""`)
}

// TestAReviewInProgress saves the manual's pictures in the folder that $SCREENSHOTS names, if any.
func TestAReviewInProgress(t *testing.T) {
	r := review(t, "uploads.md", nil)
	shoot := func(name string) {
		if dir := os.Getenv("SCREENSHOTS"); dir != "" {
			r.Wait(`!document.querySelector("#toast").textContent && !document.getAnimations().length`)
			r.Screenshot(filepath.Join(dir, name), false)
		}
	}
	r.Look(browsertest.Size{Width: 1360, Height: 860}, browsertest.Light)
	r.comment("retried up to three times", "q", "Is three enough on a mobile network?")
	id := r.submit().Comments[0].ID
	r.edit("three times", "five times")
	must(r.spec.Answer(id, "author", "It is not. Raised to five.", false))
	r.WaitText(".drift", "Text changed")
	r.WaitText(".status", "Answered")
	r.comment("sends parts in any order", "c", "Say whether parts may be sent in parallel.")
	r.drag("24 hours")
	r.Press("c")
	r.write("A laptop closed on Friday loses its upload.")
	browsertest.Eval[bool](r.Browser, `scrollTo(0, 0), true`)
	shoot("spec.png")
	r.Look(browsertest.Phone, browsertest.Dark)
	r.Press(kb.Escape + "nn")
	r.WaitText(".active", "Raised to five")
	shoot("spec-phone.png")
	r.Accessible()
}
