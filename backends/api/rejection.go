package api

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/tidwall/gjson"

	"gitreview/backends"
)

// rejection is an error that a server sent, as a status or inside a stream. A model's answer never gets here,
// so one that discusses rate limits cannot be taken for one.
type rejection struct {
	status     int
	message    string // for the user: one line, with the key masked
	clues      string // the error's fields in lower case, to match words in
	quota      bool   // the code is one of this provider's own for an exhausted allowance
	retryAfter time.Duration
}

func (r *rejection) Error() string { return r.message }

// errorIn returns the error in a document or event that came with status 200, if it has one.
func (x *exchange) errorIn(doc gjson.Result) error {
	if doc.IsArray() {
		doc = doc.Get("0")
	}
	e := doc.Get("error")
	if !e.IsObject() && e.Str == "" && doc.Get("type").Str != "error" && doc.Get("object").Str != "error" {
		return nil
	}
	return x.reject(0, nil, []byte(doc.Raw))
}

// reject reads an error body in any of the usual shapes. Status 0 stands for whatever the body implies.
func (x *exchange) reject(status int, header http.Header, body []byte) *rejection {
	e := gjson.ParseBytes(body)
	if e.IsArray() { // Google's
		e = e.Get("0")
	}
	if inner := e.Get("error"); inner.IsObject() {
		e = inner
	}
	message := cmp.Or(e.Get("message").Str, e.Get("error").Str, e.Get("detail").String(), string(body))
	if upstream := e.Get("metadata.raw").String(); upstream != "" { // OpenRouter's
		message += ": " + upstream
	}
	code := e.Get("code").String()
	clues := strings.Join([]string{message, code, e.Get("type").Str, e.Get("param").Str, e.Get("details").Raw}, " ")
	r := &rejection{status: status, message: x.quote(message), clues: strings.ToLower(clues), quota: slices.Contains(x.quirks.QuotaCodes, code)}
	r.retryAfter = retryAfter(time.Now(), header, e, message, x.quirks.UTCOffset)
	if status == 0 {
		r.status = impliedStatus(int(e.Get("code").Int()), r.clues)
	}
	return r
}

func impliedStatus(code int, clues string) int {
	switch {
	case code >= 400 && code < 600:
		return code
	case containsAny(clues, "rate_limit", "rate limit"):
		return http.StatusTooManyRequests
	case containsAny(clues, "authentication_error", "permission_error"):
		return http.StatusUnauthorized
	case containsAny(clues, "invalid_request", "invalid_prompt"):
		return http.StatusBadRequest
	}
	return http.StatusBadGateway
}

// diagnosis returns the kind of an error whose cause is plain, and else nothing.
func (r *rejection) diagnosis() backends.FailureKind {
	clues, byStatus, limited := backends.Clues(r.clues), backends.StatusKind(r.status), r.status == http.StatusTooManyRequests
	switch {
	case r.quota, byStatus == backends.Quota, clues.Exhausted(), limited && (r.retryAfter > backends.LongWait || clues.Daily()):
		return backends.Quota
	case limited && clues.Say("request too large"): // larger than a whole minute's allowance
		return backends.TooLong
	case limited && clues.Say("quota|weekly|monthly") && r.retryAfter == 0 && !clues.Say("minute|check quota"):
		return backends.Quota
	case limited:
		return backends.Transient
	case containsAny(r.clues, "content_filter", "content_policy", "invalid_prompt", "was flagged"):
		return backends.Invalid
	case byStatus == backends.Auth, clues.Say("valid api key|api key invalid|api key not valid"):
		return backends.Auth
	case byStatus == backends.TooLong, clues.TooLong():
		return backends.TooLong
	}
	return ""
}

func (r *rejection) kind() backends.FailureKind {
	return cmp.Or(r.diagnosis(), backends.StatusKind(r.status))
}

// explain turns a rejection into the failure that the user reads.
func (b *backend) explain(r *rejection, c *conversation) *backends.Failure {
	kind, message := r.kind(), fmt.Sprintf("%s answered %d: %s", b.base.Host, r.status, cmp.Or(r.message, http.StatusText(r.status)))
	switch {
	case r.status < http.StatusBadRequest:
		message = b.base.Host + " redirects to another address, which is not followed; set base_url to the final one"
	case kind == backends.Auth && b.KeySource != "":
		message += "; replace the key from " + b.KeySource
	case kind == backends.Auth:
		message += "; " + b.keyRemedy()
	case kind == backends.TooLong:
		message += fmt.Sprintf("; set context_tokens under [providers.%s] to what the model takes", b.Name)
	case kind == backends.Unavailable && c.Model == "":
		message += fmt.Sprintf("; name a model, as in -m %s:MODEL", b.Name)
	case r.status == http.StatusNotFound:
		message += "; check the model's name and base_url"
	}
	return &backends.Failure{Kind: kind, Message: message, RetryAfter: r.retryAfter}
}

// quote makes a server's text fit to show: the key masked, one line, no control characters, not too long.
func (b *backend) quote(text string) string {
	const most = 400
	words := strings.FieldsFunc(strings.ToValidUTF8(maskKey(text, b.Key), ""), func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) })
	return clip(strings.TrimSuffix(strings.Join(words, " "), "."), most, "…")
}

// clip shortens text to about n bytes, between characters, and marks the cut.
func clip(text string, n int, mark string) string {
	if len(text) <= n {
		return text
	}
	return strings.ToValidUTF8(text[:n], "") + mark
}
