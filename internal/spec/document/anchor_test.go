package document

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

const (
	intro   = "# Uploads\n\nFiles are sent in parts, and the server joins them.\n\n"
	retries = "## Retries\n\nA failed part is **retried up to three times** before the upload is given up. The client must retry on its own.\n\n"
	limits  = "## Limits\n\n| Case | Action |\n|---|---|\n| timeout | must retry |\n| conflict | must retry |\n| refusal | must retry |\n\nThe wait is 30 seconds.\n\n"
	code    = "## Use\n\n```go\nif err := upload(file); err != nil {\n\treturn err\n}\n```\n"
	whole   = intro + retries + limits + code
)

func TestLocate(t *testing.T) {
	edit := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(whole) }
	const long, same = "part is retried up to three times before", "="
	for _, c := range []struct {
		name, quote string
		nth         int
		edited      string
		want        string // "" for outdated
		line        int
	}{
		{"text added above", long, 0, "Draft.\n\n" + whole, same, 9},
		{"section moved", long, 0, intro + limits + code + "\n" + retries, same, 25},
		{"wrapped anew", long, 0, edit("retried up", "retried\nup"), same, 7},
		{"markup changed", long, 0, edit("**", "_"), same, 7},
		{"both neighbours changed", long, 0, edit("A failed", "Each broken", "the upload is given up", "we stop"), same, 7},
		{"word changed within", long, 0, edit("three", "five"), "part is retried up to five times before", 7},
		{"words added within", long, 0, edit("retried up", "retried, with jitter, up"), "part is retried, with jitter, up to three times before", 7},
		{"last word changed", long, 0, edit("before", "until"), "part is retried up to three times until", 7},
		{"edited and moved", long, 0, intro + limits + code + "\n" + strings.Replace(retries, "three", "five", 1), "part is retried up to five times before", 25},
		{"edited, with the old words quoted elsewhere", long, 0, edit("three", "five") + "\n# History\n\nOnce, a " + long + " failing.\n", "part is retried up to five times before", 7},
		{"rewritten", long, 0, edit("part is **retried up to three times** before", "chunk aborts everything, so"), "", 0},
		{"deleted", long, 0, intro + limits + code, "", 0},
		{"file emptied", long, 0, "", "", 0},
		{"number changed", "30 seconds", 0, edit("30", "45"), "45 seconds", 17},
		{"short quote gone, and new elsewhere", "30", 0, edit("30", "ten", "in parts", "in 30 parts"), "", 0},
		{"repeat, with a copy added above", "must retry", 2, edit("joins them.", "joins them. It must retry."), same, 14},
		{"repeat, with another deleted", "must retry", 2, edit("| timeout | must retry |\n", ""), same, 13},
		{"repeat, with its row moved", "must retry", 2, edit("| conflict | must retry |\n", "", "| timeout", "| conflict | must retry |\n| timeout"), same, 13},
		{"repeat, itself deleted", "must retry", 2, edit("| conflict | must retry |\n", ""), "", 0},
		{"repeat, itself replaced", "must retry", 2, edit("conflict | must retry", "conflict | give up"), "", 0},
		{"repeat, itself edited", "must retry", 2, edit("conflict | must retry", "conflict | must not retry"), "must not retry", 14},
		{"across cells", "timeout\tmust retry\nconflict", 0, edit("| timeout", "| reset | wait |\n| timeout"), same, 14},
		{"code indented anew", "err != nil {\n\treturn err", 0, edit("\treturn", "    return"), "err != nil {\n    return err", 22},
	} {
		t.Run(c.name, func(t *testing.T) {
			was, is := Parse(whole), Parse(c.edited)
			a, _ := was.Anchor(spanOf(t, was, c.quote, c.nth))
			p, line := is.Locate(a), 0
			if p.Found() {
				line, _ = is.Lines(p.Span)
			}
			if c.want == same {
				c.want = c.quote
			}
			if got := is.Text[p.Start:p.End]; got != c.want || line != c.line {
				t.Errorf("found %q at line %d (fit %.2f, rival %.2f), want %q at %d", got, line, p.Fit, a.Rival, c.want, c.line)
			}
		})
	}
}

