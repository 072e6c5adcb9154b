package backends

import (
	"net/http"
	"strings"
)

// Clues is the text of a provider's error, never a model's words. It holds the phrases that mean the same whether an
// API sent them or a CLI passed them on. Which of them outranks which is for each adapter to say.
type Clues string

// Say reports whether any of the phrases, which have | between them, is there. Letter case is ignored, and an
// underscore is a space.
func (c Clues) Say(phrases string) bool {
	text := strings.ToLower(strings.ReplaceAll(string(c), "_", " "))
	for phrase := range strings.SplitSeq(phrases, "|") {
		if strings.Contains(text, phrase) {
			return true
		}
	}
	return false
}

// Exhausted says that an allowance or a balance has run out.
func (c Clues) Exhausted() bool {
	return c.Say("insufficient quota|insufficient balance|insufficient credit|credit balance|usage credits|out of credits|" +
		"billing hard limit|billing error|spend limit|usage limit|session limit|weekly limit|key limit exceeded")
}

// Daily says that a limit is counted by the day.
func (c Clues) Daily() bool { return c.Say("daily|perday|per day|per-day") }

// TooLong says that a prompt did not fit the model.
func (c Clues) TooLong() bool {
	return c.Say("context length|context window|context size|context limit|prompt is too long|prompt too long|prompt exceeds|" +
		"input is too long|input token count|maximum prompt length|too many tokens")
}

// StatusKind returns what an HTTP status means by itself.
func StatusKind(status int) FailureKind {
	switch {
	case status == http.StatusUnauthorized, status == http.StatusForbidden:
		return Auth
	case status == http.StatusPaymentRequired:
		return Quota
	case status == http.StatusRequestEntityTooLarge:
		return TooLong
	case status == http.StatusRequestTimeout, status == http.StatusConflict, status == http.StatusTooManyRequests,
		status >= http.StatusInternalServerError && status != http.StatusNotImplemented:
		return Transient
	}
	return Unavailable
}
