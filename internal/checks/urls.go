package checks

import (
	"net/url"
	"strings"
)

// urlPassword returns the password of the URL whose authority starts at i, or the zero secret.
func urlPassword(text string, i int) secret {
	inAuthority := func(c byte) bool { return isLiteral(c) && strings.IndexByte("/<>,", c) < 0 }
	authority := text[i:skip(text, i, inAuthority)]
	split := strings.LastIndexByte(authority, '@')
	if split < 0 {
		return secret{}
	}
	user, password, _ := strings.Cut(authority[:split], ":")
	if len(password) < 6 || password == user || strings.Contains(user, "?") || isPortAndQuery(password) ||
		isExample(password) || isReference(password) || isStock(password) {
		return secret{}
	}
	start := i + len(user) + 1
	if tokenAt(text, i).end > 0 || tokenAt(text, start).end > 0 {
		return secret{} // The scan is about to find it under its own name.
	}
	found := secret{start: start, end: i + split, name: "password in a URL", evidence: byContext}
	host := strings.ToLower(authority[split+1 : skip(authority, split+1, isDotted)])
	strong := len(password) >= minPassword && looksRandom(password)
	wordsOnly := count(password, isLower) == len(password)
	if isLoopback(host) || !strong && !strings.Contains(host, ".") || wordsOnly && strings.Contains(host, "example.") {
		found.evidence = doubtful
	}
	return found
}

// isPortAndQuery reports whether what looked like a password is the middle of host:443?mail=a@b.
func isPortAndQuery(text string) bool {
	port := skip(text, 0, isDigit)
	return port > 0 && at(text, port) == '?'
}

// isStock reports whether a password is made only of the words that manuals and development set-ups use.
func isStock(password string) bool {
	if decoded, err := url.PathUnescape(password); err == nil {
		password = decoded
	}
	for _, word := range words(password) {
		if !listed("password passwd pass pwd pw secret token key api access a my the some your db database user username admin root test testing "+
			"dev guest foo bar baz postgres mysql redis mypassword mysecretpassword mypass mysecret testpass testpassword foobar x oauth basic "+
			"here personal github gitlab ci job auth proxy", word) {
			return false
		}
	}
	return true
}

func isLoopback(host string) bool {
	return listed("localhost 0.0.0.0 host.docker.internal", host) || strings.HasPrefix(host, "127.")
}
