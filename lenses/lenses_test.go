package lenses

import (
	"io"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestEveryRoleHasItsLensLast(t *testing.T) {
	var shared []string
	for _, role := range BuiltIn() {
		p := Review{Sections: []string{"### a\n1 +x\n"}, Role: role, Text: Set{}.Text(role)}.Prompt()
		if lens := p.Text[p.Shared:]; len(lens) < 300 || !strings.HasPrefix(lens, "## Your role: "+role) {
			t.Errorf("%s has this lens: %q", role, lens)
		}
		if shared = append(shared, p.System+p.Text[:p.Shared]); shared[0] != shared[len(shared)-1] {
			t.Errorf("%s does not share its start with the other roles", role)
		}
	}
}

func TestSplitLosesNothingAndKeepsToItsLimit(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 500 {
		var body strings.Builder
		for range r.IntN(40) {
			body.WriteString([]string{"@@", "1 +" + strings.Repeat("é界x", r.IntN(200)), " -old"}[r.IntN(3)] + "\n")
		}
		s, limit := Section{Name: "a", Notes: []string{"new"}, Body: io.NewSectionReader(strings.NewReader(body.String()), 0, int64(body.Len()))}, 300+r.IntN(900)
		var joined strings.Builder
		for _, p := range s.Split(0, s.Len(), limit) {
			text, _ := s.Slice(p.Start, p.End)
			if p.Size() > limit || p.Start != joined.Len() || !utf8.ValidString(text) {
				t.Fatalf("a piece of %d bytes, under a limit of %d, starts at %d after %d", p.Size(), limit, p.Start, joined.Len())
			}
			joined.WriteString(text)
		}
		if joined.String() != body.String() {
			t.Fatalf("the pieces of %q make %q", body.String(), joined.String())
		}
	}
}

func FuzzParseAnswer(f *testing.F) {
	f.Add(`{"files_reviewed":["a"],"findings":[{"title":"t","priority":1,"confidence":0.9}],"earlier":[{"id":"x","status":"open"}]}`)
	f.Add(`{"files_reviewed":["a"],"findings":[{"title":"t","priority":4,"confidence":90}]}`)
	f.Add(`null`)
	f.Fuzz(func(t *testing.T, text string) {
		a, err := ParseAnswer(text, []string{"a"})
		if err != nil {
			return
		}
		for _, c := range a.Findings {
			if *c.Priority < 0 || *c.Priority > 3 || *c.Confidence < 0 || *c.Confidence > 1 {
				t.Errorf("accepted %+v", c)
			}
		}
		if len(a.Receipt) == 0 {
			t.Errorf("accepted %q, which has no receipt", text)
		}
	})
}
