package checks

import "strings"

// isExample reports whether a value says of itself that it is not real, or is printed in its issuer's manual.
// A value that is merely made up is not an example: people try the check with those.
func isExample(value string) bool {
	lower := strings.ToLower(value)
	filler := count(lower, func(c byte) bool { return c == 'x' || c == '0' || c == '*' })
	return filler*3 > len(value)*2 || strings.Contains(value, Placeholder) ||
		strings.HasPrefix(lower, "your") ||
		containsAny(lower, "example placeholder redacted changeme change_me change-me replaceme replace_ replace- xxxxxxxx your_ your-") ||
		containsAny(value, "4eC39HqLyjWDarjtT1zdp7dc 16C7e42F292c6912E7710c838347Ae178B4a "+ // Stripe, GitHub
			"SflKxwRJSMeKKF2QT4fwpMeJf36POk6yJV_adQssw5c Eby8vdM02xNOcqFlqUwJPLlmEtlCDXJ1OUzFT50uSRZ6") // jwt.io, Azurite
}

// isReference reports whether a value is filled in later, or is code or a pattern, and so not a literal.
func isReference(value string) bool {
	return strings.IndexByte("$%<{[(@#!*&", at(value, 0)) >= 0 && !looksGenerated(value) ||
		containsAny(value, `${ $( {{ #{ %s %( %v {} ... :// (? [^ .* \d \w \s`) ||
		strings.Contains(value, "{") && strings.Contains(value, "}")
}

// looksGenerated reports whether a value is random, of all three classes, and without the brackets of code.
func looksGenerated(value string) bool {
	return count(value, isDigit) > 0 && count(value, isLower) > 0 && count(value, isUpper) > 0 &&
		!strings.ContainsAny(value, "<>{}[]()") && looksRandom(value)
}

// looksRandom tells a generated value from a name, a phrase or a number. Entropy alone cannot: a
// long identifier has as much as a short key. But most of a name is words, and little of a key is.
func looksRandom(value string) bool {
	var seen [256]bool
	distinct := 0
	for i := range len(value) {
		if !seen[value[i]] {
			seen[value[i]] = true
			distinct++
		}
	}
	pieces, wordy := words(value), 0
	for _, piece := range pieces {
		if isPronounceable(piece) {
			wordy += len(piece)
		}
	}
	alnum := count(value, isAlnum)
	return distinct >= min(10, len(value)*2/3) && count(value, isDigit) < alnum &&
		wordy*2 < alnum && len(pieces)*5 >= alnum
}

// isPronounceable reports whether a lower-case piece could be a word: it has a vowel in every five letters, and is not hex.
func isPronounceable(piece string) bool {
	vowels := count(piece, func(c byte) bool { return strings.IndexByte("aeiouy", c) >= 0 })
	return len(piece) >= 3 && vowels*5 >= len(piece) && count(piece, isHex) < len(piece)
}
