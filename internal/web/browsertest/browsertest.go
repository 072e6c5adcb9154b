//go:build external

// Package browsertest drives pages in real Chromium, for tests tagged external.
//
// It needs chromium on PATH, and the node_modules/.bin of an installation of axe-core; .ci/run provides both.
// A test fails at its end if the page threw an exception, broke its content policy or opened a dialog.
package browsertest

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"gitreview/internal/browser"
)

// patience is how long any one step may take.
const patience = 30 * time.Second

// Browser is one tab of a new Chromium. Any step that fails ends the test.
type Browser struct {
	Context context.Context // for chromedp's own functions

	t testing.TB
}

// New starts Chromium at desktop width, in the light scheme. It can resolve no host name but localhost.
func New(t testing.TB) *Browser {
	t.Helper()
	program, err := browser.Find("")
	if err != nil {
		t.Fatal(err)
	}
	ctx, stop, err := browser.Start(context.Background(), program, "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(stop)
	b := &Browser{Context: ctx, t: t}
	b.watch()
	b.Look(Desktop, Light)
	return b
}

func (b *Browser) watch() {
	ctx, stop := context.WithCancel(b.Context)
	messages, dialogs := chromedp.Console(ctx), chromedp.Events(ctx, page.JavascriptDialogOpening)
	var watchers sync.WaitGroup
	watchers.Go(func() {
		for m, err := range messages {
			if err == nil && (m.IsException() || strings.Contains(m.Text, "Content Security Policy")) {
				b.t.Errorf("the page's console: %s", m.Text)
			}
		}
	})
	watchers.Go(func() {
		for dialog, err := range dialogs {
			if err == nil {
				b.t.Errorf("the page opened a dialog: %s", dialog.Message)
			}
		}
	})
	b.t.Cleanup(func() { stop(); watchers.Wait() })
}

// Run runs one of chromedp's actions.
func Run[T any](b *Browser, what string, action chromedp.Action[T]) T {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.Context, patience)
	defer cancel()
	result, err := chromedp.Run(ctx, action)
	if err != nil {
		b.t.Fatalf("%s: %v", what, err)
	}
	return result
}

// Eval returns the value of a JavaScript expression, awaited if it is a promise.
func Eval[T any](b *Browser, expression string) T {
	b.t.Helper()
	return Run(b, "evaluate", chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
}

// Go loads a page.
func (b *Browser) Go(url string) {
	b.t.Helper()
	Run(b, "load "+url, chromedp.Navigate(url))
}

// Click clicks what a CSS selector names, once it has stood still for a moment with nothing on top of it. A click
// goes to a point, so one made while the page rearranges itself would land on something else.
func (b *Browser) Click(selector string) {
	b.t.Helper()
	b.Wait(fmt.Sprintf(`(() => {
		const element = document.querySelector(%q);
		element.scrollIntoViewIfNeeded();
		const box = element.getClientRects()[0], place = JSON.stringify(box), top = document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
		if (element.place != place) Object.assign(element, { place, since: performance.now() });
		if (performance.now() - element.since < 120 || !element.contains(top) && !top.contains(element)) return false;
		return delete element.place;
	})()`, selector))
	Run(b, "click "+selector, chromedp.Click(chromedp.CSS(selector)))
}

// Type types into what a CSS selector names, once it is visible.
func (b *Browser) Type(selector, text string) {
	b.t.Helper()
	Run(b, "type into "+selector, chromedp.SendKeys(chromedp.CSS(selector), text))
}

// Press presses keys, wherever the focus is. As on a real keyboard, a key whose keydown is prevented types nothing.
func (b *Browser) Press(keys string) {
	b.t.Helper()
	for _, key := range keys {
		events := kb.Encode(key)
		down, up := events[0], events[len(events)-1]
		down.Text = events[1].Text // chromedp would send the character by itself
		for _, event := range []*input.DispatchKeyEventParams{down, up} {
			if _, err := chromedp.Call(b.Context, input.DispatchKeyEvent, *event); err != nil {
				b.t.Fatalf("press %s: %v", keys, err)
			}
		}
	}
}

// Wait returns once a JavaScript expression is true. It outlasts a change of page.
func (b *Browser) Wait(expression string) {
	b.t.Helper()
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if done, _ := chromedp.Run(b.Context, chromedp.Evaluate[bool]("Boolean("+expression+")")); done {
			return
		}
	}
	b.t.Fatalf("never true: %s\nthe page says:\n%s", expression, Eval[string](b, "document.body.innerText"))
}

// WaitText returns once something that a CSS selector names holds the text.
func (b *Browser) WaitText(selector, text string) {
	b.t.Helper()
	b.Wait(fmt.Sprintf("[...document.querySelectorAll(%q)].some(e => e.textContent.includes(%q))", selector, text))
}

// Size is a window's, in CSS pixels.
type Size struct{ Width, Height int64 }

// The sizes that every page must suit.
var (
	Desktop = Size{1280, 800}
	Phone   = Size{390, 844}
)

// The colour schemes.
const (
	Light = "light"
	Dark  = "dark"
)

// Look sets the window's size and the colour scheme.
func (b *Browser) Look(size Size, scheme string) {
	b.t.Helper()
	Run(b, "set the size", chromedp.EmulateViewport(size.Width, size.Height))
	media := emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}}
	if _, err := chromedp.Call(b.Context, emulation.SetEmulatedMedia, media); err != nil {
		b.t.Fatal(err)
	}
}

// Screenshot saves the window, or the whole page, as a PNG.
func (b *Browser) Screenshot(file string, whole bool) {
	b.t.Helper()
	action := chromedp.CaptureScreenshot()
	if whole {
		action = chromedp.FullScreenshot(100)
	}
	if err := os.WriteFile(file, Run(b, "take a screenshot", action), 0o644); err != nil {
		b.t.Fatal(err)
	}
}

// Accessible fails the test for each serious or critical violation that axe-core finds, and if the page scrolls sideways.
// It tries a light desktop and a dark phone, and leaves the first.
func (b *Browser) Accessible() {
	b.t.Helper()
	Eval[bool](b, b.axe()+";true")
	audit := func(size Size, scheme string) {
		b.t.Helper()
		b.Look(size, scheme)
		for _, problem := range Eval[[]string](b, `axe.run({resultTypes: ["violations"], preload: false}).then(r => r.violations
			.filter(v => v.impact == "serious" || v.impact == "critical")
			.map(v => v.id + ": " + v.nodes[0].html + "\n" + v.nodes[0].failureSummary)
			.concat(document.documentElement.scrollWidth > innerWidth ? ["the page scrolls sideways"] : []))`) {
			b.t.Errorf("%s, %s, %d wide: %s", Eval[string](b, "location.pathname"), scheme, size.Width, problem)
		}
	}
	audit(Phone, Dark)
	audit(Desktop, Light)
}

// axe returns the source of axe-core, which has no program of its own to find on PATH.
func (b *Browser) axe() string {
	b.t.Helper()
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		if source, err := os.ReadFile(filepath.Join(dir, "..", "axe-core", "axe.min.js")); err == nil {
			return string(source)
		}
	}
	b.t.Fatal("axe-core is missing; install it with npm, and put that node_modules/.bin on PATH")
	return ""
}
