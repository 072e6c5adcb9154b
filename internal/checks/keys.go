package checks

import "strings"

const (
	maxKey   = 32 << 10 // more than the armour of any key
	keyLine  = 32       // a random run this long is key material wherever it stands in the block
	shortKey = 8
)

// privateKeys returns the parts of the body of each PEM, OpenSSH or PGP private key. A key may be
// indented, commented out, escaped into one line, or spread over a program's string literals.
func privateKeys(text string) []secret {
	var found []secret
	for i := 0; ; {
		n := strings.Index(text[i:], "PRIVATE KEY")
		if n < 0 {
			return found
		}
		label := text[skipBack(text, i+n, func(c byte) bool { return isUpperOrDigit(c) || c == ' ' }) : i+n]
		i = skip(text, i+n, func(c byte) bool { return isUpper(c) || c == ' ' })
		if strings.Contains(label, "BEGIN ") && strings.HasPrefix(text[i:], "----") {
			i = skip(text, i, func(c byte) bool { return c == '-' })
			found = append(found, keyBody(text, i)...)
		}
	}
}

// keyBody returns the key material after a header that ends at from.
func keyBody(text string, from int) []secret {
	block := text[from:min(len(text), from+maxKey)]
	closed := false
	if end := strings.Index(block, "----"); end >= 0 {
		closed = strings.HasPrefix(strings.TrimLeft(block[end:], "- "), "END ")
		block = block[:end]
	}
	var parts []secret
	total, last := 0, 0 // bytes of material, and where the last part ended
	for i := 0; i < len(block) && i-last < 400; {
		if block[i] == '\\' {
			i += 2
			continue
		}
		if block[i] == '+' && at(block, i-1) == '\n' {
			i++ // It may be the mark of a diff's line.
		}
		end := skip(block, i, isBase64)
		run := block[i:end]
		whole := standsAlone(block, i, end)
		switch {
		case count(run, isAlnum) == 0, isExample(run) && (len(run) < keyLine || !looksRandom(run)):
		case len(run) >= keyLine && looksRandom(run),
			whole && closed && len(block) < 400 && len(run) >= shortKey,
			whole && len(parts) == 0 && len(run) >= minSecret && looksRandom(run),
			whole && len(parts) > 0 && (closed || len(run) >= keyLine || i-last <= 2 && run[len(run)-1] == '='),
			whole && closed && len(run) >= keyLine,
			closed && len(parts) > 0 && strings.TrimSpace(block[end:]) == "":
			parts = append(parts, secret{start: from + i, end: from + end, name: "private key", key: from})
			total, last = total+len(run), end
		}
		i = max(end, i+1)
	}
	if total < 2*keyLine && containsAny(block[:min(len(block), last+8)], "... …") {
		return nil // The opening bytes of a key, as manuals print them, are the same in every key.
	}
	return parts
}

// standsAlone reports whether block[start:end] fills its line or its string, as a line of a key does and a word of code does not.
func standsAlone(block string, start, end int) bool {
	edge := func(c byte) bool { return c == 0 || c == '\n' || c == '\r' }
	margin := skipBack(block, start, func(c byte) bool { return isBlank(c) || strings.IndexByte("#*>/+-", c) >= 0 })
	escaped := at(block, start-2) == '\\'
	after := skip(block, end, isBlank)
	return (edge(at(block, margin-1)) || escaped || isQuote(at(block, start-1))) &&
		(edge(at(block, after)) || at(block, after) == '\\' || isQuote(at(block, end)))
}
