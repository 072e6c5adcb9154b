package markup

import (
	"strings"
	"testing"
)

const v2 = "MarkdownV2"

func TestWhatIsShown(t *testing.T) {
	for _, c := range []struct{ mode, text, want string }{
		{"", "1.50 <b> *x", "1.50 <b> *x"},
		{v2, `Total *1\.50* \(tax\!\) é`, "Total 1.50 (tax!) é"},
		{v2, "*a _b ~c ||d||~ __e___*", "a b c d e"},
		{v2, "`a.b_c` and ```go\nx := y[0]```", "a.b_c and \nx := y[0]"},
		{v2, `[the shop](https://example.com/a_(b\)) ![x](tg://emoji?id=1)`, "the shop x"},
		{v2, ">one\n>*two*\nthree\n**>folded\n>away||\nend", "one\ntwo\nthree\nfolded\naway\nend"},
		{"markdown", "1.50 (tax!) *a_b* [c](http://example.com/d_e) f\\_g", "1.50 (tax!) a_b c f_g"},
		{"HTML", `<B>a</b> &lt; <a href="/?a>b">b</a> & c > &nbsp;&#33;`, "a < b & c > &nbsp;!"},
		{"HTML", `<blockquote expandable><span class='tg-spoiler'>a</span></>`, "a"},
	} {
		if got, err := Plain(c.text, c.mode); got != c.want || err != nil {
			t.Errorf("%s %q: %q, %v", c.mode, c.text, got, err)
		}
	}
}

func TestWhatIsRefused(t *testing.T) {
	for _, c := range []struct{ mode, text, want string }{
		{v2, "Total 1.50 (tax!) *x", "can't parse entities: Character '.' is reserved"},
		{v2, "a > b", "Character '>' is reserved"},
		{v2, "a | b", "Character '|' is reserved"},
		{v2, "Hello!", "Character '!' is reserved"},
		{v2, "é *x", "end of Bold entity at byte offset 3"},
		{v2, "*a _b* c_", "end of Italic entity"},
		{v2, ">*a\nb*", "end of Bold entity at byte offset 1"},
		{v2, `[a](b\)`, "end of a URL"},
		{"Markdown", "user_name", "end of the entity starting at byte offset 4"},
		{"HTML", "a<br>b", `Unsupported start tag "br" at byte offset 1`},
		{"HTML", "1 < 2", `Unsupported start tag ""`},
		{"HTML", "<b>a", `end tag corresponding to start tag "b"`},
		{"HTML", "<b><i>a</b></i>", "Unmatched end tag"},
		{"HTML", "a</b>", "Unexpected end tag"},
		{"HTML", `<a href="x>a</a>`, "Unclosed start tag"},
		{"HTML", "<a href=http://example.com>a</a>", "Unexpected end of name token"},
		{"HTML", "<span>a</span>", "must have class"},
		{"Markdown2", "a", "unsupported parse_mode"},
	} {
		if _, err := Plain(c.text, c.mode); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s %q: %v", c.mode, c.text, err)
		}
	}
}

func FuzzPlain(f *testing.F) {
	for _, seed := range []string{"[a](b\\", "```", ">||", "<a b=", "<", "\\", "&#x"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, mode := range []string{v2, "Markdown", "HTML"} {
			if _, err := Plain(text, mode); err != nil && !strings.HasPrefix(err.Error(), "can't parse entities: ") {
				t.Fatalf("%s: %v", mode, err)
			}
		}
	})
}
