package highlight

import (
	"math/rand/v2"
	"strings"
	"testing"

	"gitreview/internal/change"
)

// sketch writes each marked stretch as its kind's letter and its text in brackets, and a changed one in braces.
func sketch(lines []Line) string {
	var b strings.Builder
	for _, line := range lines {
		for text, mark := range line.Runs {
			if kind := mark &^ Changed; kind != Plain {
				text = " csnkf"[kind:kind+1] + "[" + text + "]"
			}
			if mark&Changed != 0 {
				text = "{" + text + "}"
			}
			b.WriteString(text)
		}
	}
	return b.String()
}

func TestLines(t *testing.T) {
	for _, c := range []struct{ path, text, want string }{
		{"a.go", `if x.type(12) == "a\"//" // é`, `k[if] x.f[type](n[12]) == s["a\"//"] c[// é]`},
		{"a.go", "/* a\nb */ `\\`", "c[/* a\n]c[b */] s[`\\`]"},
		{"A.SH", "echo it's ${#x} # so\nfi", "echo it's ${#x} c[# so\n]k[fi]"},
		{"a.sql", "SELECT 1 -- x", "k[SELECT] n[1] c[-- x]"},
		{"notes.txt", `if "x"`, `if "x"`},
	} {
		if got := sketch(Lines(c.path, change.Lines(c.text))); got != c.want {
			t.Errorf("%s: got %q, want %q", c.path, got, c.want)
		}
	}
}

func TestWords(t *testing.T) {
	removed, added := Lines("", []string{"wait for ten seconds\n", "gone\n"}), Lines("", []string{"something new\n", "wait for zwölf seconds\n"})
	Words(removed, added)
	if got, want := sketch(removed)+sketch(added), "wait for {ten} seconds\ngone\nsomething new\nwait for {zwölf} seconds\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestNoByteIsLost(t *testing.T) {
	random, pieces := rand.New(rand.NewPCG(1, 2)), []string{`"`, "'", "`", `\`, "/*", "*/", "//", "#", "\n", "\r", " ", "if", "1", "(", "é", "\xff"}
	for i := range 2000 {
		var text string
		for range random.IntN(20) {
			text += pieces[random.IntN(len(pieces))]
		}
		lines := Lines([]string{"a.go", "a.js", "a.py"}[i%3], change.Lines(text))
		Words(lines[:len(lines)/2], lines[len(lines)/2:])
		var got string
		for _, line := range lines {
			for part := range line.Runs {
				got += part
			}
		}
		if got != text {
			t.Fatalf("%q became %q", text, got)
		}
	}
}
