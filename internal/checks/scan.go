package checks

import (
	"cmp"
	"slices"
	"strings"
)

// Placeholder stands where Mask hid a credential. It is one word, so the syntax around it holds.
const Placeholder = "CREDENTIAL_HIDDEN_BY_GIT_REVIEW"

// evidence says how a secret was recognised.
type evidence int

const (
	byFormat  evidence = iota // its own shape gives it away
	byContext                 // only its surroundings do, so in tests and docs it is likely made up
	doubtful                  // often public or short-lived: hidden, but never a blocker
)

// secret is a credential, or one line of a private key, at text[start:end].
type secret struct {
	start, end int
	name       string
	evidence   evidence
	key        int // for a part of a private key, the offset just past the key's header
}

// Mask hides the credentials in text, and keeps its lines and all else. The path, which may be
// empty, says whether text is source code, where a bare word is a variable and not a value.
// Masking twice changes nothing more, and text with nothing to hide is returned without a copy.
func Mask(path, text string) string {
	code := locate(path).isCode()
	for {
		secrets := disjoint(append(privateKeys(text), scan(text, 0, len(text), code)...))
		if len(secrets) == 0 {
			return text
		}
		var masked strings.Builder
		masked.Grow(len(text) + len(secrets)*len(Placeholder))
		done := 0
		for _, s := range secrets {
			masked.WriteString(text[done:s.start])
			masked.WriteString(Placeholder)
			done = s.end
		}
		masked.WriteString(text[done:])
		text = masked.String() // Hiding one secret can expose the shape of its neighbour.
	}
}

// scan finds the tokens, passwords and assigned secrets announced in text[from:to], in one pass.
func scan(text string, from, to int, code bool) []secret {
	var found []secret
	formats := formatIndex()
	for i := from; i < to; {
		var s secret
		next := i + 1
		switch c := text[i]; {
		case isAlnum(c):
			if formats.mayStart(c, at(text, next)) {
				s = tokenAt(text, i)
			}
			next = skip(text, next, isAlnum)
		case c == '\\' && strings.IndexByte("nrt", at(text, next)) >= 0:
			next++ // A token may follow an escape.
		case c == '%' && isHex(at(text, next)) && isHex(at(text, next+1)):
			next += 2
		case c == ':' && strings.HasPrefix(text[i:], "://"):
			s = urlPassword(text, i+len("://"))
		case c == ':' || c == '=':
			s = assigned(text, i, code)
		}
		if s.end > 0 {
			found, next = append(found, s), s.end
		}
		i = next
	}
	return found
}

// disjoint sorts secrets and folds those that overlap into the first.
func disjoint(secrets []secret) []secret {
	slices.SortStableFunc(secrets, func(a, b secret) int { return cmp.Compare(a.start, b.start) })
	kept := secrets[:0]
	for _, s := range secrets {
		if last := len(kept) - 1; last >= 0 && s.start < kept[last].end {
			kept[last].end = max(kept[last].end, s.end)
		} else {
			kept = append(kept, s)
		}
	}
	return kept
}
