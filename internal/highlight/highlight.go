// Package highlight owns a rough, lexical colouring of source code, and of the words that an edit changed.
//
// It knows comments, strings, numbers and the usual keywords of common languages, and parses nothing.
// Real lexers would cost every commit their start-up.
package highlight

import (
	"strings"
	"unicode/utf8"
)

// Mark is what one byte of a line is: a kind, perhaps with Changed added.
type Mark uint8

// The kinds.
const (
	Plain Mark = iota
	Comment
	String
	Number
	Keyword
	Call

	Changed Mark = 1 << 7
)

// Line is a line of code, with a mark for each byte.
type Line struct {
	Text  string
	Marks []Mark
}

// Runs yields the line in stretches that have one mark.
func (l Line) Runs(yield func(text string, m Mark) bool) {
	for start, end := 0, 0; start < len(l.Text); start = end {
		for end < len(l.Text) && l.Marks[end] == l.Marks[start] {
			end++
		}
		if !yield(l.Text[start:end], l.Marks[start]) {
			return
		}
	}
}

// Lines marks a file from its first line on. Each line holds its own ending. The path chooses the language.
func Lines(path string, lines []string) []Line {
	text := strings.Join(lines, "")
	marks := make([]Mark, len(text))
	if lang, known := languageOf(path); known {
		for at := 0; at < len(text); {
			size, kind := lang.token(text, at)
			for end := at + size; at < end; at++ {
				marks[at] = kind
			}
		}
	}
	marked := make([]Line, len(lines))
	for i, line := range lines {
		marked[i], marks = Line{line, marks[:len(line)]}, marks[len(line):]
	}
	return marked
}

// token returns the size, which is never 0, and the kind of what starts at a place.
func (l language) token(text string, at int) (int, Mark) {
	rest := text[at:]
	for _, s := range l.spans {
		// A hash inside a word, as in ${#list} or a URL, starts no comment.
		if strings.HasPrefix(rest, s.open) && (s.open != "#" || at == 0 || text[at-1] <= ' ') {
			if size := s.size(rest); size > 0 {
				return size, s.kind
			}
		}
	}
	size := wordSize(rest)
	switch word := rest[:size]; {
	case size == 0:
		return 1, Plain
	case word[0] >= '0' && word[0] <= '9':
		return size, Number
	case (at == 0 || text[at-1] != '.') && l.isKeyword(word):
		return size, Keyword
	case strings.HasPrefix(rest[size:], "("):
		return size, Call
	}
	return size, Plain
}

// span is a comment or a string.
type span struct {
	open, close string
	kind        Mark
	long        bool // it may run over lines
	raw         bool // a backslash escapes nothing
}

// size is 0 for a quote that its line does not close, such as an apostrophe.
func (s span) size(text string) int {
	for i := len(s.open); i < len(text); i++ {
		switch {
		case strings.HasPrefix(text[i:], s.close):
			return i + len(s.close)
		case text[i] == '\n' && !s.long:
			return 0
		case text[i] == '\\' && !s.raw:
			i++
		}
	}
	if s.long {
		return len(text)
	}
	return 0
}

func wordSize(text string) (n int) {
	for n < len(text) && (text[n] == '_' || text[n] >= utf8.RuneSelf || text[n] >= '0' && text[n] <= '9' || text[n]|0x20 >= 'a' && text[n]|0x20 <= 'z') {
		n++
	}
	return n
}
