package agent

import (
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode"

	"gitreview/backends"
)

const maxMessage = 600

// conclude turns what a program said into the result of Ask.
func conclude(answer backends.Answer, failure *backends.Failure, req backends.Request, secrets secrets) (backends.Answer, error) {
	text := strings.TrimSpace(answer.Text)
	switch {
	case failure != nil:
	case len(text) > backends.MaxAnswer:
		failure = tooBig()
	case text == "":
		failure = backends.Invalid.Failf("the answer is empty")
	case req.Schema != nil:
		answer.Text = secrets.hide(backends.Unwrap(text))
		return answer, nil
	default:
		answer.Text = secrets.hide(text)
		return answer, nil
	}
	answer.Text = ""
	message := keyShape().ReplaceAllString(oneLine(secrets.hide(failure.Message)), "[key]")
	if len(message) > maxMessage {
		message = message[:maxMessage] + "..."
	}
	failure.Message = strings.ToValidUTF8(message, "")
	return answer, failure
}

func tooBig() *backends.Failure {
	return backends.TooLong.Failf("the answer is over the limit of %d MiB", backends.MaxAnswer>>20)
}

func unusable(kind backends.FailureKind, status backends.Status) *backends.Failure {
	return kind.Failf("%s; %s", status.Detail, status.Remedy)
}

func pattern(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}

var (
	colour = pattern(`\x1b\[[0-9;?]*[A-Za-z]`)
	// keyShape catches a key that a CLI keeps in its own files, where we never saw it.
	keyShape = pattern(`\b(sk-|AIza)[\w-]{16,}`)
	// httpStatus finds a status at the start of a message or after a word that announces one.
	httpStatus = pattern(`(?i)(?:^|status(?:_?code)?"?:? ?|code"?: ?|API Error: |HTTP )([45]\d\d)\b`)
)

// oneLine makes a program's output fit for an error message.
func oneLine(text string) string {
	blank := func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }
	return strings.Join(strings.FieldsFunc(colour().ReplaceAllString(text, ""), blank), " ")
}

// classify types the failure that a program reported. Pass it error fields only, never a model's words.
// The status is the HTTP one, or 0 to look for it in the message.
func classify(status int, message string) *backends.Failure {
	if found := httpStatus().FindStringSubmatch(message); status == 0 && found != nil {
		status, _ = strconv.Atoi(found[1])
	}
	clues, byStatus := backends.Clues(message), backends.StatusKind(status)
	failure := &backends.Failure{Kind: byStatus, Message: message, RetryAfter: resetIn(message, time.Now())}
	passing := failure.RetryAfter > 0 && failure.RetryAfter <= backends.LongWait
	switch {
	case byStatus == backends.TooLong, status != http.StatusTooManyRequests && clues.TooLong(),
		clues.Say("maximum length|max output tokens|output token maximum|exceeded the token limit"):
		failure.Kind = backends.TooLong
	case clues.Say("per minute|perminute|not your usage limit"), passing && clues.Say("quota") && !clues.Daily():
		failure.Kind = backends.Transient
	case byStatus == backends.Quota, failure.RetryAfter > backends.LongWait, clues.Exhausted(), clues.Say("quota|hit your"):
		failure.Kind = backends.Quota
	case clues.Say("not logged in|/login|sign in again|api key|unauthorized|unauthenticated|authenticat"):
		failure.Kind = backends.Auth
	case status == 0 && clues.Say("rate limit|overloaded|high demand|at capacity|server error|stream|connect|socket|network|timed out|timeout|fetch failed|terminated|malformed|incomplete json|unavailable"):
		failure.Kind = backends.Transient
	}
	return failure
}
