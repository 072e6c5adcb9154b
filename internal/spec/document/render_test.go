package document

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"
)

const sample = "---\ntitle: Uploads\n---\n# Uploads 🙂\n\nA **bold\nclaim** with `code`, &amp; a [link](https://example.com).[^1]\n\n" +
	"| Limit | Value |\n|---|--:|\n| size | `a\\|b` |\n| empty | |\n\n```go\nfirst()\n\nsecond()\n```\n\n- [x] done\n- [ ] open\n  - inner\n\n" +
	"> quoted\n\n<div>\nraw\n</div>\n\n![The flow](img/a%20b.png)\n\n[^1]: A note.\n"

func spanOf(t testing.TB, d *Document, quote string, nth int) Span {
	t.Helper()
	copies := d.copies(quote)
	if nth >= len(copies) {
		t.Fatalf("no copy %d of %q in %q", nth, quote, d.Text)
	}
	return copies[nth]
}

func TestLines(t *testing.T) {
	d := Parse(sample)
	for quote, want := range map[string][2]int{
		"title": {2, 2}, "Uploads 🙂": {4, 4}, "A bold claim with code, & a link": {6, 7}, "claim": {7, 7}, "Value\nsize\ta|b": {9, 11}, "a|b": {11, 11},
		"first()": {15, 15}, "second()": {17, 17}, "done\nopen\ninner": {20, 22}, "quoted": {24, 24}, "raw\n</div>": {27, 28}, "The flow": {30, 30}, "A note": {32, 32},
	} {
		if first, last := d.Lines(spanOf(t, d, quote, 0)); [2]int{first, last} != want {
			t.Errorf("%q is at lines %d to %d, want %v", quote, first, last, want)
		}
	}
	if !slices.Equal(d.Images, []string{"img/a b.png"}) {
		t.Errorf("images: %q", d.Images)
	}
	for _, want := range []string{`<h1 id="md-uploads-">`, `<td class="right"><code>a|b`, `class="task done"`, `src="image?path=img%2Fa+b.png"`, `href="https://example.com"`} {
		if !strings.Contains(d.HTML, want) {
			t.Errorf("no %s in %s", want, d.HTML)
		}
	}
}

func TestACodeSpanOverTwoLines(t *testing.T) {
	d := Parse("> Run `git\n> review` now.\n")
	if first, last := d.Lines(spanOf(t, d, "review now", 0)); d.Text != "Run git review now.\n" || first != 2 || last != 2 {
		t.Errorf("%q, lines %d to %d", d.Text, first, last)
	}
}

func TestLineEndingsChangeNothing(t *testing.T) {
	if plain, crlf := Parse(sample), Parse(strings.ReplaceAll(sample, "\n", "\r\n")); plain.HTML != crlf.HTML || plain.Version != crlf.Version {
		t.Errorf("with CRLF: %s", crlf.HTML)
	}
}

func TestUnits(t *testing.T) {
	d := Parse("é🙂 **x**y")
	if y := strings.Index(d.Text, "y"); d.Units(y) != 5 || d.Offset(5) != y || d.Offset(2) != len("é") || d.Offset(99) != len(d.Text) {
		t.Errorf("y is at unit %d, and unit 5 at offset %d", d.Units(y), d.Offset(5))
	}
}

// FuzzRender checks, as a browser would parse it, that the HTML holds only our own markup and exactly the document's text.
func FuzzRender(f *testing.F) {
	for _, seed := range []string{
		sample, "<script>alert(1)</script>\n\nx <img src=x onerror=alert(1)> y", "[a](javascript:alert(1)) [b](JaVa&#83;cript:x) <vbscript:x> [c](data:text/html,x) [d](//host/x)",
		"![\"onload=\"x](a.png\"onerror=\"y) ![r](https://example.com/r.png) ![up](../up.png) ![abs](/etc/x.png) ![d](data:image/png;base64,AA) ![h](//host/x.png)",
		"# \" onclick=\"x\n\n[^\"><b>]\n\n[^\"><b>]: n", "[<https://a.example> ![r](https://b.example)](https://c.example)", "a&#13;b&#0;\xff\n\n```\n\nx\n```",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, source string) {
		d := Parse(source)
		root, err := html.Parse(strings.NewReader("<article>" + d.HTML))
		if err != nil {
			return // nested too deeply for this parser
		}
		var text strings.Builder
		for n := range root.Descendants() {
			if n.Type == html.TextNode {
				text.WriteString(n.Data)
			} else if n.Type == html.CommentNode || slices.Contains([]string{"script", "style", "iframe", "b"}, n.Data) {
				t.Errorf("%s in %s", n.Data, d.HTML)
			}
			for _, a := range n.Attr {
				scheme, _, _ := strings.Cut(a.Val, ":")
				if strings.HasPrefix(a.Key, "on") || a.Key == "src" && (!strings.HasPrefix(a.Val, "image?path=") || strings.Contains(a.Val, "=..%2F")) ||
					a.Key == "href" && a.Val[0] != '#' && !slices.Contains([]string{"http", "https", "mailto"}, scheme) {
					t.Errorf("%s=%q in %s", a.Key, a.Val, d.HTML)
				}
			}
		}
		if text.String() != d.Text {
			t.Errorf("the page reads %q, and Text %q", text.String(), d.Text)
		}
	})
}
