package checks

import (
	"slices"
	"strings"
)

// credentials reports the secrets on added lines: one hit for a private key, and one for each kind on a line.
func credentials(s *source) []Hit {
	secrets := privateKeys(s.text)
	code, scanned := s.isCode(), 0
	for n := range s.added() {
		from := s.offset(max(n-1, 1)) // The line above may name the value on this one.
		secrets = append(secrets, scan(s.text, max(from, scanned), s.offset(n+1), code)...)
		scanned = s.offset(n + 1)
	}
	var hits []Hit
	lastKey := 0
	for _, found := range disjoint(secrets) {
		n := s.lineAt(found.start)
		if !s.isAdded(n) {
			continue
		}
		if found.key != 0 && found.key == lastKey {
			hits[len(hits)-1].EndLine = n
			continue
		}
		lastKey = found.key
		if hit := found.hit(s.place, n); len(hits) == 0 || hit != hits[len(hits)-1] {
			hits = append(hits, hit)
		}
	}
	return hits
}

// binaryCredentials reports the unmistakable secrets that a binary did not hold before.
// Dropping NUL bytes makes UTF-16 text, which git takes for binary, readable.
func binaryCredentials(f File) []Hit {
	readable := func(data string) string {
		if strings.HasPrefix(data, "\xff\xfe") || strings.HasPrefix(data, "\xfe\xff") {
			return strings.ReplaceAll(data, "\x00", "")
		}
		return data
	}
	var hits []Hit
	text, old := readable(f.New), readable(f.Old)
	for _, found := range append(privateKeys(text), scan(text, 0, len(text), true)...) {
		hit := found.hit(place{}, 0)
		if found.evidence == byFormat && !slices.Contains(hits, hit) && !strings.Contains(old, text[found.start:found.end]) {
			hits = append(hits, hit)
		}
	}
	return hits
}

func (s secret) hit(p place, line int) Hit {
	hit := Hit{
		Check: "credential", Priority: 0, Confidence: 0.95, Credential: true, Line: line, EndLine: line,
		Title: "Credential added: " + s.name,
		Body:  "Anyone who can read the repository or its history can use it.",
		Fix:   "Remove it, and read it from the environment or a secret store. If it was ever pushed or shared, revoke it.",
	}
	switch {
	case s.evidence == doubtful:
		hit = hit.doubted("Values like this one are often public, short-lived or made up.")
	case s.evidence == byContext && p.isSample():
		hit = hit.doubted("In tests, examples and docs, such a value is usually made up.")
	case s.evidence == byContext:
		hit.Confidence = 0.9
	}
	if !hit.Credential {
		hit.Title = "Possible credential: " + s.name
	}
	return hit
}
