package backends

import (
	"encoding/json"
	"strings"
	"unicode"
)

// The words that may stand before and after an answer. A list of forbidden words could never be complete, in
// every language, so this lists the harmless ones: none of them can refuse, suppose, quote or report a defect.
const (
	leadInWords = " ok okay sure certainly alright great good now so here here's below following follows is are as in of and " +
		"with for at on through about after all the this these it my your i i've have let let's me final full complete " +
		"completed done finished requested required structured json object format answer response result results output " +
		"verdict assessment analysis analyze analyzed analyse analysed findings review reviewed reviewing think thinking " +
		"thought look looked looking check checked read carefully step by code change changes diff patch file files "
	signOffWords = " done thanks hope this that helps let me know if you need want would like anything else more further " +
		"any have questions detail details "
)

// Unwrap returns the bare JSON object of an answer that has a code fence, leading thinking text in tags, or a
// courtesy such as "Here is my review:" around it. Any other text comes back unchanged, and so fails to
// parse: prose that quotes an object, a refusal and two objects are not answers.
func Unwrap(text string) string {
	rest := strings.TrimSpace(strings.TrimPrefix(text, "\ufeff"))
	if object, ok := soleObject(rest); ok {
		return object
	}
	if object, ok := soleObject(StripThinking(rest)); ok {
		return object
	}
	return text
}

// StripThinking removes the reasoning that some models put, in tags, before their answer.
// Reasoning that never ends leaves nothing.
func StripThinking(text string) string {
	if rest, ok := cutThought(text); ok {
		for ok {
			text = rest
			rest, ok = cutThought(text)
		}
		return text
	}
	// Some chat templates put the opening tag in the prompt, so that only the closing one is in the answer.
	if thought, rest, ok := strings.Cut(text, "\n</think>"); ok && !strings.Contains(thought, "<think>") {
		return strings.TrimSpace(rest)
	}
	return text
}

func cutThought(text string) (rest string, ok bool) {
	for _, tag := range []string{"think", "thinking", "thought", "reasoning"} {
		if inside, ok := strings.CutPrefix(strings.TrimSpace(text), "<"+tag+">"); ok {
			_, rest, _ = strings.Cut(inside, "</"+tag+">")
			return strings.TrimSpace(rest), true
		}
	}
	return "", false
}

func soleObject(text string) (string, bool) {
	start, end := strings.IndexByte(text, '{'), strings.LastIndexByte(text, '}')+1
	if start < 0 || end < start {
		return "", false
	}
	before, object, after := text[:start], text[start:end], text[end:]
	return object, onlyWords(before, leadInWords) && onlyWords(after, signOffWords) && json.Valid([]byte(object))
}

// onlyWords reports whether text holds nothing but listed words, fences and plain punctuation.
func onlyWords(text, list string) bool {
	text = strings.ReplaceAll(strings.ToLower(text), "’", "'")
	between := func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("`~*#.,:!-—…", r) }
	for word := range strings.FieldsFuncSeq(text, between) {
		if !strings.Contains(list, " "+word+" ") {
			return false
		}
	}
	return true
}
