package checks

import "strings"

func isDigit(c byte) bool { return c-'0' < 10 }
func isLower(c byte) bool { return c-'a' < 26 }
func isUpper(c byte) bool { return c-'A' < 26 }
func isAlnum(c byte) bool { return (c|0x20)-'a' < 26 || isDigit(c) }
func isHex(c byte) bool   { return (c|0x20)-'a' < 6 || isDigit(c) }
func isBlank(c byte) bool { return c == ' ' || c == '\t' }
func isQuote(c byte) bool { return c == '"' || c == '\'' || c == '`' }

func isUpperOrDigit(c byte) bool { return isUpper(c) || isDigit(c) }
func isWord(c byte) bool         { return isAlnum(c) || c == '_' }
func isBase64URL(c byte) bool    { return isWord(c) || c == '-' }
func isDotted(c byte) bool       { return isBase64URL(c) || c == '.' }
func isBase64(c byte) bool       { return isAlnum(c) || c == '+' || c == '/' || c == '=' }

// at returns the byte at i, or 0 outside the text.
func at(text string, i int) byte {
	if i < 0 || i >= len(text) {
		return 0
	}
	return text[i]
}

// skip returns the end of the run of bytes in a class that starts at i.
func skip(text string, i int, class func(byte) bool) int {
	for i < len(text) && class(text[i]) {
		i++
	}
	return i
}

// skipBack returns the start of the run of bytes in a class that ends at i.
func skipBack(text string, i int, class func(byte) bool) int {
	for i > 0 && class(text[i-1]) {
		i--
	}
	return i
}

func count(text string, class func(byte) bool) (n int) {
	for i := range len(text) {
		if class(text[i]) {
			n++
		}
	}
	return n
}

func longestRun(text string, class func(byte) bool) (longest int) {
	for i := 0; i < len(text); i++ {
		end := skip(text, i, class)
		longest, i = max(longest, end-i), end
	}
	return longest
}

// listed reports whether a space-separated list holds a word. Such lists cost nothing at start-up.
func listed(list, word string) bool {
	for entry := range strings.SplitSeq(list, " ") {
		if entry == word {
			return true
		}
	}
	return false
}

// containsAny reports whether text contains an entry of a space-separated list.
func containsAny(text, list string) bool {
	for entry := range strings.SplitSeq(list, " ") {
		if strings.Contains(text, entry) {
			return true
		}
	}
	return false
}

// words splits a name at punctuation, digits and changes of case: "myAPIKey_2" is my, api, key and 2.
func words(name string) []string {
	var out []string
	for i := 0; i < len(name); {
		end := i + 1
		switch c := name[i]; {
		case isDigit(c):
			end = skip(name, i, isDigit)
		case isUpper(c) && !isLower(at(name, end)):
			if end = skip(name, i, isUpper); isLower(at(name, end)) {
				end--
			}
		case isAlnum(c):
			end = skip(name, end, isLower)
		default:
			i++
			continue
		}
		out = append(out, strings.ToLower(name[i:end]))
		i = end
	}
	return out
}
