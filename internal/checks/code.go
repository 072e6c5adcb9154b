package checks

import (
	"bytes"
	"strings"
)

// codeOnly blanks the comments and the insides of the strings of a program, and keeps every offset.
func codeOnly(text, ext string) string { return blank(text, ext, true) }

// Uncommented blanks the comments and docstrings of a program, line ends within them too, and keeps every offset.
func Uncommented(path, text string) string { return blank(text, locate(path).ext, false) }

// blank knows the common syntax only, and recovers at the end of the line from a quote it misreads.
func blank(text, ext string, insideStrings bool) string {
	comment := "//"
	if listed(".py .rb .coffee .ex .exs .yaml .yml .toml", ext) {
		comment = "#"
	} else if listed(".lua .hs", ext) {
		comment = "--"
	}
	out := []byte(text)
	for i := 0; i < len(text); {
		rest := text[i:]
		from, to, next := i, i, i+1
		switch {
		case strings.HasPrefix(rest, comment):
			to = closing(text, i, "\n", false)
			next = to
		case comment == "//" && strings.HasPrefix(rest, "/*"):
			to = closing(text, i+2, "*/", false)
			next = to + 2
		case ext == ".rs" && strings.HasPrefix(rest, `r#"`):
			from, to = i+3, closing(text, i+3, `"#`, false)
			next = to + 2
		case strings.HasPrefix(rest, `"""`), strings.HasPrefix(rest, "'''"):
			from, to = i+3, closing(text, i+3, rest[:3], true)
			next = to + 3
		case rest[0] == '`':
			from, to = i+1, closing(text, i+1, rest[:1], ext != ".go")
			next = to + 1
		case isQuote(rest[0]):
			from, to = i+1, closing(text, i+1, rest[:1], true)
			next = to + 1
		case rest[0] == '\\':
			next++
		}
		if !insideStrings && from > i && !docstring(out[:i], rest, ext) {
			from = to
		} else if !insideStrings && to > i {
			from, to = i, min(next, len(text))
		}
		for ; from < to; from++ {
			out[from] = ' '
		}
		i = next
	}
	return string(out)
}

// docstring says whether the string that starts rest is Python's, and opens its file or a block.
func docstring(before []byte, rest, ext string) bool {
	code := bytes.TrimRight(before, " \t\r\n")
	return ext == ".py" && strings.HasPrefix(rest, `"""`) && (len(code) == 0 || code[len(code)-1] == ':' && bytes.Contains(before[len(code):], []byte("\n")))
}

// closing returns the offset of the delimiter that closes what starts at i. A plain quote closes with its line.
func closing(text string, i int, delimiter string, escapes bool) int {
	oneLine := delimiter == `"` || delimiter == "'"
	for ; i < len(text); i++ {
		if strings.HasPrefix(text[i:], delimiter) || oneLine && text[i] == '\n' {
			return i
		}
		if escapes && text[i] == '\\' {
			i++
		}
	}
	return len(text)
}
