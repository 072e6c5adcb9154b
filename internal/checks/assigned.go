package checks

import (
	"slices"
	"strings"
)

const (
	minPassword = 10
	minSecret   = 16
	maxValue    = 4096
)

// assigned returns the random value that the '=' or ':' at i gives to a secret-looking name, or the zero secret.
func assigned(text string, i int, code bool) secret {
	start := i + 1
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
	quoted := isQuote(at(text, start))
	if quoted {
		start++
	} else if wrapped || code && !inQuery(text, i) {
		return secret{}
	}
	start += authScheme(text[start:])
	class := isBare
	if quoted {
		class = isLiteral
	}
	if end := skip(text[:min(len(text), start+minPassword)], start, class); end-start < minPassword {
		return secret{}
	}
	name, shortest := secretName(text, i)
	if name == "" {
		return secret{}
	}
	end := skip(text[:min(len(text), start+maxValue)], start, class)
	value := text[start:end]
	if token := tokenAt(text, start); token.end > 0 {
		return token
	}
	if len(value) < shortest || !closes(at(text, end), quoted) || isExample(value) || isReference(value) || !looksRandom(value) {
		return secret{}
	}
	return secret{start: start, end: end, name: name, evidence: byContext}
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

// secretName says what kind of secret the name before i holds, if any, and the least length of one.
func secretName(text string, i int) (kind string, shortest int) {
	head := text[max(0, i-100):i]
	name, head := lastName(head)
	if listed("string str String", name) { // key: string = "…"
		name, _ = lastName(strings.TrimSuffix(strings.TrimRight(head, " &'"), "'static"))
	}
	parts := words(name)
	for len(parts) > 1 && (isDigit(parts[len(parts)-1][0]) || listed("value prod production live base", parts[len(parts)-1])) {
		parts = parts[:len(parts)-1]
	}
	if len(parts) == 0 || slices.ContainsFunc(parts, func(word string) bool { return listed(harmless, word) }) {
		return "", 0
	}
	last := parts[len(parts)-1]
	switch {
	case endsInAny(last, "password passwd passphrase") || listed("pass pwd", last):
		return "password", minPassword
	case endsInAny(last, "secret token apikey secretkey accesskey privatekey") || listed("auth authorization credential credentials", last),
		last == "key" && len(parts) > 1 && listed(keyKinds, parts[len(parts)-2]):
		return "secret key or token", minSecret
	}
	return "", 0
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