func TestIdenticalPassagesKeepTheirOrder(t *testing.T) {
	source := strings.Repeat("The same words, over and over again.\n\n", 20)
	was, is := Parse(source), Parse(strings.Repeat("Something new.\n\n", 5)+source)
	for nth := range 20 {
		a, _ := was.Anchor(spanOf(t, was, "same words", nth))
		if got, want := is.Locate(a).Span, spanOf(t, is, "same words", nth); got != want {
			t.Errorf("copy %d went to %v, want %v", nth, got, want)
		}
	}
}

func TestASimilarSentenceIsNotTakenForADeletedOne(t *testing.T) {
	const kept = "- Reads are retried up to five times a minute.\n"
	was := Parse("# Rules\n\n- Writes are retried up to two times a minute.\n" + kept)
	a, _ := was.Anchor(spanOf(t, was, "Writes are retried up to two times a minute.", 0))
	if p := Parse("# Rules\n\n" + kept).Locate(a); p.Found() {
		t.Errorf("found at %v", p)
	}
}

func prose(r *rand.Rand, paragraphs int) (out []string) {
	vocabulary := strings.Fields("the a of to client server must may upload part größe 上传 retry limit token is not when each file request error after")
	for range paragraphs {
		var words []string
		for range 15 + r.IntN(30) {
			words = append(words, vocabulary[r.IntN(len(vocabulary))])
		}
		out = append(out, strings.Join(words, " ")+".")
	}
	return out
}

// A comment stays in its paragraph whatever happens to the others, and is outdated once that is gone.
func TestLocateUnderRandomEdits(t *testing.T) {
	for seed := range uint64(40) {
		r := rand.New(rand.NewPCG(seed, 0))
		paragraphs := prose(r, 12)
		was, own := Parse(strings.Join(paragraphs, "\n\n")), paragraphs[5]
		words, from := strings.SplitAfter(own, " "), 5+r.IntN(3)
		lead, quote := strings.Join(words[:from], ""), strings.Join(words[from:from+1+r.IntN(4)], "")
		start := strings.Index(was.Text, own) + len(lead)
		a, _ := was.Anchor(Span{start, start + len(quote)})

		if p := Parse(strings.Replace(was.Text, own, "", 1)).Locate(a); p.Found() {
			t.Errorf("seed %d: %q was found after its deletion, with fit %.2f against %.2f", seed, quote, p.Fit, a.Rival)
		}
		paragraphs = append(paragraphs[r.IntN(5):], prose(r, 4)...)
		r.Shuffle(len(paragraphs), func(i, j int) { paragraphs[i], paragraphs[j] = paragraphs[j], paragraphs[i] })
		is := Parse(strings.Join(paragraphs, "\n\n"))
		if p, want := is.Locate(a), strings.Index(is.Text, own)+len(lead); p.Start != want {
			t.Errorf("seed %d: %q went to %v, want %d; its rival was %.2f", seed, quote, p, want, a.Rival)
		}
	}
}

// BenchmarkEdit is the server's work after a save: it parses the spec and finds 100 comments, a tenth of them edited.
func BenchmarkEdit(b *testing.B) {
	for _, size := range []int{150, 12000} {
		paragraphs := prose(rand.New(rand.NewPCG(1, 1)), size)
		was := Parse(strings.Join(paragraphs, "\n\n"))
		var anchors []Anchor
		for i := range 100 {
			a, _ := was.Anchor(spanOf(b, was, paragraphs[i], 0))
			if anchors = append(anchors, a); i%10 == 0 {
				paragraphs[i] = strings.Replace(paragraphs[i], " ", " edited ", 2)
			}
		}
		source := strings.Join(paragraphs, "\n\n")
		b.Run(fmt.Sprintf("%dKiB", len(source)>>10), func(b *testing.B) {
			for b.Loop() {
				is := Parse(source)
				for _, a := range anchors {
					is.Locate(a)
				}
			}
		})
	}
}
