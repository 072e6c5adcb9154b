//go:build external

package pixels_test

import (
	"fmt"
	"image/jpeg"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/rogpeppe/go-internal/txtar"

	"gitreview/internal/picture"
	"gitreview/internal/visual/pixels"
	"gitreview/internal/web/browsertest"
)

// TestScreenshots has Chromium take each page of testdata as a desktop and as a phone of double density. With -v it
// prints the rates that docs/visual.md states. Each is also taken as a JPEG or a WebP, which must count as no change.
func TestScreenshots(t *testing.T) {
	for _, set := range []string{"tuning", "unseen"} {
		t.Run(set, func(t *testing.T) {
			archive, err := txtar.ParseFile(filepath.Join("testdata", set+".txtar"))
			if err != nil {
				t.Fatal(err)
			}
			b, tally := browsertest.New(t), map[string]int{}
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				for _, f := range archive.Files {
					if r.URL.Path == "/"+f.Name {
						_, _ = fmt.Fprintf(w, `<!doctype html><meta charset="utf-8">%s`, f.Data)
					}
				}
			}))
			defer server.Close()
			for _, view := range []struct {
				size    browsertest.Size
				density float64
				lossy   page.CaptureScreenshotFormat
			}{{browsertest.Desktop, 1, "jpeg"}, {browsertest.Phone, 2, "webp"}} {
				browsertest.Run(b, "set the size", chromedp.EmulateViewport(view.size.Width, view.size.Height, chromedp.EmulateScale(view.density)))
				for _, f := range archive.Files {
					b.Go(server.URL + "/" + f.Name)
					name, exact, lossy := fmt.Sprint(f.Name, "@", view.size.Width), take(t, b, "png"), take(t, b, view.lossy)
					tally["png   "+path.Dir(name)+": "+judge(t, name, exact)]++
					tally["lossy "+path.Dir(name)+": "+judge(t, name+" (lossy)", lossy)]++
					if d := pixels.Compare(exact, lossy); d.Total > 0 {
						t.Errorf("%s: its %s differs in %v", name, view.lossy, d.Regions)
					}
				}
			}
			for _, line := range slices.Sorted(maps.Keys(tally)) {
				t.Logf("%3d %s", tally[line], line)
			}
			for _, kind := range []string{pixels.Overlay, pixels.Unstyled} {
				if missed, caught := tally["png   "+kind+": pass"], tally["png   "+kind+": doubt"]+tally["png   "+kind+": rollback"]; missed > caught {
					t.Errorf("%s: %d missed, and %d caught", kind, missed, caught)
				}
			}
		})
	}
}

// judge holds a screenshot to the two promises, and returns its outcome.
func judge(t *testing.T, name string, m *picture.Image) string {
	t.Helper()
	outcome, signals := "pass", pixels.Inspect(m)
	if slices.ContainsFunc(signals, func(s pixels.Signal) bool { return s.Sure }) {
		outcome = "rollback"
	} else if len(signals) > 0 {
		outcome = "doubt"
	}
	switch kind := path.Dir(name); {
	case kind == "healthy" && outcome == "rollback", kind == pixels.Blank && outcome != "rollback":
		t.Errorf("%s: %s %v", name, outcome, signals)
	case (kind == "healthy") != (outcome == "pass"):
		t.Logf("%s: %s %v", name, outcome, signals)
	}
	return outcome
}

func take(t *testing.T, b *browsertest.Browser, format page.CaptureScreenshotFormat) *picture.Image {
	t.Helper()
	params := page.CaptureScreenshotParams{Format: format, OptimizeForSpeed: new(true)}
	if format != "png" {
		params.Quality = new(int64(jpeg.DefaultQuality))
	}
	shot, err := chromedp.Call(b.Context, page.CaptureScreenshot, params)
	if err != nil {
		t.Fatal(err)
	}
	file := filepath.Join(t.ArtifactDir(), strings.NewReplacer("/", "-").Replace(browsertest.Eval[string](b, `location.pathname.slice(1) + "-" + innerWidth`))+"."+string(format))
	if err := os.WriteFile(file, shot.Data, 0o644); err != nil {
		t.Fatal(err)
	}
	m, err := picture.Load(file)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// TestSmallEdits changes one thing on a page at a time, and expects it to be found, in a PNG and through JPEG's noise.
func TestSmallEdits(t *testing.T) {
	b := browsertest.New(t)
	for _, edit := range []struct{ expect, wrong, script string }{
		{"text", "", `total.textContent = "Total: 48.00"`},
		{"style", "", `pay.style.background = "#16a34a"`},
		{"move", "", `pay.style.marginLeft = "200px"`},
		{"resize", "", `pay.style.width = "300px"`},
		{"insert", "delete", `document.body.append("Free delivery is included")`},
		{"delete", "insert", `pay.remove()`},
	} {
		b.Go("about:blank")
		browsertest.Eval[string](b, `document.body.innerHTML = '<h1>Basket</h1><p id=total>Total: 43.00</p><p id=pay style="width:120px;padding:12px;background:#2563eb;color:#fff">Pay now</p>'`)
		before, noisy := take(t, b, "png"), take(t, b, "jpeg")
		browsertest.Eval[bool](b, edit.script+"; true")
		for _, d := range []*pixels.Difference{pixels.Compare(before, take(t, b, "png")), pixels.Compare(noisy, take(t, b, "jpeg"))} {
			if s := d.Against(edit.expect); s != nil || d.Against(pixels.ZeroDiff) == nil || edit.wrong != "" && d.Against(edit.wrong) == nil {
				t.Errorf("%s, exact %v: %v in %v", edit.script, d.Exact, s, d.Regions)
			}
		}
	}
}
