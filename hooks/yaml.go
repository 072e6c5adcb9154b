package hooks

import "strings"

// addYAML returns where, and with what indentation, an entry goes so that it comes last under a path of keys.
// Keys that are missing come with it. It reads only the layout of the lines, which is what a paste must match.
func addYAML(lines, keys []string, entry string) Addition {
	start, end, indent := 0, len(lines), 0
	for len(keys) > 0 {
		at, value := findKey(lines[start:end], keys[0], indent)
		if at < 0 {
			break
		}
		if value != "" {
			return Addition{After: len(lines), Lines: nest(keys, entry), Note: "merge this with what is there"}
		}
		start += at + 1
		var size int
		size, indent = block(lines[start:end], indent)
		end, keys = start+size, keys[1:]
	}
	return Addition{After: end, Lines: indented(nest(keys, entry), indent)}
}

// findKey returns the line of a key at an indentation, or -1, and what follows the key on that line.
func findKey(lines []string, key string, indent int) (at int, value string) {
	for i, line := range lines {
		name, rest, _ := strings.Cut(line, ":")
		if depth(line) == indent && strings.Trim(name, ` "'`) == key {
			value, _, _ = strings.Cut(rest, "#")
			return i, strings.TrimSpace(value)
		}
	}
	return -1, ""
}

// block returns how many lines belong to the key just before them, and how far they are indented.
func block(lines []string, keyIndent int) (size, indent int) {
	indent = keyIndent + 2
	for i, line := range lines {
		text := strings.TrimSpace(line)
		if text == "" || text[0] == '#' {
			continue
		}
		if depth(line) < keyIndent || depth(line) == keyIndent && text != "-" && !strings.HasPrefix(text, "- ") {
			break
		}
		if size == 0 {
			indent = depth(line)
		}
		size = i + 1
	}
	return size, indent
}

func depth(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }

func nest(keys []string, entry string) string {
	if len(keys) == 0 {
		return entry
	}
	return keys[0] + ":\n" + indented(nest(keys[1:], entry), 2)
}

func indented(text string, by int) string {
	var b strings.Builder
	for line := range strings.Lines(text) {
		b.WriteString(strings.Repeat(" ", by) + line)
	}
	return b.String()
}
