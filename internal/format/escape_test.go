package format

import (
	"bytes"
	"html"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	htmlrenderer "github.com/yuin/goldmark/v2/renderer/html"

	"gitreview/gate"
)

var pieces = []string{
	"<b>", "</details>", "<!--", "-->", "<img src=x>", "![a](http://example.com/a.png)", "[a](b)", "[a]: /b", "[a]", "[^1]", "<http://example.com>",
	"https://example.com", "www.example.com", "a@example.com", "@someone", "@org/team", "#12", "GH-3", "# ", "===", "---", "- ", "+ ", "1. ", "1)", "> ",
	"|", "| a | b |\n|-|-|", "`", "``", "```", "\n```\n", "\n```go\n", "~~~", strings.Repeat("`", 300), "\\", "*", "**", "_", "~~", "&#64;x", "&lt;", "$",
	"\n", "\n\n", "\r", "\r\n", " ", "    ", "\t", "\u2028", "\u00a0", "\x00", "\xff", "word", "é", "- [x] ", "::error::x", "\n  ::stop-commands::x", "##[error]", "%0A", ",", "{0}",
}

// awkward returns seeded texts made of what Markdown and CI runners act on.
func awkward() (texts []string) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 1500 {
		var b strings.Builder
		for range 1 + random.IntN(7) {
			b.WriteString(pieces[random.IntN(len(pieces))])
		}
		texts = append(texts, b.String())
	}
	return texts
}

var (
	reader   = parser.New(parser.WithExtensions(extension.NewGFMParser(), extension.NewFootnoteParser()))
	renderer = htmlrenderer.New(htmlrenderer.WithUnsafe(), htmlrenderer.WithExtensions(extension.NewGFMHTMLRenderer(), extension.NewFootnoteHTMLRenderer()))
	tag      = regexp.MustCompile(`<[^>]*>`)
	code     = regexp.MustCompile(`(?s)<code>.*?</code>`)
	linkable = regexp.MustCompile(`@|#\d|://`)
	command  = regexp.MustCompile(`(?m)^\s*::.*::|##\[`)
)

func rendered(t *testing.T, markdown string) string {
	t.Helper()
	var page bytes.Buffer
	source := []byte(markdown)
	if err := renderer.Render(&page, source, reader.Parse(source)); err != nil {
		t.Fatal(err)
	}
	return page.String()
}

// structure returns the tags that the text must have no say in.
func structure(page string) []string {
	return slices.DeleteFunc(tag.FindAllString(page, -1), func(tag string) bool {
		return slices.Contains([]string{"p", "br", "code", "pre"}, strings.Trim(tag, "</>"))
	})
}

func TestForeignTextStaysText(t *testing.T) {
	pages := map[string]func(string) string{
		"cell":  func(s string) string { return "| a | b | c |\n|-|-|-|\n| " + Text(s) + " | " + Code(s) + " | *end* |" },
		"prose": func(s string) string { return Prose(s) + "\n\n*end*" },
		"fence": func(s string) string { return Fence(s) + "\n\n*end*" },
		"result": func(s string) string {
			f := gate.Finding{ID: "1", State: gate.Open, Claim: gate.Claim{Title: s, Body: s, Fix: s, File: gate.Path(s), Evidence: s}}
			return Result{Verdict: s, Gaps: []string{s}, Details: []string{s}, Findings: []gate.Finding{f, f}, Next: s}.Markdown()
		},
	}
	for name, write := range pages {
		want := structure(rendered(t, write("plain")))
		for _, s := range awkward() {
			markdown := write(s)
			page := rendered(t, markdown)
			if !slices.Equal(structure(page), want) || linkable.MatchString(code.ReplaceAllString(page, " ")) || command.MatchString(markdown) {
				t.Fatalf("%s of %q:\n%s\nreads as\n%s", name, s, markdown, page)
			}
		}
	}
}

func TestTextReadsTheSame(t *testing.T) {
	for _, s := range []string{"a < b && c[0] > *p", "ask @someone about #12 at https://example.com/a_b", `1. C:\dir|x`, "- 5 $ _a_"} {
		if got := html.UnescapeString(strings.TrimSpace(tag.ReplaceAllString(rendered(t, Text(s)), ""))); got != s {
			t.Errorf("%q reads as %q", s, got)
		}
	}
	if got, want := Prose("Call `f(x)`:\n```go\n\tf(x)\n```\nDone."), "Call `f(x)`:\n\n```\n\tf(x)\n```\n\nDone."; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestForeignTextStartsNoCommand(t *testing.T) {
	annotation := regexp.MustCompile(`^::error (file=[^,:]*,line=3,endLine=3,)?title=[^,:]*::[^\r]*$`)
	for _, s := range awkward() {
		f := gate.Finding{State: gate.Open, Blocking: true, Claim: gate.Claim{Title: s, Body: s, File: gate.Path(s), LineStart: 3}}
		out := Result{Verdict: s, Gaps: []string{s}, Findings: []gate.Finding{f}}.Annotations()
		lines := strings.Split(strings.TrimSuffix(out, "\n"), "\n")
		if len(lines) != 2 || !annotation.MatchString(lines[0]) || !annotation.MatchString(lines[1]) || strings.Contains(out, "##[") {
			t.Fatalf("%q gave\n%s", s, out)
		}
	}
}
