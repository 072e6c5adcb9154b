package suite

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"gitreview/internal/config"
	"gitreview/internal/fault"
)

// line is one line of a suite.
type line struct {
	n     int
	raw   string
	text  string // trimmed; empty within fenced code and comments
	level int    // of a heading, whose marks are then not in text
}

func errorAt(name string, n int, format string, args ...any) error {
	return fault.Usage.Errorf("%s: line %d: "+format, append([]any{name, n}, args...)...)
}

// scan splits a file into lines. A fence or comment left open is an error: it would swallow every later case.
func scan(name string, data []byte) (lines []line, err error) {
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(config.Text(string(data)))
	closer, opened := "", 0
	for i, raw := range strings.Split(text, "\n") {
		if !utf8.ValidString(raw) || strings.ContainsRune(raw, 0) {
			return nil, errorAt(name, i+1, "this is not UTF-8 text; save the file as UTF-8")
		}
		l := line{n: i + 1, raw: raw}
		if closer == "" && strings.ContainsRune(raw, '\x1b') { // it could hide a directive
			return nil, errorAt(name, l.n, "this has a terminal's colour codes; remove them, or put the line in fenced code")
		}
		switch text := trim(raw); {
		case closer == "-->":
			if _, after, ok := strings.Cut(text, closer); ok {
				closer, l.text = "", trim(after)
			}
		case closer != "":
			if strings.HasPrefix(text, closer) && strings.Trim(text, closer[:1]) == "" {
				closer = ""
			}
		case fence(unlist(text)) != "":
			closer, opened = fence(unlist(text)), l.n
		case strings.HasPrefix(text, "<!--"):
			_, after, closed := strings.Cut(text, "-->")
			if l.text = trim(after); !closed {
				closer, opened = "-->", l.n
			}
		default:
			if l.text = text; strings.HasSuffix(text, "-->") {
				before, _, _ := strings.Cut(text, " <!--")
				l.text = trim(before)
			}
		}
		if i > 0 && lines[i-1].level == 0 && isCase(lines[i-1].text) && l.text != "" && strings.Trim(l.text, "-=") == "" {
			lines[i-1].level, l.raw = 2, "" // an underlined heading
		}
		if title := strings.TrimLeft(l.text, "#"); title != l.text && (title == "" || trim(title) != title || isCase(title)) {
			l.level, l.text = len(l.text)-len(title), trim(title)
		}
		lines = append(lines, l)
	}
	if closer != "" {
		return nil, errorAt(name, opened, "this block is never closed; end it with %s", closer)
	}
	return lines, nil
}

// trim also drops the characters of no width that come with pasted text.
func trim(text string) string {
	return strings.TrimFunc(text, func(r rune) bool { return unicode.IsSpace(r) || r == '\u200b' || r == '\ufeff' })
}

// fence returns the marks with which a line opens fenced code, if it does.
func fence(text string) string {
	for _, mark := range []string{"`", "~"} {
		if info := strings.TrimLeft(text, mark); len(text)-len(info) >= 3 && !strings.Contains(info, "`") {
			return text[:len(text)-len(info)]
		}
	}
	return ""
}

// unlist drops a list item's bullet or number, and its check box.
func unlist(text string) string {
	if at := strings.IndexFunc(text, unicode.IsSpace); at > 0 {
		switch mark := strings.TrimLeft(text[:at], "0123456789"); mark {
		case "-", "*", "+", "•", ".", ")":
			text = trim(text[at:])
		}
	}
	for _, box := range []string{"[ ]", "[x]", "[X]"} {
		text = strings.TrimPrefix(text, box)
	}
	return trim(text)
}

// labelled splits "label: value", where emphasis or backticks may wrap the label or the whole.
func labelled(text string) (label, value string, colon bool) {
	bare := strings.TrimLeft(text, "*_`")
	marks := text[:len(text)-len(bare)]
	label, value, colon = strings.Cut(bare, ":")
	if l, v, wide := strings.Cut(bare, "："); wide && len(l) < len(label) {
		label, value, colon = l, v, true
	}
	if l, ok := strings.CutSuffix(trim(label), marks); ok && marks != "" {
		label = l
	} else if v, ok := strings.CutPrefix(value, marks); ok {
		value = v
	} else {
		value = strings.TrimSuffix(value, marks)
	}
	return squeeze(label), trim(value), colon
}

// unquote drops one pair of backticks or double quotes around a whole value.
func unquote(value string) string {
	for _, pair := range [][2]string{{"`", "`"}, {`"`, `"`}, {"“", "”"}} {
		if inner, ok := strings.CutPrefix(value, pair[0]); ok {
			if inner, ok = strings.CutSuffix(inner, pair[1]); ok && !strings.Contains(inner, pair[1]) {
				return inner
			}
		}
	}
	return value
}
