package api

import (
	"cmp"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"gitreview/backends"
)

// farthestReset bounds a wait, so that a server's slip cannot bench a provider for years.
const farthestReset = 35 * 24 * time.Hour

// retryAfter returns how long a server asks us to wait, in a header, a field or its message; 0 if it does not say.
func retryAfter(now time.Time, header http.Header, e gjson.Result, message string, utcOffset int) time.Duration {
	var until time.Duration
	if at, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		until = at.Sub(now)
	}
	// Google gives a delay of seconds even when the quota is for the day.
	var delay time.Duration
	if details := e.Get("details"); !strings.Contains(details.Raw, "PerDay") {
		delay = cmp.Or(duration(details.Get("#(retryDelay).retryDelay").Str), backends.StatedWait(message))
	}
	wait := cmp.Or(
		duration(header.Get("Retry-After-Ms")+"ms"),
		duration(header.Get("Retry-After")+"s"),
		until,
		duration(e.Get("resets_in_seconds").String()+"s"),
		untilEpoch(now, e.Get("resets_at").String()),
		delay,
		untilStated(now, message, utcOffset),
		untilEpoch(now, cmp.Or(header.Get("X-RateLimit-Reset"), e.Get("metadata.headers.X-RateLimit-Reset").String())),
	)
	return min(max(wait, 0), farthestReset)
}

func duration(text string) time.Duration {
	d, _ := time.ParseDuration(text) // 0 for what is no duration
	return d
}

// untilEpoch takes a Unix time in seconds or milliseconds.
func untilEpoch(now time.Time, text string) time.Duration {
	n, err := strconv.ParseInt(text, 10, 64)
	switch {
	case err != nil:
		return 0
	case n > 1e11:
		return time.UnixMilli(n).Sub(now)
	}
	return time.Unix(n, 0).Sub(now)
}

var timePattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(\d{4}-\d\d-\d\d)(?:T| | at )(\d\d:\d\d)(:\d\d)?[.\d]*(Z|[+-]\d\d:\d\d| UTC)?`)
})

// untilStated reads a time such as "2026-09-12 00:35:41" or "2026-11-01 at 00:00 UTC".
func untilStated(now time.Time, message string, utcOffset int) time.Duration {
	m := timePattern().FindStringSubmatch(message)
	if m == nil {
		return 0
	}
	zone := strings.Replace(cmp.Or(m[4], "Z"), " UTC", "Z", 1)
	at, err := time.Parse(time.RFC3339, m[1]+"T"+m[2]+cmp.Or(m[3], ":00")+zone)
	if err != nil {
		return 0
	}
	if m[4] == "" {
		at = at.Add(-time.Duration(utcOffset) * time.Hour)
	}
	return at.Sub(now)
}
