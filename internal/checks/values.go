package checks

import "strings"

// isExample reports whether a value says of itself that it is not real.
// A value that is merely made up is not an example: people try the check with those.
func isExample(value string) bool {
	lower := strings.ToLower(value)
	filler := count(lower, func(c byte) bool { return c == 'x' || c == '0' || c == '*' })
	return filler*3 > len(value)*2 || strings.Contains(value, Placeholder) || strings.HasPrefix(lower, "your") ||
		containsAny(lower, "example placeholder redacted changeme change_me change-me replaceme replace_ replace- xxxxxxxx your_ your-")
}

// isPublished reports whether a value is one that Stripe, GitHub, jwt.io or Azurite print in their manuals.
func isPublished(value string) bool {
	return containsAny(value, "test_4eC39HqLyjWDarjtT1zd gho_16C7e42F292c6912 ghs_16C7e42F292c6912 ghu_16C7e42F292c6912 "+
		".SflKxwRJSMeKKF2QT4fw Eby8vdM02xNOcqFlqUwJ")
}

// isInert reports whether a random value is of a kind that opens nothing: a hash, ciphertext, a
// version, a ledger address, or a name made of short abbreviations.
func isInert(value string) bool {
	for prefix := range strings.SplitSeq("$2a$ $2b$ $2y$ $1$ $5$ $6$ $y$ $argon2 $pbkdf2 pbkdf2 scrypt sha1- sha256 sha512 ENC( ENC[ vault: pk_ pk. phc_", " ") {
		if strings.HasPrefix(value, prefix) {
			return true
		}
	}
	version := strings.TrimLeft(value, "^~v")
	major := skip(version, 0, isDigit)
	return major > 0 && at(version, major) == '.' && isDigit(at(version, major+1)) ||
		len(value) == 42 && strings.HasPrefix(value, "0x") ||
		longestRun(value, func(c byte) bool { return strings.IndexByte("_-./:", c) < 0 }) < 8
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
	pieces := words(value)
	wordy, numbers := 0, 0
	for _, piece := range pieces {
		if isDigit(piece[0]) {
			numbers++
		} else if isPronounceable(piece) {
			wordy += len(piece)
		}
	}
	alnum := count(value, isAlnum)
	choppy := numbers >= 3 || len(pieces) >= 8 && len(pieces)*5 >= alnum*2
	return distinct >= min(10, len(value)*2/3) && numbers < len(pieces) && len(pieces)*5 >= alnum &&
		(wordy*2 < alnum || choppy && wordy*5 < alnum*4)
}

// isPronounceable reports whether a lower-case piece could be a word: it has a vowel in every five letters, and is not hex.
func isPronounceable(piece string) bool {
	vowels := count(piece, func(c byte) bool { return strings.IndexByte("aeiouy", c) >= 0 })
	return len(piece) >= 3 && vowels*5 >= len(piece) && count(piece, isHex) < len(piece)
}
