package render

import (
	"strings"
	"testing"
)

func TestColumns(t *testing.T) {
	columns := []Column{
		{Heading: "one", Text: strings.Repeat("word ", 30) + "\n\n\tindented \x1b[2J"},
		{Heading: "two", Text: strings.Repeat("漢", 50)},
		{Heading: "three", Text: strings.Repeat("z", 90)},
	}
	for screen, gutters := range map[int]int{0: 0, 80: 0, 83: 1, 126: 2, 400: 2} {
		p := &Page{screen: screen}
		p.Columns(columns)
		text := p.String()
		first, _, _ := strings.Cut(text, "\n")
		if got := strings.Count(first, "│"); got != gutters {
			t.Errorf("at %d, %d gutters, want %d:\n%s", screen, got, gutters, text)
		}
		if strings.Count(text, "word") != 30 || strings.Count(text, "漢") != 50 || strings.Count(text, "z") != 90 || strings.Contains(text, "\x1b") {
			t.Errorf("at %d, text was lost or left live:\n%s", screen, text)
		}
		for line := range strings.SplitSeq(text, "\n") {
			at := strings.LastIndex(line, "│")
			if gutters > 0 && cells(line) > screen || at >= 0 && cells(line[:at]) != cells(first[:strings.LastIndex(first, "│")]) {
				t.Errorf("at %d, out of line: %q", screen, line)
			}
		}
	}
}
