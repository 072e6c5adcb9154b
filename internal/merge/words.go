package merge

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxText bounds how much of a finding is read. Its point comes first.
const maxText = 4096

// script is a way of writing, as far as it decides where words end.
type script int

const (
	none     script = iota
	spaced          // letters, digits and underscores between spaces
	unspaced        // Han, Thai and the like: each character stands for a word
	katakana        // a run is a word
	hiragana        // a run is an ending or a particle
	hangul          // a run is a word and its particle
)

func scriptOf(r rune) script {
	switch {
	case r < 0xe00 && (r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)):
		return spaced
	case r < 0xe00:
		return none
	case unicode.In(r, unicode.Han, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar):
		return unspaced
	case unicode.Is(unicode.Katakana, r) || r == 'ー':
		return katakana
	case unicode.Is(unicode.Hiragana, r):
		return hiragana
	case unicode.Is(unicode.Hangul, r):
		return hangul
	case unicode.IsLetter(r) || unicode.IsDigit(r):
		return spaced
	}
	return none
}

// runs yields each stretch of text in one script.
func runs(text string) iter.Seq2[string, script] {
	text = text[:min(len(text), maxText)] + " "
	return func(yield func(string, script) bool) {
		start, current := 0, none
		for i, r := range text {
			if next := scriptOf(r); next != current {
				if current != none && !yield(text[start:i], current) {
					return
				}
				start, current = i, next
			}
		}
	}
}

// termsOf yields the terms of a text with their weights: the stems of its words, each identifier
// both whole and in parts, and pairs of characters where the script has no spaces.
func termsOf(text string) iter.Seq2[string, float64] {
	return func(yield func(string, float64) bool) {
		for run, script := range runs(text) {
			var terms []string
			switch script {
			case unspaced:
				terms = pairs(run)
			case spaced:
				if terms = parts(run); len(terms) > 1 {
					terms = append(terms, "#"+strings.Join(terms, ""))
				}
			case katakana, hangul:
				terms = []string{run}
			}
			for _, t := range terms {
				if w := readWord(t); w.class != filler && !yield(w.stem, w.class.weight()) {
					return
				}
			}
		}
	}
}

// pairs returns each two neighbouring characters of a run, or its only one.
func pairs(run string) []string {
	chars := strings.Split(run, "")
	for i := range len(chars) - 1 {
		chars[i] += chars[i+1]
	}
	return chars[:max(1, len(chars)-1)]
}

// parts splits an identifier into lower-case words: "parseHTTP_body2" is parse, http, body and 2.
func parts(name string) []string {
	var out []string
	start, previous := 0, '_'
	for i, r := range name + "_" {
		next, _ := utf8.DecodeRuneInString(name[min(len(name), i+utf8.RuneLen(r)):])
		hump := unicode.IsUpper(r) && (!unicode.IsUpper(previous) || unicode.IsLower(next) && next != 's')
		if r == '_' || previous == '_' || hump || unicode.IsDigit(r) != unicode.IsDigit(previous) {
			if previous != '_' {
				out = append(out, strings.ToLower(name[start:i]))
			}
			start = i
		}
		previous = r
	}
	return out
}

// stem cuts the common English endings off a lower-case word, and the particle off a Korean one.
func stem(word string) string {
	if first, size := utf8.DecodeRuneInString(word); scriptOf(first) == hangul {
		return word[:min(len(word), 2*size)]
	}
	if strings.HasSuffix(word, "ss") || strings.HasPrefix(word, "#") {
		return word
	}
	for _, ending := range [...]string{"ations", "ation", "ating", "ated", "ates", "ate", "ions", "ion", "ies", "ied", "ing", "ed", "ly", "es", "s", "e", "y"} {
		if root, ok := strings.CutSuffix(word, ending); ok && len(root) >= 3 {
			if n := len(root); root[n-1] == root[n-2] && strings.IndexByte("bgmnpt", root[n-1]) >= 0 {
				return root[:n-1] // logged
			}
			return root
		}
	}
	return word
}
