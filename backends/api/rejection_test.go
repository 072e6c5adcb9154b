package api

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"gitreview/backends"
	"gitreview/backends/backendtest"
	"gitreview/internal/modelmock"
)

func TestKindOfRejection(t *testing.T) {
	google := func(quota string) string {
		return `[{"error":{"code":429,"message":"You exceeded your current quota","details":[{"violations":[{"quotaId":"` + quota + `"}]},{"retryDelay":"7s"}]}}]`
	}
	for _, c := range []struct {
		status int
		body   string
		kind   backends.FailureKind
		wait   time.Duration
	}{
		{429, `{"error":{"message":"Rate limit on tokens per min. Try again in 1.5s."}}`, backends.Transient, 1500 * time.Millisecond},
		{429, `{"error":{"message":"Slow down; try again in 3 hours"}}`, backends.Quota, 3 * time.Hour},
		{429, `{"error":{"message":"Weekly limit reached"}}`, backends.Quota, 0},
		{429, `{"error":{"type":"usage_limit_reached","resets_in_seconds":90}}`, backends.Quota, 90 * time.Second},
		{429, `{"error":{"code":"1308","message":"已达到使用上限"}}`, backends.Quota, 0},
		{429, `{"error":{"message":"Request too large for m1 on tokens per min"}}`, backends.TooLong, 0},
		{429, google("RequestsPerMinute"), backends.Transient, 7 * time.Second},
		{429, google("RequestsPerDay"), backends.Quota, 0},
		{402, `{}`, backends.Quota, 0},
		{400, `[{"error":{"code":400,"message":"API key not valid."}}]`, backends.Auth, 0},
		{403, `forbidden`, backends.Auth, 0},
		{400, `{"object":"error","message":"This model's maximum context length is 4096 tokens"}`, backends.TooLong, 0},
		{413, `<html>too big</html>`, backends.TooLong, 0},
		{400, `{"error":{"code":"content_filter"}}`, backends.Invalid, 0},
		{404, `{"error":"model 'm1' not found"}`, backends.Unavailable, 0},
		{501, ``, backends.Unavailable, 0},
		{529, "<html>\x1b[2J\r\n\u202e" + strings.Repeat("é", 193) + key + strings.Repeat(" more", 999), backends.Transient, 0},
	} {
		b := open(t, modelmock.Chat, canned(t, c.status, c.body))
		b.quirks.QuotaCodes = []string{"1308"}
		failure := mustFail(t, b, backendtest.Request("m1"), c.kind)
		if failure.RetryAfter != c.wait {
			t.Errorf("%s: wait %v; want %v", c.body, failure.RetryAfter, c.wait)
		}
		if m := failure.Message; len(m) > 600 || strings.ContainsAny(m, "\x1b\r\n\u202e") || strings.Contains(m, key[:4]) {
			t.Errorf("the message is %q", m)
		}
	}
}

func TestResetTime(t *testing.T) {
	now := time.Date(2030, 1, 1, 12, 0, 0, 0, time.UTC)
	for _, c := range []struct {
		header, value, message string
		want                   time.Duration
	}{
		{"Retry-After", "Tue, 01 Jan 2030 12:02:00 GMT", "", 2 * time.Minute},
		{"Retry-After", "3", "try again in 9s", 3 * time.Second},
		{"Retry-After", "-3", "", 0},
		{"Retry-After", "999999999", "", farthestReset},
		{"Retry-After-Ms", "250", "", 250 * time.Millisecond},
		{"X-RateLimit-Reset", "1893502800000", "", time.Hour},
		{"X-RateLimit-Reset", "30", "", 0},
		{message: "Try again in 7m12.5s.", want: 7*time.Minute + 12500*time.Millisecond},
		{message: "Your plan resets in 2 days and 3 hours", want: 51 * time.Hour},
		{message: "It will reset at 2030-01-01 21:00:00", want: time.Hour},
		{message: "Access returns on 2030-01-02 at 00:00 UTC.", want: 12 * time.Hour},
		{message: "until 2030-01-01T15:00:00.5+01:00", want: 2 * time.Hour},
		{message: "logged 2029-01-01 00:00:00"},
	} {
		header := http.Header{}
		header.Set(c.header, c.value)
		if got := retryAfter(now, header, gjson.Result{}, c.message, 8); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func TestSchemaForEachVendor(t *testing.T) {
	const schema = `{"type":"object","properties":{"z.z":{"type":"array","maxItems":3,"items":{"anyOf":[{"type":"null"},{"minimum":0}]}},"maximum":{"type":"string"}}}`
	const want = `{"type":"object","properties":{"z.z":{"type":"array","items":{"anyOf":[{"type":"null"},{"description":"(minimum 0)"}]},"description":"(maxItems 3)"},"maximum":{"type":"string"}},"additionalProperties":false}`
	if got := withoutBounds([]byte(schema)); string(got) != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	nested := `{"type":"object","properties":{"a":{"$ref":"#/$defs/a"}},"required":["a"],"additionalProperties":false,"$defs":{"a":` + want + `}}`
	if backends.IsStrict([]byte(nested)) || !backends.IsStrict([]byte(backendtest.Schema)) {
		t.Error("only a schema whose every property is required is strict")
	}
}
