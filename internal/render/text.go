// Package render owns how text reaches a terminal: colour, wrapping, and keeping foreign text inert.
package render

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Text spells out whatever could steer a terminal or reorder what it shows. Newlines and tabs stay.
func Text(s string) string {
	if !strings.ContainsFunc(s, func(r rune) bool { return r > '~' || r < ' ' && r != '\n' && r != '\t' }) {
		return s
	}
	var b strings.Builder
	s = strings.ReplaceAll(s, "\r\n", "\n")
	for len(s) > 0 {
		r, size := utf8.DecodeRuneInString(s)
		switch {
		case r == '\n' || r == '\t':
			b.WriteRune(r)
		case r == utf8.RuneError && size == 1, r < utf8.RuneSelf && unicode.IsControl(r):
			fmt.Fprintf(&b, `\x%02x`, s[0])
		case unicode.IsControl(r) || unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp):
			fmt.Fprintf(&b, `\u%04x`, r)
		default:
			b.WriteRune(r)
		}
		s = s[size:]
	}
	return b.String()
}

// Line is Text on one line, disarmed.
func Line(s string) string {
	return Disarm(strings.ReplaceAll(strings.ReplaceAll(Text(s), "\n", `\n`), "\t", " "))
}

// Disarm keeps a CI runner from taking a line of its log for a command. GitHub's obeys ::NAME:: at the start of a
// line, however far it is indented, and ##[NAME] anywhere in one.
func Disarm(line string) string {
	if rest, ok := strings.CutPrefix(strings.TrimSpace(line), "::"); ok && strings.Contains(rest, "::") {
		line = strings.Replace(line, "::", `\::`, 1)
	}
	return strings.ReplaceAll(line, "##[", `##\[`)
}

// Clip shortens s to at most n characters, and marks the cut.
func Clip(s string, n int) string {
	if utf8.RuneCountInString(s) <= n {
		return s
	}
	return string([]rune(s)[:n-1]) + "…"
}

// Count writes "1 file" or "2 files".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// Some lists the first few names and counts the rest.
func Some[S ~string](names []S, most int) string {
	var shown []string
	for _, name := range names[:min(most, len(names))] {
		shown = append(shown, string(name))
	}
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(shown, ", "), len(names)-most)
	}
	return strings.Join(shown, ", ")
}

// Arg quotes a word, if it needs it, for a command that the user may paste into a shell.
func Arg(s string) string {
	plain := func(r rune) bool {
		return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("-_./:@+=,", r)
	}
	if s != "" && strings.TrimFunc(s, plain) == "" {
		return s
	}
	if (Text(s) != s || strings.ContainsAny(s, "\n\t")) && !strings.HasSuffix(s, "\n") { // the shell would drop that one
		return printed(s)
	}
	return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
}

// printed has the shell make a word whose bytes neither a terminal nor JSON would pass on as they are.
func printed(s string) string {
	var format strings.Builder
	for i, c := range []byte(s) {
		if c < ' ' || c > '~' || strings.IndexByte(`%\'`, c) >= 0 || i == 0 && c == '-' {
			fmt.Fprintf(&format, `\%03o`, c)
		} else {
			format.WriteByte(c)
		}
	}
	return `"$(printf '` + format.String() + `')"`
}

// Short abbreviates an object id.
func Short(id string) string { return id[:min(len(id), 10)] }

// JSON escapes what the encoder leaves in strings and a terminal or a CI runner would still act on. The value is unchanged.
func JSON(encoded string) string {
	encoded = strings.ReplaceAll(encoded, "##[", `##\u005b`)
	risky := func(r rune) bool { return r > '~' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) }
	if !strings.ContainsFunc(encoded, risky) {
		return encoded
	}
	var b strings.Builder
	for _, r := range encoded {
		if risky(r) {
			fmt.Fprintf(&b, `\u%04x`, r)
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}
