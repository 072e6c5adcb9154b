package checks

import (
	"slices"
	"strings"
)

const (
	minPassword = 10
	minSecret   = 16
	sample      = 200 // how much of a long value is enough to judge it by
)

// assigned returns the random value that the '=' or ':' at i gives to a secret-looking name, or the zero secret.
func assigned(text string, i int, code bool) secret {
	start, quoted := valueAfter(text, i)
	class := isLiteral
	if !quoted {
		class = isBare
	}
	if start < 0 || skip(text[:min(len(text), start+minPassword)], start, class) < start+minPassword ||
		!quoted && code && !inQuery(text, i) {
		return secret{}
	}
	name := nameBefore(text, i)
	kind, shortest := kindOf(name)
	if kind == "" {
		return secret{}
	}
	if token := tokenAt(text, start); token.end > 0 {
		return token
	}
	end := skip(text[:min(len(text), start+sample)], start, class)
	value := text[start:end]
	if len(value) < shortest || len(value) < sample && !closes(at(text, end), quoted) ||
		isExample(value) || isPublished(value) || isReference(value) || isInert(value) || !looksRandom(value) {
		return secret{}
	}
	if len(value) == 40 && count(value, isBase64) == 40 && slices.Contains(name, "aws") {
		return secret{start: start, end: end, name: "AWS secret access key"}
	}
	return secret{start: start, end: skip(text, end, class), name: kind, evidence: byContext}
}

// valueAfter returns where the value after the operator at i starts, or -1.
func valueAfter(text string, i int) (start int, quoted bool) {
	start = i + 1
	if at(text, start) == '>' || at(text, start) == '=' {
		start++
	}
	start = skip(text, start, isBlank)
	wrapped := at(text, start) == '\n' || at(text, start) == '\r'
	if wrapped {
		start = skip(text, start, func(c byte) bool { return c <= ' ' })
	}
	if c := at(text, start); (c == '\\' || c == 'b' || c == 'r') && isQuote(at(text, start+1)) {
		start++
	}
	if quoted = isQuote(at(text, start)); quoted {
		start++
	} else if wrapped || text[i] == ':' && start == i+1 { // the next entry, or an image's tag
		return -1, false
	}
	return start + authScheme(text[start:]), quoted
}

// isLiteral holds for the bytes of a quoted secret, and isBare for those of an unquoted one.
func isLiteral(c byte) bool { return c > ' ' && c < 0x7f && !isQuote(c) && c != '\\' }
func isBare(c byte) bool {
	return isAlnum(c) || isLiteral(c) && strings.IndexByte(",;&()[]{}<>|", c) < 0
}

// closes reports whether c can follow a whole value: a phrase or a call is not a secret.
func closes(c byte, quoted bool) bool {
	if quoted {
		return isQuote(c) || c == '\\'
	}
	return c != '(' && c != '[' && c != '{' && c < 0x7f
}

// inQuery reports whether the '=' at i is in a URL's query or a connection string, where values are bare even in code.
func inQuery(text string, i int) bool {
	return text[i] == '=' && strings.IndexByte("?&;", at(text, skipBack(text, i, isWord)-1)) >= 0
}

// authScheme returns the length of the scheme that starts an Authorization header's value.
func authScheme(value string) int {
	for _, scheme := range [...]string{"Bearer ", "Basic ", "Token ", "token "} {
		if strings.HasPrefix(value, scheme) {
			return len(scheme)
		}
	}
	return 0
}

// nameBefore returns the words of the name that is assigned to at i, without a qualifier at its end.
func nameBefore(text string, i int) []string {
	name, head := lastName(text[max(0, i-100):i])
	if listed("string str String", name) { // key: string = "…"
		name, _ = lastName(strings.TrimSuffix(strings.TrimRight(head, " &'"), "'static"))
	}
	if !mayBeSecret(name) {
		return nil
	}
	parts := words(name)
	for len(parts) > 1 && (isDigit(parts[len(parts)-1][0]) || listed("value prod production live base", parts[len(parts)-1])) {
		parts = parts[:len(parts)-1]
	}
	return parts
}

// mayBeSecret cheaply rules out most names: those with none of the stems that kindOf looks for.
func mayBeSecret(name string) bool {
	for i := range len(name) - 2 {
		switch string([]byte{name[i] | 0x20, name[i+1] | 0x20, name[i+2] | 0x20}) {
		case "pas", "pwd", "sec", "tok", "key", "aut", "cre":
			return true
		}
	}
	return false
}

// kindOf says what kind of secret a name holds, if any, and the least length of one.
func kindOf(parts []string) (kind string, shortest int) {
	if len(parts) == 0 {
		return "", 0
	}
	last := parts[len(parts)-1]
	switch {
	case endsInAny(last, "password passwd passphrase") || listed("pass pwd", last):
		kind, shortest = "password", minPassword
	case endsInAny(last, "secret token apikey secretkey accesskey privatekey") || listed("auth authorization credential credentials", last),
		last == "key" && len(parts) > 1 && listed(keyKinds, parts[len(parts)-2]):
		kind, shortest = "secret key or token", minSecret
	}
	if kind == "" || slices.ContainsFunc(parts, func(word string) bool { return listed(harmless, word) }) {
		return "", 0
	}
	return kind, shortest
}

const (
	keyKinds = "api secret access private signing encryption master account app auth client license service subscription admin aws jwt session storage"
	harmless = "public publishable example sample dummy fake mock invalid hashed encrypted page next continuation csrf xsrf algolia docsearch search"
)

// lastName splits off the name that ends head, past any quotes and brackets.
func lastName(head string) (name, rest string) {
	head = strings.TrimRight(head, " \t\"'`]\\:")
	start := skipBack(head, len(head), isDotted)
	return head[start:], head[:start]
}

func endsInAny(word, list string) bool {
	for suffix := range strings.SplitSeq(list, " ") {
		if strings.HasSuffix(word, suffix) {
			return true
		}
	}
	return false
}
