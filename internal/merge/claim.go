package merge

import (
	"slices"
	"strings"
)

// claim is what a finding asserts. Findings about one line share its names and often quote it, so
// a likeness of their whole texts proves little; their titles must be borne out by each other's prose.
type claim struct {
	title string // in lower case, with single spaces and no closing stop
	words []word // of the title
	kinds []word // those of its words that name a kind of defect
	prose []sentence
}

type sentence struct {
	text  string
	words []word
}

func newClaim(title, body string) *claim {
	c := &claim{words: wordsOf(title)}
	c.title = strings.TrimRight(strings.Join(strings.Fields(strings.ToLower(strings.ReplaceAll(title, "`", ""))), " "), ".。!")
	for _, w := range c.words {
		if w.class >= symptom {
			c.kinds = append(c.kinds, w)
		}
	}
	breaks := strings.NewReplacer(". ", "\n", "。", "\n")
	for line := range strings.Lines(breaks.Replace(withoutCode(body[:min(len(body), maxText)]))) {
		if text := strings.Trim(line, " \t\r\n."); text != "" && !isCode(text) {
			c.prose = append(c.prose, sentence{text, wordsOf(text)})
		}
	}
	return c
}

// withoutCode drops fenced blocks and quoted expressions. A quoted name stays: it is the subject of its sentence.
func withoutCode(text string) string {
	var out strings.Builder
	for i, piece := range strings.Split(strings.ReplaceAll(text, "```", "`"), "`") {
		if i%2 == 0 || !strings.ContainsAny(strings.TrimSuffix(piece, "()"), " \n(,[") {
			out.WriteString(piece)
		}
	}
	return out.String()
}

// isCode reports whether an unquoted line has the punctuation of a statement.
func isCode(line string) bool {
	marks := 0
	for _, mark := range `=(){}[];+"` {
		marks += strings.Count(line, string(mark))
	}
	return marks*2 > len(strings.Fields(line)) && marks > 2
}

func (c *claim) isVague() bool {
	return !slices.ContainsFunc(c.words, func(w word) bool { return w.class != filler && w.class != generic })
}

// says reports whether the claim has a word in its title, or in a sentence that the other does not have too.
func (c *claim) says(w word, other *claim) bool {
	return slices.Contains(c.words, w) || slices.ContainsFunc(c.prose, func(s sentence) bool {
		return slices.Contains(s.words, w) && !slices.ContainsFunc(other.prose, func(t sentence) bool { return t.text == s.text })
	})
}

// support returns the share of the title that the other claim says too. A vague title has none.
func (c *claim) support(other *claim) float64 {
	if c.isVague() {
		return 0
	}
	return c.share(c.words, other)
}

func (c *claim) share(words []word, other *claim) float64 {
	var said, all float64
	for _, w := range words {
		all += w.class.weight()
		if w.class != filler && other.says(w, c) {
			said += w.class.weight()
		}
	}
	return said / max(all, generic.weight())
}

// sharesDefect reports whether both titles name one kind of defect that a line has once.
func (c *claim) sharesDefect(other *claim) bool {
	return slices.ContainsFunc(c.kinds, func(w word) bool { return w.class == defect && slices.Contains(other.kinds, w) })
}

// contradicts reports whether the titles name different kinds of defect, or are one sentence with
// something else filled in, such as "Close is not checked" and "Write is not checked".
func (c *claim) contradicts(other *claim) bool {
	if len(c.kinds) > 0 && len(other.kinds) > 0 && !overlap(c.kinds, other.kinds) {
		return true
	}
	a, b := c.words, other.words
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	if len(a) == len(c.words) || len(a) == 0 || len(b) == 0 || overlap(a, b) {
		return false // They have no frame in common, or one only says more.
	}
	swap := len(a) == 1 && len(b) == 1
	if isPadding(a) && isPadding(b) || !swap && (isPadding(a) || isPadding(b)) {
		return false
	}
	forth, back := c.share(a, other), other.share(b, c)
	if c.sharesDefect(other) && !swap {
		// "… in the lookup" and "… through concatenation" tell of two sides of one defect.
		return a[0].class != filler && b[0].class != filler && max(forth, back) == 0
	}
	return min(forth, back) < 0.5
}

func overlap(a, b []word) bool {
	return slices.ContainsFunc(a, func(w word) bool { return w.class != filler && w.class != generic && slices.Contains(b, w) })
}

// isPadding reports whether words could be left out of a title without changing what it claims.
func isPadding(words []word) bool {
	return !slices.ContainsFunc(words, func(w word) bool {
		return w.class != filler && !slices.Contains([]string{"bug", "issu", "problem", "miss", "never"}, w.stem)
	})
}

// sameRemedy reports whether two fixes spell out the same code. Seats under different roles word one fault quite
// differently, and then mend it alike. Advice in general terms proves nothing.
func sameRemedy(a, b string) bool {
	words := func(fix string) (set []word) {
		for _, w := range wordsOf(fix) {
			if strings.ContainsAny(fix, "`(=") && w.class != filler && !slices.Contains(set, w) {
				set = append(set, w)
			}
		}
		return set
	}
	x, y := words(a), words(b)
	shorter := min(len(x), len(y))
	shared := len(slices.DeleteFunc(x, func(w word) bool { return !slices.Contains(y, w) }))
	return shared >= 3 && 10*shared >= 7*shorter
}
