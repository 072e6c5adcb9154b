package backends

import (
	"regexp"
	"strings"
	"sync"
	"time"
)

var waitPatterns = sync.OnceValues(func() (span, part *regexp.Regexp) {
	return regexp.MustCompile(`(?:try again|retry|resets?) (?:in|after) ~?(?:[\d.]+ ?[a-z]+(?:,? (?:and )?)?)+`),
		regexp.MustCompile(`([\d.]+) ?(ms|milli|[dhms])`)
})

// StatedWait returns the wait that an error message asks for, as in "try again in 7m12.5s" or
// "resets in 2 days 3 hours", or 0.
func StatedWait(message string) (wait time.Duration) {
	const year = 365 * 24 * time.Hour // the most, so that no sum overflows
	span, part := waitPatterns()
	for _, m := range part.FindAllStringSubmatch(span.FindString(strings.ToLower(message)), -1) {
		length, _ := time.ParseDuration(m[1] + strings.NewReplacer("milli", "ms", "d", "h").Replace(m[2]))
		if length = min(length, year); m[2] == "d" {
			length *= 24
		}
		wait = min(wait+length, year)
	}
	return wait
}

// LongWait is the most that a rate limit may ask for. A longer wait is an allowance that has run out.
const LongWait = 5 * time.Minute
