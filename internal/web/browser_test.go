//go:build external

package web_test

import (
	"testing"

	"gitreview/internal/web"
	"gitreview/internal/web/browsertest"
)

func TestTwoServersInOneBrowser(t *testing.T) {
	first, second := serve(t, web.Options{}), serve(t, web.Options{})
	b := browsertest.New(t)
	b.Go(first.URL("/"))
	b.Go(second.URL("/"))
	b.Go(first.Origin())
	b.WaitText("main", "<b>")
	if status := browsertest.Eval[int](b, `fetch("/", {method: "POST"}).then(r => r.status)`); status != 200 {
		t.Errorf("the page's own write got %d", status)
	}
	browsertest.Eval[bool](b, `import("/assets/base.js").then(m => { m.live("/events", n => m.toast("n" + Math.min(n, 2))); return true })`)
	b.WaitText("#toast", "n2")
	b.Go(first.Origin() + "/nothing")
	b.WaitText("h1", "Not Found")
	b.Accessible()
}
